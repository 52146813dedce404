"""A screening worker, seen from inside: it weeds out edits, most of them in milliseconds.

An edit first meets the cases on which other versions have failed, then every rule until one fails.
The screen only saves time. It is the whole check, in new processes, that confirms a patch.
"""

import gc
import pickle
import threading
import time
from collections import Counter
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from queue import SimpleQueue
from random import Random
from typing import IO

from mctscheck.cases import Case
from mctscheck.infer.selection import FAMILIES, sound_design
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Digest
from mctscheck.observe.failures import RuleBroken, Unjudged
from mctscheck.rules.registry import check_of
from mctscheck.running import worker
from mctscheck.running.current_call import CurrentCall
from mctscheck.running.judging import judge
from mctscheck.running.task_handlers import perform
from mctscheck.running.tasks import Judge, Load, Loaded, Outcome, RuleFailure, Task
from mctscheck.running.verdict import rule_results
from mctscheck.suggest.acceptance import FORMULAS
from mctscheck.suggest.messages import Place, Trace, Traced, Tried, Try
from mctscheck.suggest.tracing import Tracer
from mctscheck.suggest.versions import Versions
from mctscheck.suggest.watchdog import TooSlow
from mctscheck_spec.rules import RULES

_HASTY_SECONDS, _TRACED_SECONDS, _PATIENT_SECONDS = 0.03, 0.3, 1.0
_CHEAP_RULES = ("engine.answers", "tree.counts", "tree.values", "play.opponent", "play.explore")
_DEAR_SECONDS, _SAMPLED_SEARCHES = 0.02, 4
_MOST_HURDLES = 16
_TRACED_ITERATIONS, _TRACED_PLAYOUTS = 600, 10


@dataclass
class _Hurdle:
    case: Case
    seconds: float = 0.0
    runs: int = 0
    kills: int = 0
    failed_with: set[object] = field(default_factory=set)
    """The samples of versions that have failed here."""

    def sample(self, subject: Subject) -> tuple[Digest, ...] | None:
        """Where the case is dear to judge: the answers to a few of its searches."""
        searches = self.case.searches
        is_dear = self.seconds > _DEAR_SECONDS * max(self.runs / 3, 1)
        # What the rules of replay judge is not in any one answer.
        if (
            not is_dear
            or len(searches) <= _SAMPLED_SEARCHES
            or self.case.rule.startswith("replay.")
        ):
            return None
        some = searches[:: -(len(searches) // _SAMPLED_SEARCHES)]
        return tuple(subject.observer.answer(search).digest for search in some)

    @property
    def price(self) -> float:
        """The seconds that it takes to weed out one edit."""
        return self.seconds / (self.kills + 0.5)


class Screen:
    def __init__(self, load: Load, notice: CurrentCall) -> None:
        self._options = load.options
        self._versions = Versions(load, notice)
        self.original = self._versions.load({})
        self._hurdles: list[_Hurdle] = []
        self._rules = sorted(load.options.selected, key=lambda rule: not rule.startswith("game."))
        self._game_is_sound = self._has_learnt_much = True

    def trace(self, cases: tuple[Case, ...]) -> Traced:
        """This also readies the worker: it makes the probes, and learns the engine's pace."""
        versions, subject = self._versions, self.original
        files = versions.files()
        game, engine = Tracer(files), Tracer(files)
        for book in subject.harness.engine.books if subject.declared.game else ():
            with game.watching(), suppress(Exception):
                for seed in range(_TRACED_PLAYOUTS):
                    _ = book.place(()).playout(Random(seed)).turn
        self._game_is_sound = bool(cases)
        stack: list[Place] = []
        failing: Counter[Place] = Counter()
        ordinary: set[Place] = set()
        hangs = False
        for case in cases:
            self._remember(case)
        versions.slack = _TRACED_SECONDS
        # Under the tracer, making the probes would be slow, and would run the game's lines.
        with suppress(TooSlow):
            for rule in _CHEAP_RULES if cases else ():
                with suppress(RuleBroken, Unjudged):
                    subject.require(RULES[rule].needs)
                    for case in islice(check_of(rule).cases(subject), 1):
                        self._remember(case)
        subject = versions.load({})
        for hurdle in self._hurdles:
            earlier = engine.hits.copy()
            error = self._run_traced(subject, hurdle.case, engine)
            ordinary.update(() if hurdle.case in cases else engine.hits - earlier)
            if not failing:
                stack, failing = engine.stack_of(error and error.__cause__), engine.hits.copy()
                hangs = isinstance(error, TooSlow) and hurdle.case.rule == "engine.answers"
            if hangs:
                break
        seen = engine if cases else game
        names = {place: dict(names) for place, names in seen.names.items()}
        looping = {place for place, hits in failing.items() if hits * 10 > max(failing.values())}
        return Traced(
            hits=dict(seen.hits),
            failing=set(failing),
            peculiar=failing.keys() - ordinary if ordinary else set(),
            stack=stack,
            looping=looping if hangs else set(),
            of_game=set(game.hits),
            names=names,
            installed=engine.installed_callers,
        )

    def attempt(self, request: Try) -> Tried:
        versions, threads = self._versions, threading.active_count()
        for case in request.cases:
            self._remember(case)
        try:
            edited = {request.path: request.source}
            subject = versions.load(edited, same_game=self._game_is_sound)
            if self._has_learnt_much:
                # Probes and imports stay for good, so collections need not walk them again.
                gc.collect()
                gc.freeze()
                self._has_learnt_much = False
            if subject.declared != self.original.declared:
                return Tried()
            if self._game_is_sound and not self._clears_hurdles(subject, request.patient):
                return Tried()
            return self._on_every_rule(subject)
        except TooSlow:
            return Tried(slow=True, spoilt=threading.active_count() > threads)
        except Exception:
            return Tried()  # It does not load, or it has spoilt the game.
        finally:
            versions.returned()

    def _run_traced(self, subject: Subject, case: Case, tracer: Tracer) -> BaseException | None:
        """The engine's own error, if any. Only a case's first few searches run, once each."""
        left = _TRACED_ITERATIONS
        try:
            with tracer.watching():
                if case.steps:
                    judge(subject, case)
                for search in () if case.steps else case.searches:
                    if left > 0:
                        subject.observer.run(search)
                    left -= search.iterations + 1
        except (RuleBroken, Unjudged, TooSlow) as error:
            return error
        return None

    def _clears_hurdles(self, subject: Subject, patient: bool) -> bool:
        self._versions.slack = _PATIENT_SECONDS if patient else _HASTY_SECONDS
        subject.trials.proof = "brief" if patient else "screen"
        for hurdle in sorted(self._hurdles, key=lambda hurdle: hurdle.price):
            started, cleared = time.perf_counter(), False
            try:
                sample = None if patient else hurdle.sample(subject)
                if sample in hurdle.failed_with:
                    raise TooSlow  # It most likely fails as its twin did.
                cleared = self._clears(subject, hurdle.case)
                hurdle.failed_with.update([sample] if sample and not cleared else [])
            finally:
                hurdle.runs += 1
                hurdle.seconds += time.perf_counter() - started
                hurdle.kills += not cleared
            if not cleared:
                return False
        return True

    def _clears(self, subject: Subject, case: Case) -> bool:
        try:
            if case.rule in FORMULAS and _fits_no_formula(subject, case):
                return False
            subject = self._with_known_design(subject) if case.steps else subject
            subject.require(RULES[case.rule].needs)
            judge(subject, case)
        except Unjudged as reason:
            return reason.question is None
        except RuleBroken as error:
            if error.failure.tentative:
                raise TooSlow from None  # It may only need more iterations.
            return not self._is_fatal(error.failure.rule or case.rule)
        return True

    def _with_known_design(self, subject: Subject) -> Subject:
        """Live steps need the design, which is dear to infer. Most edits leave searches alone."""
        if self._usual is None or _survey(subject) != self._usual:
            return subject
        known = copy(subject)
        known.habits, known.design = self.original.habits, self.original.design
        return known

    @cached_property
    def _usual(self) -> list[Digest] | None:
        with suppress(RuleBroken, TooSlow):
            return _survey(self.original)
        return None

    def _on_every_rule(self, subject: Subject) -> Tried:
        self._versions.slack = _PATIENT_SECONDS
        self._has_learnt_much = True
        outcomes: dict[Task, Outcome] = {}
        broken: dict[str, RuleFailure] = {}
        for rule in self._rules:
            outcome = perform(subject, Judge(rule, "brief"))
            assert isinstance(outcome, Outcome)
            outcomes[Judge(rule)], failure = outcome, outcome.failure
            if outcome.question or (failure and self._is_fatal(failure.rule)):
                if failure and failure.finding.case:
                    self._remember(failure.finding.case)
                if self._game_is_sound:
                    self._rules = [rule, *(each for each in self._rules if each != rule)]
                return Tried()
            if failure:
                broken[failure.rule] = failure
        waivers = subject.declared.waive
        results, _ = rule_results(self._rules, outcomes, broken, waivers, self._options)
        conventions = subject.habits.conventions
        return Tried(tuple(results), conventions[0].view if conventions else None)

    def _is_fatal(self, rule: str) -> bool:
        is_must = self._options.strict or RULES[rule].level == "must"
        return is_must and rule not in self.original.declared.waive

    def _remember(self, case: Case) -> None:
        if all(case != hurdle.case for hurdle in self._hurdles):
            if len(self._hurdles) >= _MOST_HURDLES:
                self._hurdles.remove(max(self._hurdles, key=lambda hurdle: hurdle.price))
            self._hurdles.append(_Hurdle(case))


def _survey(subject: Subject) -> list[Digest]:
    return [subject.observer.answer(search).digest for search in subject.probes.noisy(2)]


def _fits_no_formula(subject: Subject, case: Case) -> bool:
    """The rule itself would go on to tell which mistake it is, and that takes long searches."""
    design = subject.design
    return any(
        sound_design(design.choices(searches), FAMILIES, design.claim) is None
        for searches in (subject.probes.bandits, case.searches)
    )


def serve(
    load: Load, requests: SimpleQueue[Trace | Try], pipe: IO[bytes], notice: CurrentCall
) -> None:
    screen = Screen(load, notice)
    engine = screen.original.harness.engine
    reply: object = Loaded(engine.declarations, engine.offers)
    while True:
        pipe.write(pickle.dumps(reply))
        pipe.flush()
        asked = requests.get()
        reply = screen.trace(asked.cases) if isinstance(asked, Trace) else screen.attempt(asked)


if __name__ == "__main__":
    worker.main(serve)
