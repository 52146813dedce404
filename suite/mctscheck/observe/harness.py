"""Every call of an engine goes through the harness, which limits it and vets what comes back."""

import re
import time
from bdb import BdbQuit
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from typing import Protocol

from msgspec.structs import replace

from mctscheck.adapters.endless import without_ends
from mctscheck.adapters.engines import Engine
from mctscheck.adapters.handed import watch
from mctscheck.adapters.tracebacks import headline, where_raised
from mctscheck.adapters.watched import Hook, Refused, Watch
from mctscheck.adapters.wire_messages import Silence, WireFault
from mctscheck.cases import Case, Search
from mctscheck.observe.answers import Answer, Digest, met_in
from mctscheck.observe.failures import ProcessFailure, RuleBroken, Symptom, broken
from mctscheck.observe.limit import Limit
from mctscheck.observe.pace import Pace
from mctscheck.observe.reading import line_in, move_in, require_legal, value_in
from mctscheck.observe.statistics import Risk
from mctscheck.observe.transcripts import Transcript
from mctscheck.options import Options
from mctscheck.probes.facts import facts_of
from mctscheck.subgames import Subgame
from mctscheck_spec.table import Table

# The host waits this much longer than the wire does. A silent program is then reported by the
# wire, which can quote it, and not as a hang.
_GRACE = 0.4
_USUAL_HEIGHT = 100
_NOTHING_TO_CHOOSE = re.compile("empty (sequence|list|range)|argument is empty")
_NO_LOGARITHM = ("math domain error", "expected a positive input")


class Host(Protocol):
    """The process that a harness runs in."""

    def calling(self, case: Case, seconds: float) -> None:
        """The engine is about to run. If it dies or overruns, `case` shows it."""

    def returned(self) -> None: ...

    def afresh(self, searches: Sequence[Search], hash_seed: int) -> list[Digest]:
        """Run the searches, in order, in a new process."""


class Harness:
    def __init__(self, engine: Engine, options: Options, host: Host) -> None:
        self.engine, self.options, self.host = engine, options, host
        self.pace = Pace(options.timeout)
        self.limit = Limit(engine.declarations)
        self.risk = Risk(options.effort)
        self.effects: Counter[str] = Counter()
        """How often each live operation really took effect, in the current task."""
        # The games are kept for good, because an adapter may cache by a game's identity.
        self._games: dict[Table | Subgame, Watch] = {}

    def watch(self, game: Table | Subgame) -> Watch:
        if game not in self._games:
            self._games[game] = watch(game, self.engine.declarations.discount)
        return self._games[game]

    @contextmanager
    def asking_the_game(self) -> Iterator[None]:
        """Around the suite's calls of an own game, which may hang as an engine may."""
        self.host.calling(Case("game.finite", ()), self.options.timeout)
        try:
            yield
        finally:
            self.host.returned()

    def search(self, search: Search, hook: Hook | None = None, edge: str | None = None) -> Answer:
        """Run the engine. `edge` names the rule for a search that sound engines need not handle."""
        position, handed = search.position, search
        if search.endless:
            handed = replace(search, position=replace(position, game=without_ends(position.table)))
        game = self.watch(handed.position.game)
        game.played = position.game
        game.reset()
        case = Case(edge or "engine.answers", (search,))
        transcript = Transcript(hook) if self.engine.declarations.sampled else None
        game.hook = transcript or hook
        try:
            with self.guard(case, game, search.iterations):
                returned = self.engine.search(game, handed)
                # Information sets need not form a tree of the game's states.
                exported = None if game.hidden else getattr(returned, "tree", None)
        finally:
            game.hook = None
        try:
            action = move_in(returned, position)
            if not edge:
                require_legal(position, action)
            line = line_in(returned, position) if transcript else None
            value = None if line is None else value_in(returned)
        except RuleBroken as error:
            raise met_in(case, error) from None
        return Answer(position, action, exported, game.calls, case, transcript, line, value)

    @contextmanager
    def guard(self, case: Case, game: Watch, iterations: int) -> Iterator[None]:
        """Around the engine's code: starts its deadline, and makes failures of its exceptions."""
        self.limit.require(iterations)
        height = facts_of(game.played).below(game.played.start).height
        plies = (iterations + 1) * ((height if height < inf else _USUAL_HEIGHT) + 1)
        self.engine.seconds = self.pace.allowance(iterations, plies)
        self.host.calling(case, self.engine.seconds + _GRACE)
        started = time.perf_counter()
        try:
            yield
        except KeyboardInterrupt, BdbQuit, RuleBroken:
            raise
        except BaseException as error:
            raise met_in(case, _misuse(game, error) or _crash(error, game)) from error
        finally:
            self.host.returned()
        self.pace.record(iterations, plies, time.perf_counter() - started)
        if misuse := _misuse(game):
            raise met_in(case, misuse)


def _crash(error: BaseException, game: Watch) -> RuleBroken:
    if isinstance(error, WireFault):
        silent = isinstance(error, Silence)
        return RuleBroken(
            ProcessFailure(str(error), details=error.log, mend=error.mend, silent=silent)
        )
    on_zero = isinstance(error, ZeroDivisionError) or str(error).startswith(_NO_LOGARITHM)
    symptom = Symptom.ARITHMETIC_ON_ZERO if on_zero else Symptom.EXCEPTION
    if _NOTHING_TO_CHOOSE.search(str(error)):
        symptom = Symptom.CHOICE_AMONG_NONE
    if game.estimated_an_end and not game.paid:
        symptom = Symptom.EXCEPTION_BELOW_AN_END
    return broken(f"the engine raised {headline(error)}", symptom, details=where_raised(error))


def _misuse(game: Watch, error: BaseException | None = None) -> RuleBroken | None:
    if misuse := game.misuse or (error.misuse if isinstance(error, Refused) else None):
        return broken(misuse.what, Symptom[misuse.kind], details=misuse.lines, rule=misuse.rule)
    return None
