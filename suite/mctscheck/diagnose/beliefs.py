"""Fitting moves alone: which known mistake, carried through a whole game, picks the same moves.

On a tiny game a search sees every line. So it plays the minimax move of the game as it believes
it to be: a `Belief` says what it takes each end to be worth, and what it has each node choose.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from mctscheck.cases import Position
from mctscheck.diagnose.causes import Mistake
from mctscheck.probes.facts import facts_of
from mctscheck.probes.line_facts import as_table

_BUDGET, _AMPLE_BUDGET = 200, 5000
"""The first lets a search see every line of a small game many times."""
_TIE = 0.1
_UNLUCKY = 0.04
"""The share of its own best moves that a search of this size may miss."""
_TELLING_MISSES = 3


class Place(NamedTuple):
    mover: int
    seat: int
    """The root player."""
    depth: int


class Belief(NamedTuple):
    cause: str
    plays_for: Callable[[Place], int] = lambda place: place.mover
    """Whose value the node maximises; 0 if it takes its moves at random."""
    worth: Callable[[float, Place], float] = lambda payoff, _: payoff
    """Of an end, for player +1."""
    considers: Callable[[Sequence[int]], Sequence[int]] = lambda actions: actions
    holds_far_from_the_end: bool = False
    """It must then also fit games that no search can solve."""

    def moves(self, position: Position) -> set[int]:
        table, root = as_table(position)
        seat = table.player(root)

        def options(state: int, depth: int) -> dict[int, float]:
            actions = self.considers(table.actions(state)) or table.actions(state)
            return {action: value(table.apply(state, action), depth + 1) for action in actions}

        known: dict[tuple[int, int], float] = {}

        def value(state: int, depth: int) -> float:
            if (state, depth) not in known:
                place, payoff = Place(table.player(state), seat, depth), table.states[state].payoff
                if payoff is not None:
                    known[state, depth] = self.worth(payoff, place)
                else:
                    side, values = self.plays_for(place), options(state, depth).values()
                    known[state, depth] = {1: max, -1: min, 0: fmean}[side](values)  # type: ignore[operator]
            return known[state, depth]

        side = self.plays_for(Place(seat, seat, 0))
        scores = {action: side * each for action, each in options(root, 0).items()}
        return {action for action, each in scores.items() if each >= max(scores.values()) - _TIE}


def _beliefs() -> Iterator[Belief]:
    sides: dict[str, Callable[[Place], int]] = {
        "cooperative-opponent": lambda p: p.seat,
        "root-player-minimises": lambda p: -p.seat,
        "both-minimise": lambda p: -p.mover,
        "both-play-for-first-seat": lambda _: 1,
        "both-play-for-second-seat": lambda _: -1,
        "wrong-in-one-seat": lambda p: p.mover * p.seat,
        "own-moves-minimised": lambda p: -p.seat if p.depth else p.seat,
        "cooperative-below-first-reply": lambda p: p.mover if p.depth < 2 else p.seat,
        "final-worst-value": lambda p: p.mover if p.depth else -p.seat,
    }
    yield from (Belief(cause, side, holds_far_from_the_end=True) for cause, side in sides.items())
    yield Belief("wrong-in-one-seat", lambda p: -p.mover * p.seat, holds_far_from_the_end=True)
    yield Belief("first-seat-cooperates", lambda p: p.seat if p.seat < 0 else p.mover)
    yield Belief("second-seat-cooperates", lambda p: p.seat if p.seat > 0 else p.mover)
    yield Belief("random-opponent", lambda p: p.mover * (p.mover == p.seat))
    yield from (Belief("tree-too-shallow", partial(_down_to, plies)) for plies in (1, 2, 3))
    for sign in (1, -1):
        yield from _with_sign(sign)
    yield Belief("last-action-left-out", considers=lambda actions: actions[:-1])
    yield Belief("first-action-left-out", considers=lambda actions: actions[1:])
    yield Belief("action-zero-left-out", considers=lambda actions: [a for a in actions if a])
    yield Belief("one-child-only", considers=lambda actions: actions[:1])
    yield Belief("one-child-only", considers=lambda actions: actions[-1:])
    yield Belief("draw-as-loss", worth=lambda payoff, p: payoff or -p.seat)
    yield Belief("draw-as-win", worth=lambda payoff, p: payoff or p.seat)


def _down_to(plies: int, place: Place) -> int:
    return place.mover if place.depth < plies else 0


def _with_sign(sign: int) -> Iterator[Belief]:
    def at_the_end(payoff: float, place: Place) -> float:
        return sign * payoff * place.mover

    yield Belief("never-negated", lambda _: 1, at_the_end)
    yield Belief("negated-from-fixed-view", worth=at_the_end)
    yield Belief("negated-from-fixed-view", worth=lambda z, p: at_the_end(z, p) * p.seat)
    yield Belief("last-mover-wins", worth=lambda payoff, p: sign * p.mover * abs(payoff))
    yield Belief("draw-to-one-side", worth=lambda payoff, _: payoff or sign)
    yield Belief("draw-to-one-side", worth=lambda payoff, p: payoff or sign * p.mover)


Play = Callable[[Position, int], int | None]
"""The engine's move, at a budget."""

_SOUND = Belief("")


def fit_beliefs(
    tiny: Sequence[Position], large: Sequence[Position], play: Play, *, ends_are_right: bool
) -> Mistake | None:
    """A `large` game has one payoff below each choice.

    `ends_are_right` says that the engine's totals have shown what it takes each end to be worth.
    """

    def missed(belief: Belief, positions: Sequence[Position]) -> list[Position]:
        return [each for each in positions if play(each, _BUDGET) not in belief.moves(each)]

    wrong = missed(_SOUND, tiny)
    allowed = min(_UNLUCKY * len(tiny), len(wrong) - _TELLING_MISSES)
    misses = {
        belief: count
        for belief in _beliefs()
        if belief.worth is _SOUND.worth or not ends_are_right
        if (count := len(missed(belief, tiny))) <= allowed
        if not belief.cause.startswith("draw") or _predicts(belief, tiny, wrong)
    }
    if not misses:
        return None
    best = [belief for belief, count in misses.items() if count == min(misses.values())]
    seen = (
        f"At {_BUDGET} iterations, the move was wrong in {len(wrong)} of {len(tiny)} small games."
    )
    # A search that is only slow to learn plays at first as if it looked no further.
    certain = [each for each in wrong if not best[0].moves(each) & _SOUND.moves(each)][:2]
    if certain and all(play(each, _AMPLE_BUDGET) in _SOUND.moves(each) for each in certain):
        later = f"At {_AMPLE_BUDGET:,} iterations, it gets the first of those right."
        return Mistake(("slow-to-refute",), (seen, later))
    held = [b for b in best if not b.holds_far_from_the_end or len(missed(b, large)) <= 1]
    if held:
        fits = f"The cause below gives its move in {len(tiny) - misses[held[0]]} of them."
        return Mistake(tuple(dict.fromkeys(belief.cause for belief in held)), (seen, fits))
    if len(missed(_SOUND, large)) <= 1:
        far = "On games that are too large to solve, its moves were right."
        return Mistake(("wrong-near-the-end",), (seen, far))
    return None


def _predicts(belief: Belief, tiny: Sequence[Position], wrong: Sequence[Position]) -> bool:
    """A wrong draw ties many moves, and so allows most. The misses that it expects must come."""

    def height(position: Position) -> float:
        return facts_of(position.game).below(position.state).height

    def share_wrong(position: Position) -> float:
        moves = belief.moves(position)
        return len(moves - _SOUND.moves(position)) / len(moves)

    for _, alike in groupby(sorted(tiny, key=height), key=height):
        shares = {position: share for position in alike if (share := share_wrong(position))}
        if sum(each in wrong for each in shares) < (sum(shares.values()) - 1) / 2:
            return False
    return True
