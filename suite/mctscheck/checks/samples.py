"""Where an engine's playouts end, read from its game calls."""

from collections import Counter

from mctscheck.checks.statistics import implausible
from mctscheck_spec.table import Table


class Samples:
    """A hook that counts the states that were scored. Asking twice in a row counts once."""

    def __init__(self) -> None:
        self.scored: Counter[int] = Counter()
        self._moved = False

    def __call__(self, method: str, state: int) -> None:
        if method == "apply":
            self._moved = True
        elif self._moved and method in ("payoff", "evaluate"):
            self.scored[state] += 1
            self._moved = False

    def ends(self, table: Table) -> Counter[int]:
        return Counter({s: n for s, n in self.scored.items() if not table.states[s].actions})


def unlike_random_play(table: Table, ends: Counter[int]) -> str | None:
    """What shows that the ends were not reached by uniform choices and fair chance."""
    for end, row in enumerate(table.states):
        if not row.actions and implausible(ends[end], ends.total(), table.reach[end]):
            return (
                f"{ends[end]} of {ends.total()} playouts reached an end that random play reaches "
                f"in {table.reach[end]:.0%}"
            )
    return None
