"""What an engine asked of the game in one search. For a sampler, that is what it really drew."""

from collections import Counter

from mctscheck.adapters.watched import Hook


class Transcript:
    """A hook that records each call. It stays empty where the calls cannot be seen."""

    def __init__(self, then: Hook | None = None) -> None:
        self._calls: list[tuple[str, int]] = []
        self._then = then

    def __call__(self, method: str, state: int) -> None:
        if state >= 0:  # The states of an own game are not traced.
            self._calls.append((method, state))
        if self._then:
            self._then(method, state)

    @property
    def met(self) -> set[int]:
        return {state for _, state in self._calls}

    @property
    def scored(self) -> Counter[int]:
        """How often each state's payoff or estimate was asked for."""
        return Counter(state for method, state in self._calls if method in ("payoff", "evaluate"))

    @property
    def draws(self) -> Counter[int]:
        """How many moves were made from each state."""
        return Counter(state for method, state in self._calls if method == "apply")
