"""An engine on the test bench. Every call goes through here, and is timed and vetted."""

import time
import zlib
from bdb import BdbQuit
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from mctscheck.adapters.engines import Engine
from mctscheck.adapters.tracebacks import headline, where_raised
from mctscheck.adapters.watched import Hook, WatchedGame
from mctscheck.adapters.wire_messages import Silence, WireFault
from mctscheck.cases import Case, Position, Search
from mctscheck.checks.facts import facts_of
from mctscheck.checks.habits import Habits
from mctscheck.checks.one_game_probes import OneGameProbes
from mctscheck.checks.probes import Probes, TableProbes, solo
from mctscheck.checks.shown import Reading, Shown, as_action
from mctscheck.checks.violation import Unjudged, Violation
from mctscheck.options import Options
from mctscheck_spec.build import from_sketch
from mctscheck_spec.game import Game
from mctscheck_spec.needs import Need
from mctscheck_spec.table import Table

# A call may take the time-out, plus this many times what the engine's speed so far predicts.
_PATIENCE = 10
# So that a silent program is reported by the wire, which can quote it, and not as a hang.
_GRACE = 0.4
_NO_LOGARITHM = ("math domain error", "expected a positive input")


class Digest(Struct, frozen=True):
    """What another process can compare of an answer."""

    action: int | None
    visits: float
    """Of the root's children; 0 without a tree."""
    tree: int
    """A checksum."""


class Host(Protocol):
    """The process that a bench runs in."""

    def calling(self, case: Case, seconds: float) -> None:
        """The engine is about to run. If it dies or overruns, `case` shows it."""

    def returned(self) -> None: ...

    def afresh(self, searches: Sequence[Search], hash_seed: int) -> list[Digest]:
        """Run the searches, in order, in a new process."""


@dataclass
class Answer:
    position: Position
    action: int | None
    exported: Any
    calls: int
    """The game calls that the engine made."""
    case: Case

    @cached_property
    def reading(self) -> Reading | None:
        try:
            return None if self.exported is None else Reading(self.position, self.exported)
        except Violation as violation:
            raise blame(violation, self.case) from None

    @property
    def tree(self) -> Shown | None:
        return self.reading.root if self.reading else None

    @property
    def digest(self) -> Digest:
        if self.tree is None:
            return Digest(self.action, 0, 0)
        nodes = [(node.action, node.n, node.w) for node in self.tree.walk()[1:]]
        return Digest(self.action, self.tree.passed_down, zlib.crc32(repr(nodes).encode()))


class Bench:
    def __init__(self, engine: Engine, options: Options, host: Host) -> None:
        self.engine = engine
        self.declared = engine.declarations
        self.options = options
        self.host = host
        self.habits = Habits(self)
        self.probes: Probes = (OneGameProbes if self.declared.games else TableProbes)(self)
        self.effects: Counter[str] = Counter()
        # Kept for good: an adapter may cache by the game's identity.
        self._games: dict[Table, WatchedGame] = {}
        self._answers: dict[Search, Answer] = {}
        self._seconds = 0.0
        self._plies = 0
        self.iterations = 0
        """How many the engine has been asked for."""

    @cached_property
    def own_game(self) -> Game[Any]:
        from mctscheck.adapters.own_game import open_game

        assert self.options.game
        self.host.calling(Case("game.finite", ()), self.options.timeout)
        try:
            return open_game(self.options.game)
        finally:
            self.host.returned()

    def rng(self, purpose: str) -> Random:
        """A generator of its own for each purpose, so that the order of tasks changes nothing."""
        return Random(f"{self.options.seed} {purpose}")

    @cached_property
    def alone(self) -> bool:
        """Whether the engine knows no opponent: it says so, or never asks who moves."""
        if self.declared.players == 1:
            return True
        supports = self.declared.supports
        if "single_agent" not in supports or "extra_turns" in supports:
            return False
        calls: list[str] = []
        position = Position(solo(from_sketch([[1, -1], [0, 0]])))
        self.search_as_given(Search(position, 8, 0), lambda method, _: calls.append(method))
        # One that makes no moves through the game reads its table, and may read the player too.
        return "apply" in calls and "player" not in calls

    def suited(self, search: Search) -> Search:
        """For an engine that knows no opponent, the same game without one."""
        if not self.alone:
            return search
        return replace(search, position=replace(search.position, game=solo(search.position.game)))

    def watch(self, table: Table) -> WatchedGame:
        if table not in self._games:
            self._games[table] = WatchedGame(table)
        return self._games[table]

    def search(
        self, search: Search, *, hook: Hook | None = None, edge: str | None = None
    ) -> Answer:
        """Run the engine. On an edge case, any trouble breaks only the rule `edge`."""
        return self.search_as_given(self.suited(search), hook, edge)

    def search_as_given(
        self, search: Search, hook: Hook | None = None, edge: str | None = None
    ) -> Answer:
        position = search.position
        game = self.watch(position.game)
        game.reset()
        case = Case(edge or "engine.answers", (search,))
        game.hook = hook
        try:
            with self.guard(case, game, search.iterations):
                returned = self.engine.search(game, search)
                # Information sets need not form a tree of the game's states.
                exported = None if game.hidden else getattr(returned, "tree", None)
        finally:
            game.hook = None
        try:
            action = as_action(getattr(returned, "action", returned), "the move")
            if not edge:
                require_legal(position, action)
        except Violation as violation:
            raise blame(violation, case) from None
        return Answer(position, action, exported, game.calls, case)

    def recall(self, search: Search) -> Answer:
        """As `search`, but rules that read the same search share one run."""
        if search not in self._answers:
            self._answers[search] = self.search(search)
        return self._answers[search]

    def tree(self, search: Search) -> Shown:
        tree = self.recall(search).tree
        if tree is None:
            raise Unjudged(Need.TREE.value)
        return tree

    @contextmanager
    def guard(self, case: Case, game: WatchedGame, iterations: int) -> Iterator[None]:
        """Around the engine's code: starts its deadline, and makes findings of its exceptions."""
        plies = (iterations + 1) * (facts_of(game.table).below[game.table.start].height + 1)
        # An engine's time may go with the plies of its playouts, or with its iterations alone.
        share = max(plies / (self._plies or plies), iterations / (self.iterations or 1))
        predicted = share * self._seconds
        self.engine.seconds = self.options.timeout + _PATIENCE * predicted
        self.host.calling(case, self.engine.seconds + _GRACE)
        started = time.perf_counter()
        try:
            yield
        except (KeyboardInterrupt, BdbQuit, Violation):
            raise
        except BaseException as error:
            raise blame(_misuse(game) or crash(error), case) from error
        finally:
            self.host.returned()
        # The first call may compile or load something, which says nothing about later ones.
        self._seconds += time.perf_counter() - started if self._plies else 0.0
        self._plies += plies
        self.iterations += iterations
        if misuse := _misuse(game):
            raise blame(misuse, case)

    def lacks(self, needs: Sequence[Need]) -> Need | None:
        """The first need that is not met. What is declared is asked before what takes a search."""
        declared = self.declared
        observed: dict[Need, Callable[[], bool]] = {
            Need.TREE: lambda: self.habits.shows_tree,
            Need.TOTALS: lambda: self.habits.shows_totals,
            Need.OPPONENT: lambda: not self.alone,
            Need.STEPS: lambda: self.habits.extends,
            Need.BOARD: lambda: self.habits.uses_board,
        }
        known = {
            Need.UCT: declared.selection == "uct",
            Need.PUCT: declared.selection == "puct",
            Need.FORMULA: declared.selection != "other",
            Need.SERIAL: "parallel" not in declared.supports,
            Need.FIXED_MOVE: not declared.samples,
            Need.ANY_GAME: not declared.games,
            Need.OWN_GAME: self.options.game is not None,
        }
        met = {need for need, holds in known.items() if holds} | self.engine.offers
        met.update(Need[feature.upper()] for feature in declared.supports - {"transpositions"})
        for need in sorted(needs, key=observed.__contains__):
            if not (observed[need]() if need in observed else need in met):
                return need
        return None


def blame(violation: Violation, case: Case) -> Violation:
    """Tie trouble in a call to its case. An edge case's rule takes all the blame."""
    if violation.rule is None or case.rule != "engine.answers":
        violation.rule = case.rule
    violation.case = Case(violation.rule, case.searches, case.steps)
    violation.position = violation.position or case.searches[0].position
    return violation


def require_legal(position: Position, action: int | None) -> None:
    if action in position.actions:
        return
    cause = "The move is an index, or another node's action. Return the chosen child's action."
    if action is None:
        cause = "No child was chosen, or a `return` is missing. A move that loses is still a move."
    summary = f"the move is {action}, but the legal actions are {position.actions}"
    raise Violation(summary, cause, position=position, rule="move.legal")


def crash(error: BaseException) -> Violation:
    if isinstance(error, WireFault):
        signature = "silence" if isinstance(error, Silence) else None
        return Violation(str(error), error.mend, error.log, signature=signature)
    lines = where_raised(error)
    cause = None
    if isinstance(error, ZeroDivisionError) or str(error).startswith(_NO_LOGARITHM):
        cause = (
            "A count is 0 there: a child is scored before its first visit, or the backup misses "
            "a node, such as the root."
        )
    return Violation(f"the engine raised {headline(error)}", cause, lines)


def _misuse(game: WatchedGame) -> Violation | None:
    if game.misuse is None:
        return None
    return Violation(game.misuse.what, game.misuse.cause, game.misuse.lines, rule="rollout.legal")
