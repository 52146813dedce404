"""One engine's check, from loading it to the report."""

import platform
import time
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import version
from threading import Timer

import msgspec
from msgspec.structs import replace

from mctscheck.adapters.engines import Source
from mctscheck.declarations import Declarations
from mctscheck.diagnose.causes import Mistake
from mctscheck.diagnose.order import can_explain
from mctscheck.diagnose.phases import can_break
from mctscheck.live.blocking import blocked_by
from mctscheck.options import Options
from mctscheck.reports.records import Convergence, Report, Run
from mctscheck.running.attribution import attributed, diagnosis_of, ranked
from mctscheck.running.pool import Pool
from mctscheck.running.progress import Progress
from mctscheck.running.tasks import (
    Compare,
    Drive,
    Explain,
    Judge,
    Load,
    Outcome,
    RuleFailure,
    Shrink,
    Survey,
    Task,
)
from mctscheck.running.verdict import risk_of, rule_results, scope_of, verdict_of
from mctscheck.system import join_command
from mctscheck_spec.rules import LIVE_RULES, RULES

INTERRUPTED = "the run was interrupted"
_SHARES = {"quick": 1, "full": 2, "deep": 20}
_USUAL_ITERATIONS = {"quick": 11_000, "full": 33_000, "deep": 170_000}
_ENOUGH_TO_TIME = 300


class Examination:
    """Keeps its workers and their outcomes until `close`, so rules can be asked for one by one."""

    def __init__(self, source: Source, options: Options, progress: Progress | None = None) -> None:
        self.source, self.options = source, options
        self._progress = progress or Progress()
        self._told_a_failure = False
        self._mistakes: tuple[Mistake, ...] = ()
        self._pool = Pool(Load(source, options))
        self._stopped: str | None = None

    def report(self, rules: Sequence[str], *, measure: bool = True) -> Report:
        """Check `rules`. With `measure`, also infer the habits and compare the miss rates."""
        started = time.monotonic()
        limit = self.options.time_limit
        timer = Timer(limit or 0, self._stop, [f"it ran past the time limit of {limit} s"])
        tasks: list[Task] = []
        try:
            if limit:
                timer.start()
            self._pool.start()
            self._progress.timing(partial(self._seconds_left, time.monotonic()))
            self._run([Judge(rule) for rule in rules if rule.startswith("game.")], tasks)
            self._judge(self._tasks(rules, measure, [*self._broken(tasks)]), tasks)
            self._run(self._drives(rules, self._broken(tasks)), tasks)
            # A warning is told in one line, so it is not worth shrinking.
            unshrunk = [f for r, f in self._broken(tasks).items() if self._fails(r) and not f.final]
            self._run([Shrink(f.finding.case) for f in unshrunk if f.finding.case], tasks)
        except KeyboardInterrupt:
            self._stop(INTERRUPTED)
        finally:
            timer.cancel()
        return self._report(rules, tasks, time.monotonic() - started)

    @property
    def interrupted(self) -> bool:
        return self._stopped == INTERRUPTED

    def close(self) -> None:
        self._pool.close()

    def _fails(self, rule: str) -> bool:
        return self.options.strict or RULES[rule].level == "must"

    def _stop(self, why: str) -> None:
        self._stopped = why
        self._pool.halt.set()

    def _tasks(self, rules: Sequence[str], measure: bool, game_faults: list[str]) -> list[Task]:
        tasks: list[Task] = [Judge(rule) for rule in rules if not rule.startswith("game.")]
        if game_faults and self._pool.loaded and self._pool.loaded.declarations.game:
            # Every probe would come from the broken game.
            self._pool.outcomes |= dict.fromkeys(tasks, Outcome(blocked_by=game_faults[0]))
        elif measure:
            tasks += [Survey()] if game_faults else [Survey(), Compare()]
        return tasks

    def _drives(self, rules: Sequence[str], broken: dict[str, RuleFailure]) -> list[Task]:
        """Random steps, if they can still judge one of `rules`."""
        loaded = self._pool.loaded
        # To meet a hang again would cost another time-out.
        if not (loaded and loaded.offers) or any(found.silent for found in broken.values()):
            return []
        judged = LIVE_RULES.intersection(rules) - blocked_by(broken).rules
        if not judged or (broken and all(RULES[r].needs[0] not in loaded.offers for r in judged)):
            return []
        return [Drive(share, frozenset(broken)) for share in range(_SHARES[self.options.effort])]

    def _judge(self, more: Sequence[Task], tasks: list[Task]) -> None:
        """Screen every rule first. To prove a wrong move is dear, so only one is proved in full."""
        outcomes = self._pool.outcomes
        screens = {t: Judge(t.rule, "screen") for t in more if isinstance(t, Judge)}
        self._run(more, tasks, {task: s for task, s in screens.items() if task not in outcomes})
        suspects = {
            screen.rule: (outcomes[screen], found)
            for task, screen in screens.items()
            if task not in outcomes and screen in outcomes and (found := outcomes[screen].failure)
        }
        suspected = {rule: found for rule, (_, found) in suspects.items()}
        self._explain(self._broken(tasks) | suspected)
        everything = attributed(self._broken(tasks) | suspected, self._mistakes)
        for rule, first in ranked(everything).items():
            if rule not in suspects:
                continue
            proved = {r: everything.get(r, f) for r, f in self._broken(tasks).items()}
            proved = {r: found for r, found in proved.items() if self._counts(r)}
            faulty = any(can_explain(r, diagnosis_of(found), rule) for r, found in proved.items())
            # A waiver must fail once its rule holds, so that takes the whole proof too.
            if not (faulty and self._counts(rule)):
                self._run([], tasks, {Judge(rule): Judge(rule)})
            elif first and first in proved:
                screened, found = suspects[rule]
                outcomes[Judge(rule)] = replace(screened, failure=_following(found, first))
            else:
                self._run([], tasks, {Judge(rule): Judge(rule, "brief")})

    def _explain(self, broken: Mapping[str, RuleFailure]) -> None:
        """Mistakes are looked for only where one could break a rule that is broken."""
        musts = frozenset(rule for rule in broken if RULES[rule].level == "must")
        self._mistakes = ()
        if any(can_break("expansion", rule) and rule not in LIVE_RULES for rule in musts):
            self._pool.run([Explain(musts)], lambda _: None)
            self._mistakes = self._pool.outcomes.get(Explain(musts), Outcome()).mistakes

    def _counts(self, rule: str) -> bool:
        """Whether a break of `rule` fails the engine."""
        waived = self._pool.loaded.declarations.waive if self._pool.loaded else {}
        return self._fails(rule) and rule not in waived

    def _run(
        self, more: Sequence[Task], tasks: list[Task], instead: Mapping[Judge, Judge] = {}
    ) -> None:
        """Add `more` to `tasks`, and run them. A task of `instead` may settle its key cheaply."""
        tasks += more
        outcomes = self._pool.outcomes
        settles: dict[Task, Task] = {stand_in: task for task, stand_in in instead.items()}

        def done(task: Task) -> None:
            found = outcomes[task].failure
            if not (found and found.tentative):
                outcomes[settles.get(task, task)] = outcomes[task]
                if found and self._counts(found.rule) and not self._told_a_failure:
                    self._told_a_failure = True
                    self._progress.failed(found.rule, found.finding.summary)
            self._progress.tasks(sum(each in outcomes for each in tasks), len(tasks))

        self._pool.run([*settles, *(task for task in more if task not in instead)], done)

    def _seconds_left(self, started: float) -> float | None:
        done, usual = self._pool.iterations, _USUAL_ITERATIONS[self.options.effort]
        declared = self._pool.loaded.declarations if self._pool.loaded else Declarations()
        known = _ENOUGH_TO_TIME <= done < usual and not (
            declared.sampled or declared.max_iterations
        )
        return (time.monotonic() - started) * (usual - done) / done if known else None

    def _broken(self, tasks: Sequence[Task]) -> dict[str, RuleFailure]:
        """Each broken rule's finding: from its own task if possible, and shrunk."""
        outcomes = self._pool.outcomes
        met = [
            (task, outcomes[task].failure)
            for task in tasks
            if task in outcomes and not isinstance(task, Shrink)
        ]
        broken: dict[str, RuleFailure] = {}
        for task, found in met:
            if found and (task == Judge(found.rule) or found.rule not in broken):
                broken[found.rule] = found
        shrunk: dict[str, RuleFailure] = {}
        for found in broken.values():
            outcome = outcomes.get(Shrink(found.finding.case)) if found.finding.case else None
            smallest = (outcome and outcome.failure) or found
            if smallest.rule == found.rule:
                # The larger case had more evidence to tell the cause by.
                told = found.finding
                finding = replace(
                    smallest.finding,
                    cause=told.cause,
                    cause_id=told.cause_id,
                    declaration=told.declaration,
                )
                shrunk[found.rule] = replace(found, finding=finding)
            elif smallest.rule not in broken:
                shrunk[smallest.rule] = smallest
        return shrunk

    def _report(self, rules: Sequence[str], tasks: Sequence[Task], seconds: float) -> Report:
        pool, options = self._pool, self.options
        declared = pool.loaded.declarations if pool.loaded else Declarations()
        outcomes = {task: pool.outcomes[task] for task in tasks if task in pool.outcomes}
        broken = attributed(self._broken(tasks), self._mistakes)
        results, first = rule_results(rules, outcomes, broken, declared.waive, options)
        complete = all(task in outcomes for task in tasks) and bool(tasks)
        stopped = None if complete else self._stopped or "the engine brought its workers down"
        if error := next((outcome.error for outcome in outcomes.values() if outcome.error), None):
            stopped = f"mctscheck itself failed: {error}"
        scope = scope_of(results, options)
        verdict, message = verdict_of(results, stopped, scope)
        curves = [outcome.convergence for outcome in outcomes.values()]
        faulty = any(result.status == "fail" and result.id in broken for result in results)
        return Report(
            verdict=verdict,
            engine=self.source.text,
            complete=complete,
            message=message,
            scope=scope,
            false_alarm_bound=risk_of(outcomes),
            fix_first=first,
            rules=tuple(results),
            declared=_in_words(replace(declared, waive={})),
            inferred={k: v for outcome in outcomes.values() for k, v in outcome.inferred.items()},
            convergence=tuple(_read(curve, faulty=faulty) for curve in curves if curve),
            run=run_record(self.source.arguments, options, seconds),
        )


def _following(found: RuleFailure, first: str) -> RuleFailure:
    """It has no case to replay, as a replay asks for the whole proof."""
    said = f"No larger budget was tried, since {first} is broken too."
    finding = replace(found.finding, evidence=(*found.finding.evidence, said), case=None)
    return replace(found, finding=finding, tentative=False)


def _read(curve: Convergence, *, faulty: bool) -> Convergence:
    if faulty and curve.engine:
        said = "A rule is broken, so mend that before raising the budget."
        return replace(curve, reading=f"{said} {curve.extent}")
    return curve


def run_record(engine: Sequence[str], options: Options, seconds: float) -> Run:
    command = join_command(["mctscheck", "check", *engine, *options.arguments])
    versions = {"mctscheck": version("mctscheck"), "python": platform.python_version()}
    versions["hypothesis"] = version("hypothesis")
    return Run(command, options.seed, options.effort, options.strict, versions, round(seconds, 2))


def _in_words(declared: Declarations) -> dict[str, str]:
    def words(value: object) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(sorted(value))
        return f"{value:.4g}" if isinstance(value, float) else str(value)

    given = msgspec.to_builtins(declared).items()
    return {name: words(value) for name, value in given if value or value is False}
