"""A case: everything needed to judge one rule again. It is data only, and names no code."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from mctscheck_spec.game import CHANCE, InputError
from mctscheck_spec.jsonfile import read_json
from mctscheck_spec.rules import LIVE_RULES, RULES
from mctscheck_spec.table import Table
from mctscheck_spec.validity import require_valid

MAX_ITERATIONS = 1_000_000


class Position(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A state of a table game."""

    game: Table
    state: int = 0
    origin: str | None = None
    """For an engine wired to one game: that game. The table then holds what can still happen."""
    moves: tuple[int, ...] = ()
    """The moves of `origin` that lead to `state`."""

    @property
    def actions(self) -> tuple[int, ...]:
        return self.game.states[self.state].actions

    @property
    def mover(self) -> int:
        return self.game.player(self.state)

    def after(self, action: int) -> "Position":
        moves = (*self.moves, action) if self.origin else ()
        return Position(self.game, self.game.apply(self.state, action), self.origin, moves)


class Search(Struct, frozen=True, forbid_unknown_fields=True):
    """One call of an engine."""

    position: Position
    iterations: int
    seed: int


Operation = Literal[
    "search",
    "cancel",
    "deadline",
    "converge",
    "play",
    "move",
    "surprise",
    "jump",
    "stale",
    "illegal",
    "overtake",
    "race",
    "interleave_commits",
    "interleave_cancel",
    "cancel_at_once",
]
EXPLORING: frozenset[Operation] = frozenset(
    {"interleave_commits", "interleave_cancel", "cancel_at_once"}
)
"""The operations that try many schedules of their threads."""


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One operation on a live engine. Its numbers fit any position, so steps can be dropped."""

    operation: Operation
    iterations: int = 0
    pick: int = 0
    """Which action or state, counted round among those that the operation can take."""
    call: int = 0
    """The game call in which the suite steps in, from 1."""


class Case(Struct, frozen=True, forbid_unknown_fields=True):
    rule: str
    searches: tuple[Search, ...]
    """With `steps`, the one search gives the position and seed that the live engine starts from."""
    steps: tuple[Step, ...] = ()
    schema: Literal[1] = 1


def read_case(path: Path | str) -> Case:
    case = read_json(path, Case, "case file")
    try:
        _require_usable(case)
    except InputError as error:
        raise InputError(f"cannot read the case file {path}: {error}") from None
    return case


def _require_usable(case: Case) -> None:
    if case.rule not in RULES or case.rule.startswith("game."):
        raise InputError(f"{case.rule!r} is no rule that a case can show")
    if not case.searches:
        raise InputError("it holds no search")
    if case.rule in LIVE_RULES and not case.steps:
        raise InputError(f"a case of {case.rule} needs steps")
    budgets = [search.iterations for search in case.searches]
    numbers = budgets + [n for step in case.steps for n in (step.iterations, step.pick, step.call)]
    if not all(0 <= number <= MAX_ITERATIONS for number in numbers):
        raise InputError(f"iterations, picks and calls must lie from 0 to {MAX_ITERATIONS:,}")
    for table in {search.position.game for search in case.searches}:
        require_valid(table)
    for search in case.searches:
        position = search.position
        if not 0 <= position.state < len(position.game.states):
            raise InputError(f"its game has no state {position.state}")
        if not 0 <= search.seed < 2**31:
            raise InputError("a seed must lie in range(2**31)")
        if position.mover == CHANCE or not (position.actions or case.rule == "move.terminal"):
            raise InputError("no player is to move where its search starts")
