"""Fitting the final rule: which known mistake picks every move that was played, from its tree."""

from collections.abc import Callable, Sequence

from mctscheck.diagnose.causes import Mistake
from mctscheck.infer.conventions import Convention, means
from mctscheck.observe.trees import ObservedNode

_TIE = 2e-3
_TELLING_MOVES = 3

Score = Callable[[ObservedNode, float], float]
"""Of a root's child, given its mean for the root player. The highest is played."""

_SOUND: tuple[Score, ...] = (lambda child, _: child.n, lambda _, mean: mean)
_MISTAKES: tuple[tuple[str, Score], ...] = (
    ("final-least-visited", lambda child, _: -child.n),
    ("final-worst-value", lambda _, mean: -mean),
    ("final-worst-value", lambda child, mean: -mean * child.n),
    ("final-for-one-seat", lambda child, mean: mean * child.tree.root.mover),
    ("final-for-one-seat", lambda child, mean: mean * child.n * child.tree.root.mover),
    ("final-ignores-statistics", lambda child, _: child.action),
    ("final-ignores-statistics", lambda child, _: -child.action),
)


def fit_final(
    played: Sequence[tuple[ObservedNode, int | None]], convention: Convention | None
) -> Mistake | None:
    """`played` are roots with the move that came of each. A solver's roots are left out."""
    known = [
        (root, move, values)
        for root, move in played
        if len(values := means(root, convention)) == len(root.actions) > 1 and not root.provable
    ]

    def picks(score: Score, root: ObservedNode, move: int | None, values: dict[int, float]) -> bool:
        scores = {child.action: score(child, values[child.action]) for child in root.visited}
        return move is not None and scores[move] >= max(scores.values()) - _TIE

    wrong = [each for each in known if not any(picks(score, *each) for score in _SOUND)]
    if len(wrong) < _TELLING_MOVES:
        return None
    found = [cause for cause, score in _MISTAKES if all(picks(score, *each) for each in known)]
    seen = f"In {len(wrong)} of {len(known)} searches, the move led neither by visits nor by mean."
    return Mistake(tuple(dict.fromkeys(found)) or ("final-move-by-score",), (seen,))
