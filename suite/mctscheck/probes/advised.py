"""Games whose evaluator says what the suite wants it to: the truth, noise, or something wrong."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from mctscheck.cases import Position
from mctscheck.probes.built import BuiltProbes
from mctscheck.probes.facts import facts_of
from mctscheck.probes.source import SEATS
from mctscheck_spec.build import Sketch, from_sketch
from mctscheck_spec.table import Table

Evaluator = Callable[[float, bool], float]
"""Gives the estimate of a state from its true value, and from whether the game is over there."""


def with_estimates(built: BuiltProbes) -> list[Position]:
    """Exact, faint and noisy estimates; and ones that are wrong at the end of the game."""
    rng = built.rng("noise")
    large = [built.arms(1, -1), [0, built.deep(-1)], [0, built.deep(1)]]
    small: list[Sketch] = [[1, -1], [[1, -1], [0, 0]], [[[1]], [[-1]]]]
    evaluators: list[tuple[Sequence[Sketch], Evaluator]] = [
        (large, lambda value, _: value),
        (large, lambda value, _: 0.4 * value),
        (large, lambda value, _: 0.6 * value + rng.uniform(-0.3, 0.3)),
        (small, lambda value, over: -value if over else 0.0),
    ]
    return [
        _estimated(position, evaluator)
        for sketches, evaluator in evaluators
        for position in built.variants("estimates", sketches)
    ]


def with_priors(built: BuiltProbes) -> Iterator[Position]:
    """Equal moves with unequal priors; priors for illegal actions; a prior that is wrong."""
    rng = built.rng("priors")
    for payoffs, priors, illegal in (
        ((0, 0, 0), (0.01, 0.01, 0.98), 0.0),
        ((0, 0, 0), (0.15, 0.7, 0.15), 0.0),
        ((0, 0, 0), (0.02, 0.06, 0.02), 0.3),
        ((0, 1, -1), (0.02, 0.06, 0.02), 0.3),
        ((-1, 1), (0.9, 0.1), 0.0),
        ((-1, 1), (0.97, 0.03), 0.0),
        ((1, 0), (0.2, 0.8), 0.0),
    ):
        for seat in SEATS:
            position = Position(from_sketch(built.arms(*payoffs), seat, rng))
            weights = dict.fromkeys(range(len(payoffs) + 3) if illegal else (), illegal)
            weights.update(zip(position.actions, priors, strict=True))
            yield with_root_priors(position, weights)


def with_no_legal_weight(built: BuiltProbes) -> Iterator[Position]:
    """All the weight is on an action that is illegal, as a network's can be in a rare position."""
    for position in built.equal_moves():
        illegal = next(action for action in count() if action not in position.actions)
        yield with_root_priors(position, dict.fromkeys(position.actions, 0.0) | {illegal: 1.0})


def with_root_priors(position: Position, weights: dict[int, float]) -> Position:
    root, *rest = position.table.states
    return Position(Table((replace(root, priors=tuple(weights.items())), *rest)))


def weighs_illegal_actions(position: Position) -> bool:
    return len(position.table.states[position.row].priors) > len(position.actions)


def _estimated(position: Position, evaluator: Evaluator) -> Position:
    facts = facts_of(position.game)
    rows = (
        replace(row, value=evaluator(facts.value(state), not row.actions))
        for state, row in enumerate(position.table.states)
    )
    return Position(Table(tuple(rows)))
