"""One engine's check, from loading it to the report."""

import platform
import time
from collections.abc import Sequence
from importlib.metadata import version
from threading import Timer

import msgspec
from msgspec.structs import replace

from mctscheck.adapters.engines import Source
from mctscheck.declarations import Declarations
from mctscheck.live.blocking import blocked_by
from mctscheck.options import Options
from mctscheck.reports.records import Convergence, Report, Run
from mctscheck.running.ledger import Ledger
from mctscheck.running.pool import Pool
from mctscheck.running.progress import Progress
from mctscheck.running.stages import judge_in_stages
from mctscheck.running.tasks import (
    Compare,
    Drive,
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


class Examination:
    """Keeps its workers and their outcomes until `close`, so rules can be asked for one by one."""

    def __init__(self, source: Source, options: Options, progress: Progress | None = None) -> None:
        self.source, self.options = source, options
        self._progress = progress or Progress()
        self._pool = Pool(Load(source, options))
        self._stopped: str | None = None

    def report(self, rules: Sequence[str], *, measure: bool = True) -> Report:
        """Check `rules`. With `measure`, also infer the habits and compare the miss rates."""
        started = time.monotonic()
        limit = self.options.time_limit
        timer = Timer(limit or 0, self._stop, [f"it ran past the time limit of {limit} s"])
        ledger = Ledger(self._pool, self.options, self._progress)
        try:
            if limit:
                timer.start()
            ledger.start()
            ledger.run([Judge(rule) for rule in rules if rule.startswith("game.")])
            judge_in_stages(ledger, self._tasks(rules, measure, [*ledger.broken]))
            ledger.run(self._drives(rules, ledger.broken))
            # A warning is told in one line, so it is not worth shrinking.
            unshrunk = [f for r, f in ledger.broken.items() if ledger.is_binding(r) and not f.final]
            ledger.run([Shrink(f.finding.case) for f in unshrunk if f.finding.case])
        except KeyboardInterrupt:
            self._stop(INTERRUPTED)
        finally:
            timer.cancel()
        return self._report(rules, ledger, time.monotonic() - started)

    @property
    def interrupted(self) -> bool:
        return self._stopped == INTERRUPTED

    def close(self) -> None:
        self._pool.close()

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

    def _report(self, rules: Sequence[str], ledger: Ledger, seconds: float) -> Report:
        pool, options = self._pool, self.options
        declared = pool.loaded.declarations if pool.loaded else Declarations()
        outcomes, broken = ledger.outcomes, ledger.explained(ledger.broken)
        results, first = rule_results(rules, outcomes, broken, declared.waive, options)
        complete = len(outcomes) == len(ledger.tasks) > 0
        stopped = None if complete else self._stopped or "the engine brought its workers down"
        if error := next((outcome.error for outcome in outcomes.values() if outcome.error), None):
            stopped = f"mctscheck itself failed: {error}"
        scope = scope_of(results, options, declared.horizon)
        verdict, message = verdict_of(results, stopped, scope)
        curves = [outcome.convergence for outcome in outcomes.values()]
        inferred = {k: v for outcome in outcomes.values() for k, v in outcome.inferred.items()}
        if "tree.values" in broken:
            inferred.pop("W", None)  # It fitted a few trees, and the others have refuted it.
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
            inferred=inferred,
            convergence=tuple(_read(curve, faulty=faulty) for curve in curves if curve),
            run=run_record(self.source.arguments, options, seconds),
        )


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
