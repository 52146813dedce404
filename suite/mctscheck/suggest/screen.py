"""A screening worker, seen from inside: it weeds out edits, most of them in milliseconds.

An edit first meets the cases on which other versions have failed, then every rule until one fails.
The screen only saves time. It is the whole check, in new processes, that confirms a patch.
"""

import gc
import pickle
import threading
from queue import SimpleQueue
from typing import IO

from mctscheck.cases import Case
from mctscheck.infer.subject import Subject
from mctscheck.running import worker
from mctscheck.running.current_call import CurrentCall
from mctscheck.running.task_handlers import perform
from mctscheck.running.tasks import Judge, Load, Loaded, Outcome, RuleFailure, Task
from mctscheck.running.verdict import rule_results
from mctscheck.suggest.hurdles import Hurdles
from mctscheck.suggest.messages import Trace, Traced, Tried, Try
from mctscheck.suggest.survey import survey
from mctscheck.suggest.versions import Versions
from mctscheck.suggest.watchdog import TooSlow

_HASTY_SECONDS, _TRACED_SECONDS, _PATIENT_SECONDS = 0.03, 0.3, 1.0


class Screen:
    def __init__(self, load: Load, notice: CurrentCall) -> None:
        self._options = load.options
        self._versions = Versions(load, notice)
        self.original = self._versions.load({})
        self._hurdles = Hurdles(self.original)
        self._rules = sorted(load.options.selected, key=lambda rule: not rule.startswith("game."))
        self._game_is_sound = self._has_learnt_much = True

    def trace(self, cases: tuple[Case, ...]) -> Traced:
        """This also readies the worker: it makes the probes, and learns the engine's pace."""
        self._game_is_sound = bool(cases)
        self._versions.slack = _TRACED_SECONDS
        for case in cases:
            self._hurdles.add(case)
        if cases:
            self._hurdles.add_cheap_ones()
        ordinary = [case for case in self._hurdles.cases if case not in cases]
        # A new version has the probes that were just made, and has not yet run any of them.
        return survey(self._versions.load({}), self._versions.files(), cases, ordinary)

    def attempt(self, request: Try) -> Tried:
        versions, threads = self._versions, threading.active_count()
        for case in request.cases:
            self._hurdles.add(case)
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
            versions.slack = _PATIENT_SECONDS if request.patient else _HASTY_SECONDS
            if self._game_is_sound and not self._hurdles.are_cleared_by(subject, request.patient):
                return Tried()
            return self._on_every_rule(subject)
        except TooSlow:
            return Tried(slow=True, spoilt=threading.active_count() > threads)
        except Exception:
            return Tried()  # It does not load, or it has spoilt the game.
        finally:
            versions.returned()

    def _on_every_rule(self, subject: Subject) -> Tried:
        self._versions.slack = _PATIENT_SECONDS
        self._has_learnt_much = True
        outcomes: dict[Task, Outcome] = {}
        broken: dict[str, RuleFailure] = {}
        for rule in self._rules:
            outcome = perform(subject, Judge(rule, "brief"))
            assert isinstance(outcome, Outcome)
            outcomes[Judge(rule)], failure = outcome, outcome.failure
            if outcome.question or (failure and self._hurdles.is_fatal(failure.rule)):
                if failure and failure.finding.case:
                    self._hurdles.add(failure.finding.case)
                if self._game_is_sound:
                    self._rules = [rule, *(each for each in self._rules if each != rule)]
                return Tried()
            if failure:
                broken[failure.rule] = failure
        waivers = subject.declared.waive
        results, _ = rule_results(self._rules, outcomes, broken, waivers, self._options)
        conventions = subject.habits.conventions
        return Tried(tuple(results), conventions[0].view if conventions else None)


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
