"""Sharing tasks out among workers, and replacing a worker that an engine takes down."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import filterfalse
from threading import Event

from mctscheck.live.story import outline
from mctscheck.reports.records import Finding
from mctscheck.running.process import Halted, Process, WorkerDied
from mctscheck.running.progress import Work
from mctscheck.running.tasks import (
    Explain,
    Judge,
    Load,
    Loaded,
    Outcome,
    RuleFailure,
    Shrink,
    Survey,
    Task,
)
from mctscheck_spec.rules import RULES

_MOST_DEATHS = 6
_HEED_INTERRUPT_EVERY = 0.2
_SHARE_SEARCHES = (
    *("engine.", "move.", "tree.", "select.", "backup.", "solver."),
    *("rollout.legal", "rollout.restores", "budget.iterations"),
)
"""These rules read the same searches, so one worker judges them all, and runs each search once."""


class Pool:
    def __init__(self, load: Load) -> None:
        self._load = load
        self._processes: list[Process | None] = [None] * load.options.workers
        self._deaths = 0
        self.halt = Event()
        """Once set, running tasks are dropped and no other starts."""
        self.loaded: Loaded | None = None
        self.outcomes: dict[Task, Outcome] = {}

    def start(self) -> None:
        """Load the engine in every worker. Raises InputError if it cannot be loaded."""
        self._on_each_worker(self._process)

    def run(self, tasks: Iterable[Task], done: Callable[[Task], None]) -> None:
        """Add each task's outcome to `outcomes`."""
        pending = [task for task in tasks if task not in self.outcomes]
        sharing = deque(filter(_shares_searches, pending))
        others = deque(filterfalse(_shares_searches, pending))

        def work(index: int) -> None:
            while not self.halt.is_set():
                try:
                    task = (sharing if sharing and index == 0 else others).popleft()
                except IndexError:
                    return
                self.outcomes[task] = self._perform(index, task)
                done(task)

        self._on_each_worker(work)

    @property
    def work(self) -> list[Work]:
        """What each of the present workers has asked of the engine."""
        return [process.work for process in self._processes if process]

    def close(self) -> None:
        for index in range(len(self._processes)):
            self._discard(index)

    def _on_each_worker(self, work: Callable[[int], object]) -> None:
        def guarded(index: int) -> None:
            try:
                work(index)
            except Halted:
                self._discard(index)
            except BaseException:
                self.halt.set()
                raise

        with ThreadPoolExecutor(len(self._processes)) as threads:
            try:
                futures = [threads.submit(guarded, index) for index in range(len(self._processes))]
                # On Windows, Ctrl-C does not end a wait that has no time limit.
                while wait(futures, _HEED_INTERRUPT_EVERY).not_done:
                    pass
                for future in futures:
                    future.result()
            except BaseException:
                self.halt.set()
                raise

    def _process(self, index: int) -> Process:
        process = self._processes[index]
        if process is None:
            process = self._processes[index] = Process(self._load, self.halt)
            self.loaded = process.start()
        return process

    def _discard(self, index: int) -> None:
        if process := self._processes[index]:
            self._processes[index] = None
            process.close()

    def _perform(self, index: int, task: Task) -> Outcome:
        try:
            outcome: Outcome = self._process(index).ask(task)
        except WorkerDied as lost:
            self._discard(index)
            found = _found_from(lost)
            if RULES[found.rule].level == "must":
                self._deaths += 1
                if lost.costly or self._deaths >= _MOST_DEATHS:
                    self.halt.set()
            return Outcome(
                failure=None if isinstance(task, Shrink) else found, cases={found.rule: 1}
            )
        silent = outcome.failure if outcome.failure and outcome.failure.silent else None
        if silent and RULES[silent.rule].level == "must":
            self.halt.set()
        return outcome


def _shares_searches(task: Task) -> bool:
    if isinstance(task, Judge | Shrink):
        return (task.case if isinstance(task, Shrink) else task).rule.startswith(_SHARE_SEARCHES)
    return isinstance(task, Survey | Explain)


def _found_from(lost: WorkerDied) -> RuleFailure:
    case, evidence = lost.case, lost.evidence
    if case and case.searches and not case.steps:
        evidence = (f"It was asked for {case.searches[0].iterations:,} iterations.", *evidence)
    finding = Finding(
        lost.summary,
        evidence,
        lost.cause,
        steps=outline(case.steps) if case else (),
        case=case if case and case.searches else None,
    )
    return RuleFailure(case.rule if case else "engine.answers", finding, final=True)
