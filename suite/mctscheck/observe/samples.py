"""Where an engine's playouts end, read from its game calls."""

from collections import Counter

from mctscheck.observe.statistics import implausible, mean_margin
from mctscheck_spec.table import Table


class Samples:
    """A hook that counts the states that were scored. Asking twice in a row counts once."""

    def __init__(self) -> None:
        self.scored: list[int] = []
        self._moved = False

    def __call__(self, method: str, state: int) -> None:
        if method == "apply":
            self._moved = True
        elif self._moved and method in ("payoff", "evaluate"):
            self.scored.append(state)
            self._moved = False

    def ends(self, table: Table) -> list[int]:
        return [state for state in self.scored if not table.states[state].actions]


def unlike_random_play(table: Table, reached: list[int]) -> str | None:
    """What shows that the ends were not reached by uniform choices and fair chance."""
    ends = Counter(reached)
    for end, row in enumerate(table.states):
        if not row.actions and implausible(ends[end], ends.total(), table.reach[end]):
            return (
                f"{ends[end]} of {ends.total()} playouts reached an end that random play reaches "
                f"in {table.reach[end]:.0%}"
            )
    return None


PICK_TESTS = 3


def uneven(picks: list[tuple[int, int]]) -> str | None:
    """What shows that the moves, each given as which of how many actions, are not uniform."""
    tests = {
        "the first action listed": [(i == 0, 1 / n) for i, n in picks if 1 < n <= 8],
        "the last action listed": [(i == n - 1, 1 / n) for i, n in picks if 1 < n <= 8],
        "an action in the first half of the list": [(i < n // 2, n // 2 / n) for i, n in picks],
    }
    for what, trials in tests.items():
        hits, due = sum(hit for hit, _ in trials), sum(chance for _, chance in trials)
        # A trial's range is half of that of a payoff.
        if trials and abs(hits - due) > len(trials) * mean_margin(len(trials)) / 2:
            return f"{hits} of {len(trials)} playout moves took {what}, where {due:.0f} are due"
    return None


def too_alike(table: Table, searches: list[list[int]]) -> str | None:
    """What shows that the playouts of one search, given by their ends, are not independent."""
    pairs = [pair for ends in searches for pair in zip(ends[::2], ends[1::2], strict=False)]
    alike = sum(first == second for first, second in pairs)
    due = sum(table.reach[end] ** 2 for end, row in enumerate(table.states) if not row.actions)
    if alike > due * len(pairs) and implausible(alike, len(pairs), due):
        return (
            f"{alike} of {len(pairs)} pairs of successive playouts reached the same end; "
            f"independent ones do in {due:.0%}"
        )
    return None
