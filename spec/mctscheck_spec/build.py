"""Ways to make a table: from nested lists, from any game, and at random."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, cast

from msgspec.structs import replace

from mctscheck_spec.checked import checked, numbered_actions, require_hashable, require_pure, shown
from mctscheck_spec.game import CHANCE, Game, InputError, has_rewards, hides_information
from mctscheck_spec.table import Row, Table, children_first

type Seat = Literal[-1, 0, 1]

MAX_STATES = 200_000


@dataclass(eq=False)
class Turn:
    """A node of a sketch that needs more than a list of children."""

    children: Sequence[Sketch]
    again: bool = False
    """Whoever moved last moves again."""
    odds: Sequence[float] = ()
    """Chance moves, by these probabilities; the turn order goes on as if it had not."""
    rewards: Sequence[float] = ()
    """What each move pays the root player."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Further fields of the Row."""


type Sketch = float | Sequence[Sketch] | Turn
"""A payoff for the root player, or a list of the children. Players alternate."""


def from_sketch(
    sketch: Sketch, seat: int = 1, rng: Random | None = None, *, discount: float = 1
) -> Table:
    """The table of `sketch`, with `seat` to move at the root.

    Lines meet only where one list object stands in several places. With `rng`, action ids get
    gaps; otherwise they count from 0.
    """
    pending: list[tuple[Sketch, int]] = [(sketch, seat)]
    numbers: dict[tuple[int, int], int] = {}
    rows: list[Row] = []
    for part, due in pending:
        if isinstance(part, int | float):
            rows.append(Row(cast(Seat, due), payoff=float(part * seat) + 0.0))
            continue
        turn = part if isinstance(part, Turn) else Turn(part)
        mover = -due if turn.again else due
        next_due = mover if turn.odds else -mover
        successors = []
        for child in turn.children:
            key = (id(child), next_due)
            if isinstance(child, int | float) or key not in numbers:
                numbers[key] = len(pending)
                pending.append((child, next_due))
            successors.append(numbers[key])
        width = len(successors)
        actions = sorted(rng.sample(range(width + 3), width)) if rng else range(width)
        player = cast(Seat, CHANCE if turn.odds else mover)
        paid = tuple(reward * seat + 0.0 for reward in turn.rewards)
        fields: dict[str, Any] = {"rewards": paid} | turn.extra
        rows.append(
            Row(player, tuple(actions), tuple(successors), chance=tuple(turn.odds), **fields)
        )
    return Table(tuple(rows), discount=discount)


def tabulate[State: Hashable](
    game: Game[State], state: State | None = None, *, max_states: int = MAX_STATES
) -> Table:
    """The table of everything that can follow `state` (by default the start), which is row 0."""
    game = checked(game)
    full: Any = game
    states = [game.initial() if state is None else state]
    require_hashable(states[0])
    require_pure(game, states[0], repeatable=True)
    numbers = {states[0]: 0}
    if hidden := hides_information(game):
        _require_whole_truth(game, states[0])
    rewarded = has_rewards(game)
    observed: dict[Any, str] = {}
    rows = []
    for current in states:
        actions = tuple(numbered_actions(game, current))
        successors = []
        for action in actions:
            after = game.apply(current, action)
            try:
                successors.append(numbers.setdefault(after, len(states)))
            except TypeError:
                require_hashable(after)
                raise
            if len(numbers) > len(states):
                states.append(after)
        if len(states) > max_states:
            raise InputError(
                f"the game has more than {max_states:,} states, the limit for a table: "
                "start from a later position, or raise max_states"
            )
        row = Row(cast(Seat, game.player(current)), actions, tuple(successors))
        if not actions:
            row = replace(row, payoff=float(game.payoff(current)))
        elif row.player == CHANCE:
            row = replace(row, chance=tuple(float(full.chance(current, a)) for a in actions))
        if rewarded and any(rewards := tuple(float(full.reward(current, a)) for a in actions)):
            row = replace(row, rewards=rewards)
        if hidden:
            seen = (full.observation(current, player) for player in (1, -1))
            names = tuple(observed.setdefault(each, str(len(observed))) for each in seen)
            row = replace(row, observations=names)
        rows.append(row)
    table = Table(tuple(rows), discount=full.discount if rewarded else 1)
    # Rows are numbered as they are found, so only a move to an earlier one can close a cycle.
    if any(below <= number for number, row in enumerate(rows) for below in row.successors):
        children_first(rows, lambda number: f"the state {shown(states[number])}")
    return table


def _require_whole_truth(game: Any, root: Any) -> None:
    """A table without the root's other worlds would show its mover what is hidden."""
    is_choice = game.actions(root) and game.player(root) != CHANCE
    if is_choice and any(world != root and odds > 0 for world, odds in game.worlds(root)):
        raise InputError(
            "the mover cannot tell this state from others, which its table would leave out: "
            "tabulate from before the deal"
        )


def random_table(
    rng: Random,
    *,
    depth: int = 4,
    width: int = 3,
    payoffs: Sequence[float] = (-1, 0, 1),
    again: float = 0.0,
    chance: float = 0.0,
    rewards: Sequence[float] = (),
    discount: float = 1,
) -> Table:
    """A game in which no two lines meet, for either seat.

    `again` and `chance` are the shares of extra turns and of chance nodes below the root. Each
    move pays one of `rewards`.
    """

    def grow(left: int) -> Sketch:
        at_root = left == depth
        if not at_root and (left == 0 or rng.random() < 0.2):
            return rng.choice(payoffs)
        children = [grow(left - 1) for _ in range(rng.randint(1 + at_root, width))]
        paid = [rng.choice(rewards) for _ in children] if rewards else []
        if at_root:
            return Turn(children, rewards=paid)
        if chance and rng.random() < chance:
            weights = [rng.randint(1, 3) for _ in children]
            return Turn(children, odds=[weight / sum(weights) for weight in weights], rewards=paid)
        return Turn(
            children, again=again >= 1 or (again > 0 and rng.random() < again), rewards=paid
        )

    return from_sketch(grow(depth), rng.choice((1, -1)), rng, discount=discount)
