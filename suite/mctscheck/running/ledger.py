"""The tasks of one report, and what has come of them so far."""

import time
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mctscheck.options import Options
from mctscheck.running.attribution import attributed
from mctscheck.running.pool import Pool
from mctscheck.running.progress import Progress, Seconds, seconds_left
from mctscheck.running.tasks import Judge, Outcome, RuleFailure, Shrink, Task
from mctscheck_spec.rules import RULES


class Ledger:
    def __init__(self, pool: Pool, options: Options, progress: Progress) -> None:
        self.pool, self._options, self._progress = pool, options, progress
        self.tasks: list[Task] = []
        self._told_a_failure = False

    def start(self) -> None:
        self.pool.start()
        started = time.monotonic()

        def left() -> Seconds | None:
            return seconds_left(self.pool.work, time.monotonic() - started, self._options.effort)

        declared = self.pool.loaded.declarations if self.pool.loaded else None
        # An engine with a limit is asked for far fewer iterations than is usual.
        if declared and not (declared.sampled or declared.max_iterations):
            self._progress.timing(left)

    def run(self, tasks: Sequence[Task]) -> None:
        self.settle({task: task for task in tasks})

    def settle(self, attempts: Mapping[Task, Task]) -> None:
        """Each key is run as its value, whose outcome counts unless it is only tentative."""
        outcomes = self.pool.outcomes
        self.tasks += (task for task in attempts if task not in self.tasks)
        settles = {attempt: task for task, attempt in attempts.items() if task not in outcomes}

        def done(attempt: Task) -> None:
            found = outcomes[attempt].failure
            if not (found and found.tentative):
                outcomes[settles[attempt]] = outcomes[attempt]
                if found and self.fails_the_engine(found.rule) and not self._told_a_failure:
                    self._told_a_failure = True
                    self._progress.failed(found.rule, found.finding.summary)
            self._progress.tasks(len(self.outcomes), len(self.tasks))

        self.pool.run(settles, done)

    @property
    def outcomes(self) -> dict[Task, Outcome]:
        return {task: self.pool.outcomes[task] for task in self.tasks if task in self.pool.outcomes}

    def is_binding(self, rule: str) -> bool:
        return self._options.strict or RULES[rule].level == "must"

    def fails_the_engine(self, rule: str) -> bool:
        waived = self.pool.loaded.declarations.waive if self.pool.loaded else {}
        return self.is_binding(rule) and rule not in waived

    def explained(self, broken: Mapping[str, RuleFailure]) -> dict[str, RuleFailure]:
        return attributed(broken, [m for done in self.outcomes.values() for m in done.mistakes])

    @property
    def broken(self) -> dict[str, RuleFailure]:
        """Each broken rule's finding: from its own task if possible, and shrunk."""
        broken: dict[str, RuleFailure] = {}
        for task, outcome in self.outcomes.items():
            found = None if isinstance(task, Shrink) else outcome.failure
            if found and (task == Judge(found.rule) or found.rule not in broken):
                broken[found.rule] = found
        shrunk: dict[str, RuleFailure] = {}
        for found in broken.values():
            case = found.finding.case
            shrinking = self.pool.outcomes.get(Shrink(case)) if case else None
            smallest = (shrinking and shrinking.failure) or found
            if smallest.rule == found.rule:
                shrunk[found.rule] = _shown_by(smallest, found)
            elif smallest.rule not in broken:
                shrunk[smallest.rule] = smallest
        return shrunk


def _shown_by(smallest: RuleFailure, found: RuleFailure) -> RuleFailure:
    """A small case fits many causes that the whole evidence refutes, so it is only shown."""
    seen = (line for line in smallest.finding.evidence if line not in smallest.reasons)
    finding = replace(
        smallest.finding,
        evidence=(*seen, *found.reasons),
        cause=found.finding.cause,
        cause_id=found.finding.cause_id,
        declaration=found.finding.declaration,
    )
    return replace(found, finding=finding)
