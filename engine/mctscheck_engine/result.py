"""What a search hands back, and the rule for its final move."""

from collections.abc import Callable
from random import Random

from mctscheck_spec.results import Node, Result


class SearchResult(Result):
    """`action` is None at the end of the game and where chance moves."""

    iterations: int

    def __init__(
        self,
        action: int | None,
        tree: Node | Callable[[], Node],
        iterations: int,
        version: int | None,
        *,
        visits: dict[int, int],
        temperature: float,
        seconds: float,
        cancelled: bool,
        compiled: bool,
    ) -> None:
        self.action, self.iterations, self.version = action, iterations, version
        self.line = self.value = None
        self._tree = tree
        self.visits = visits
        """N for each legal action."""
        self._temperature = temperature
        self.seconds = seconds
        """On the search's clock."""
        self.cancelled = cancelled
        self.compiled = compiled

    @property
    def tree(self) -> Node:
        """W is for the root player. Built on first use: Nodes cost more than the search."""
        if callable(self._tree):
            self._tree = self._tree()
        return self._tree

    @tree.setter
    def tree(self, tree: Node) -> None:
        self._tree = tree

    @property
    def odds(self) -> dict[int, float]:
        """The probability with which the final rule takes each action."""
        certain = {action: float(action == self.action) for action in self.visits}
        return _tempered(self.visits, self._temperature) or certain

    @property
    def seconds_per_iteration(self) -> float | None:
        return self.seconds / self.iterations if self.iterations else None

    def __repr__(self) -> str:
        version = "" if self.version is None else f", version={self.version}"
        return f"SearchResult(action={self.action}, iterations={self.iterations}{version})"


def pick_move(visits: dict[int, int], temperature: float, rng: Random | None) -> int | None:
    """The final rule. With no temperature or no visit: the most visited, lowest action first."""
    if rng and (odds := _tempered(visits, temperature)):
        return rng.choices(list(odds), list(odds.values()))[0]
    return max(visits, key=visits.__getitem__, default=None)


def _tempered(visits: dict[int, int], temperature: float) -> dict[int, float] | None:
    if temperature == 0 or not any(visits.values()):
        return None
    most = max(visits.values())
    weights = {action: (n / most) ** (1 / temperature) for action, n in visits.items()}
    total = sum(weights.values())
    return {action: weight / total for action, weight in weights.items()}
