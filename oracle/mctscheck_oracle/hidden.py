"""The best strategy over information sets, in small games with hidden information.

A player's choices so far are a *sequence*, named by its last (observation, action) pair. With
perfect recall, each information set lies below exactly one sequence.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from mctscheck_oracle.exact import exact
from mctscheck_oracle.work import TooLarge
from mctscheck_spec.checked import checked, require_pure
from mctscheck_spec.game import CHANCE, Game, InputError, discount_of, has_rewards
from mctscheck_spec.games.traits import starting_state

MAX_POSITIONS = 100_000
"""The most positions, counted once for each line to them, and the most strategies."""

type Choices = tuple[Hashable, int] | None
"""A sequence; None before the first choice."""


class InformationSet(NamedTuple):
    above: Choices
    actions: list[int]


type Sets = dict[Hashable, InformationSet]
"""One player's, by observation, each after the one that it lies below."""


@dataclass(frozen=True)
class HiddenAnswer:
    value: Fraction
    """For player +1: the expectation that the mover can make sure of."""
    best: list[int]
    """Every action with which a best strategy starts, ascending."""


def solve_hidden[State: Hashable](
    game: Game[State], state: State | None = None, *, max_positions: int | None = None
) -> HiddenAnswer:
    """The mover's best strategy that depends only on what it observes, over `worlds(state)`.

    The strategy is deterministic, and the opponent knows it and replies as well as its own
    observations allow. Where bluffing pays, that is less than the Nash value.
    """
    game = checked(game)
    state = starting_state(game, state)
    require_pure(game, state)
    if not hasattr(game, "worlds"):
        raise InputError("the game has no method worlds(state), so nothing is hidden: use solve")
    actions, mover = game.actions(state), game.player(state)
    if not actions:
        return HiddenAnswer(exact(game.payoff(state)), [])
    if mover == CHANCE:
        raise InputError("chance moves here: solve a position in which a player is to move")
    limit = max_positions or MAX_POSITIONS
    own, other, gains = _sequence_form(game, state, limit)
    root = next(iter(own))
    if other:
        values = {
            action: max(
                _against_best_reply(plan, other, gains)
                for plan in _limited(_plans(own, (root, action)), limit)
            )
            for action in actions
        }
    else:
        totals = _best_totals(own, {mine: gain for (mine, _), gain in gains.items()})
        values = {action: totals[root, action] for action in actions}
    top = max(values.values())
    return HiddenAnswer(mover * top, [action for action in actions if values[action] == top])


def _sequence_form(
    game: Any, root: Any, limit: int
) -> tuple[Sets, Sets, dict[tuple[Choices, Choices], Fraction]]:
    """The mover's sets, the opponent's, and the mover's expected gain at each pair of sequences."""
    mover = game.player(root)
    sets: dict[int, Sets] = {1: {}, -1: {}}
    gains: dict[tuple[Choices, Choices], Fraction] = defaultdict(Fraction)
    start: dict[int, Choices] = {1: None, -1: None}
    worlds = [(world, exact(odds)) for world, odds in game.worlds(root)]
    total = sum(odds for _, odds in worlds)
    if not total > 0:
        raise InputError("worlds(state) gave no state with a probability above 0")
    rewarded, discount = has_rewards(game), exact(discount_of(game))
    # A line's weight is its probability times its discount so far, signed for the mover.
    lines = [(world, mover * odds / total, start) for world, odds in worlds]
    for state, weight, made in lines:
        if len(lines) > limit:
            raise _too_large(limit, "positions")
        actions, player = game.actions(state), game.player(state)
        if not actions:
            gains[made[mover], made[-mover]] += weight * exact(game.payoff(state))
            continue
        if player == CHANCE:
            moves = [(a, weight * exact(game.chance(state, a)), made) for a in actions]
        elif player != mover and len(actions) == 1:
            moves = [(actions[0], weight, made)]
        else:
            seen, here = game.observation(state, player), InformationSet(made[player], actions)
            if sets[player].setdefault(seen, here) != here:
                raise InputError(
                    f"the observation {seen!r} stands for states with different actions, or after "
                    "different moves of its player: it must recall all of them"
                )
            moves = [(a, weight, made | {player: (seen, a)}) for a in actions]
        for action, share, then in moves:
            after = game.apply(state, action)
            if rewarded:
                gains[then[mover], then[-mover]] += share * exact(game.reward(state, action))
                share *= discount if game.actions(after) else 1
            lines.append((after, share, then))
    return sets[mover], sets[-mover], gains


def _best_totals(sets: Sets, gains: dict[Choices, Fraction]) -> dict[Choices, Fraction]:
    """For each sequence, its own gain plus the most that can be gained below it."""
    totals = defaultdict(Fraction, gains)
    for seen, (above, actions) in reversed(sets.items()):
        totals[above] += max(totals[seen, action] for action in actions)
    return totals


def _plans(sets: Sets, opening: Choices) -> Iterator[frozenset[Choices]]:
    """Each deterministic strategy that starts with `opening`, as the sequences that it plays."""
    ordered = list(sets.items())
    pending = [(frozenset([opening]), 1)]
    while pending:
        plan, decided = pending.pop()
        for index in range(decided, len(ordered)):
            seen, (above, actions) = ordered[index]
            if above in plan:
                pending += [(plan | {(seen, action)}, index + 1) for action in actions]
                break
        else:
            yield plan


def _against_best_reply(
    plan: frozenset[Choices], other: Sets, gains: dict[tuple[Choices, Choices], Fraction]
) -> Fraction:
    losses: dict[Choices, Fraction] = defaultdict(Fraction)
    for (mine, theirs), gain in gains.items():
        if mine in plan:
            losses[theirs] -= gain
    return -_best_totals(other, losses)[None]


def _limited(plans: Iterator[frozenset[Choices]], limit: int) -> list[frozenset[Choices]]:
    listed = list(islice(plans, limit + 1))
    if len(listed) > limit:
        raise _too_large(limit, "strategies")
    return listed


def _too_large(limit: int, what: str) -> TooLarge:
    return TooLarge(
        f"the game has more than {limit:,} {what}, the limit for hidden information: "
        "start from a later position, or raise max_positions (--max-positions)"
    )
