"""The search: check the engine, screen edits in the order of their cost, and confirm the best."""

import heapq
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from itertools import count
from math import inf
from threading import Event, Lock, Timer
from typing import NamedTuple

import libcst as cst
from msgspec.structs import replace

from mctscheck.adapters.engines import Source
from mctscheck.cases import Case
from mctscheck.options import Options
from mctscheck.reports.records import Report
from mctscheck.running.examination import Examination
from mctscheck.running.process import Halted, Process, WorkerDied
from mctscheck.running.tasks import Load
from mctscheck.suggest.acceptance import blemish, confirms, does_less
from mctscheck.suggest.candidates import Candidate, candidates
from mctscheck.suggest.cases import cases_of
from mctscheck.suggest.messages import Trace, Traced, Tried, Try
from mctscheck.suggest.scope import Project
from mctscheck.suggest.source import SourceFile
from mctscheck.suggest.suspicion import Suspicion
from mctscheck_spec.game import InputError

_COST_OF_BEING_SLOW = 3.0
_SECONDS_TO_FIND_BETTER = 3.0
_MOST_WORKERS = 8
_HEED_INTERRUPT_EVERY = 0.2


class Suspect(NamedTuple):
    path: str
    line: int
    text: str


class _Queued(NamedTuple):
    cost: float
    order: int
    candidate: Candidate
    patient: bool = False


class _ScreeningProcess(Process):
    program = "mctscheck.suggest.screen"


class PatchSearch:
    """`tell` is given a few words whenever the search moves on."""

    def __init__(self, source: Source, options: Options, tell: Callable[[str], None]) -> None:
        self._source, self._options, self._tell = source, options, tell
        self._deadline = time.monotonic() + (options.time_limit or inf)
        self._load = Load(source, options)
        self._halt, self._lock, self._order = Event(), Lock(), count()
        workers = min(options.workers, _MOST_WORKERS)
        self._processes: list[Process | None] = [None] * workers
        self._told = [0] * workers
        """How many of `_cases` each worker knows."""
        self._cases: list[Case] = []
        self._waiting: list[_Queued] = []
        self._survivors: list[_Queued] = []
        self._unblemished = inf
        self._settle_at = inf
        self.tried = self.edits = 0
        self.suspects: list[Suspect] = []
        self.installed: list[str] = []
        """Files of installed packages that take part in the search. They are never edited."""
        self.before = self._check(source)
        self.after: Report | None = None

    @property
    def timed_out(self) -> bool:
        return time.monotonic() >= self._deadline

    def run(self) -> Candidate | None:
        """For an engine whose check has failed: a confirmed patch, if one is found in time."""
        timer = Timer(min(self._deadline - time.monotonic(), 1e6), self._halt.set)
        timer.start()
        try:
            self._prepare()
            while not self.timed_out and (self._waiting or self._survivors):
                self._on_each_worker(self._screen)
                if self._survivors and (patch := self._confirm_best()):
                    return patch
        except Halted:
            pass
        finally:
            timer.cancel()
            for index in range(len(self._processes)):
                self._discard(index)
        return None

    def _check(self, source: Source) -> Report:
        left = max(self._deadline - time.monotonic(), 0.01)
        options = replace(self._options, time_limit=round(left, 2) if left < inf else None)
        with closing(Examination(source, options)) as examination:
            report = examination.report(options.selected)
        if examination.interrupted:
            raise KeyboardInterrupt
        return report

    def _prepare(self) -> None:
        self._tell("watching which lines run")
        self._cases = cases_of(self.before)
        traces: list[Traced] = []
        self._on_each_worker(lambda index: traces.append(self._start(index)))
        traced = traces[0]
        files = []
        for path in sorted({path for path, _ in traced.hits}):
            with suppress(cst.ParserSyntaxError):  # Its syntax is newer than the library.
                files.append(SourceFile(path))
        project, suspicion = Project(files, traced), Suspicion(self.before, traced)
        self.installed = sorted(traced.installed)
        self.suspects = [
            Suspect(scope.file.path, line, scope.file.lines[line - 1].strip())
            for scope, line in suspicion.suspects(project)
        ]
        ranked = candidates(project, suspicion)
        self._waiting = [_Queued(each.cost, next(self._order), each) for each in ranked]
        self.edits = len(ranked)

    def _start(self, index: int) -> Traced:
        process = self._processes[index] = _ScreeningProcess(self._load, self._halt)
        process.start()
        self._told[index] = len(self._cases)
        try:
            traced: Traced = process.ask(Trace(tuple(self._cases)))
        except WorkerDied as lost:
            raise InputError(f"the engine's lines cannot be watched: {lost.summary}") from None
        return traced

    def _screen(self, index: int) -> None:
        while queued := self._next():
            if self._processes[index] is None:
                self._start(index)
            process, candidate = self._processes[index], queued.candidate
            assert process
            news, self._told[index] = self._cases[self._told[index] :], len(self._cases)
            try:
                request = Try(candidate.file.path, candidate.edited, tuple(news), queued.patient)
                tried: Tried = process.ask(request)
            except WorkerDied:
                tried = Tried(spoilt=True)
            if tried.spoilt:
                self._discard(index)
            self._record(queued, tried)

    def _next(self) -> _Queued | None:
        """None once no waiting edit can beat the best survivor, or it has waited long enough."""
        with self._lock:
            if not self._waiting or time.monotonic() > self._settle_at:
                return None
            if self._survivors and self._waiting[0].cost >= self._survivors[0].cost:
                return None
            return heapq.heappop(self._waiting)

    def _record(self, queued: _Queued, tried: Tried) -> None:
        with self._lock:
            self.tried += not queued.patient
            self._tell(f"{self.tried:,} of {self.edits:,} edits tried")
            if tried.slow and not queued.patient:
                later = queued._replace(cost=queued.cost + _COST_OF_BEING_SLOW, patient=True)
                heapq.heappush(self._waiting, later)
            elif tried.results and not does_less(self.before, tried.results):
                cost = queued.candidate.cost + blemish(self.before, tried.results, tried.view)
                heapq.heappush(self._survivors, queued._replace(cost=cost))
                self._settle_at = min(self._settle_at, time.monotonic() + _SECONDS_TO_FIND_BETTER)

    def _confirm_best(self) -> Candidate | None:
        candidate = heapq.heappop(self._survivors).candidate
        self._tell(f"confirming an edit of line {candidate.edit.line} by a whole check")
        with suppress(InputError):
            edited = ((candidate.file.path, candidate.edited),)
            after = self._check(replace(self._source, edited=edited))
            if confirms(self.before, after):
                self.after = after
                return candidate
            self._cases += cases_of(after)
        if not self._survivors:
            self._settle_at = inf
        return None

    def _on_each_worker(self, work: Callable[[int], None]) -> None:
        with ThreadPoolExecutor(len(self._processes)) as threads:
            try:
                futures = [threads.submit(work, index) for index in range(len(self._processes))]
                while wait(futures, _HEED_INTERRUPT_EVERY).not_done:
                    pass
                for future in futures:
                    future.result()
            except BaseException:
                self._halt.set()
                raise

    def _discard(self, index: int) -> None:
        if process := self._processes[index]:
            self._processes[index] = None
            process.close()
