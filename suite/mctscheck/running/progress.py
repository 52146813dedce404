"""What a check tells of itself while it runs."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

MOVES_AN_ITERATION = 5
"""On average, over the games of a default check."""
_USUAL_ITERATIONS = {"quick": 12_000, "full": 30_000, "deep": 150_000}
_ENOUGH_TO_TIME = 200
_FORESEEN_SHARE = 0.7

Seconds = tuple[float, float]
"""The least and the most."""


class Work(NamedTuple):
    """An engine's time may go with either: a network's with the first, a slow game's the second."""

    iterations: float = 0
    moves: float = 0


def seconds_left(done: Iterable[Work], seconds: float, effort: str) -> Seconds | None:
    """None until enough is done to tell, and near the end, where engines differ too much."""
    iterations, moves = (sum(each) for each in zip(Work(), *done, strict=True))
    usual = _USUAL_ITERATIONS[effort]
    if not _ENOUGH_TO_TIME <= iterations < _FORESEEN_SHARE * usual:
        return None
    shares = iterations / usual, min(1, moves / (usual * MOVES_AN_ITERATION))
    return seconds * (1 / max(shares) - 1), seconds * (1 / min(shares) - 1)


class Progress:
    """This one tells nobody."""

    def tasks(self, done: int, total: int) -> None:
        """`total` grows as failures call for more tasks."""

    def timing(self, seconds_left: Callable[[], Seconds | None]) -> None:
        """The engine is loaded. From now on, `seconds_left` may be asked, on any thread."""

    def failed(self, rule: str, summary: str) -> None:
        """The first failure, as soon as it is certain."""
