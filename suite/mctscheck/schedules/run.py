"""One run of some racing calls, under one schedule."""

import gc
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from math import inf
from threading import Thread, get_ident
from time import monotonic
from types import CodeType, FrameType
from typing import Any, NamedTuple, Self

from mctscheck.schedules.turns import Member, Turns, at_once

VISITS = 2
"""A thread is preempted at its first so many visits to a line. Later rounds of a loop are not."""

_LONGEST_TURN = 3_000
"""Lines after which a thread lets the others run. It may be spinning until one of them acts."""
_LONGEST_RACE = 20_000
"""Lines after which a race ends with its calls, though another thread runs on."""

RUNS: dict[int, tuple[Run, Member]] = {}
"""By thread identity: the run in which that thread takes turns."""


class Switch(NamedTuple):
    """A departure from the plain order, in which a thread runs until it waits or ends, and the
    oldest that can go on is next."""

    point: int
    """Counts the lines and the waits since the race began."""
    thread: int
    preempts: bool


def preemptions_in(schedule: tuple[Switch, ...]) -> int:
    return sum(switch.preempts for switch in schedule)


class Line(NamedTuple):
    thread: str
    code: CodeType
    number: int


class Deadlock(BaseException):
    """Every thread waits for another. It is no Exception, so that it passes the code under test."""


@contextmanager
def _tracing(tracer: Callable[..., Any] | None) -> Iterator[None]:
    outer = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(outer)


def unwatched() -> AbstractContextManager[None]:
    """Around calls that are no part of the race: no thread is preempted in them."""
    return _tracing(None)


class Run:
    """Inside `with run:`, this thread and those that it starts take turns."""

    def __init__(
        self,
        schedule: tuple[Switch, ...],
        is_watched: Callable[[FrameType], bool],
        may_preempt: bool,
        patience: float,
    ) -> None:
        self.schedule = schedule
        self.branches: list[Switch] = []
        """The switches that could have been made after the schedule's last."""
        self.lines: deque[Line] = deque(maxlen=_LONGEST_RACE)
        self.errors: list[BaseException] = []
        """What ended any thread but the first."""
        self._forced = {switch.point: switch.thread for switch in schedule}
        self._last_forced = schedule[-1].point if schedule else 0
        self._is_watched, self._may_preempt, self._patience = is_watched, may_preempt, patience
        self._first = Member("", 0)
        self._turns = Turns(self._first, self._pick)
        self._threads: dict[Thread, Member] = {}
        self._racing = False
        self._point = self._turn_began = 0
        self._visits: Counter[Line] = Counter()
        self._stuck_since = inf

    def __enter__(self) -> Self:
        # A finaliser would run its lines at no fixed point.
        self._collects = gc.isenabled()
        gc.disable()
        RUNS[get_ident()] = self, self._first
        return self

    def __exit__(self, *_: object) -> None:
        for identity, (run, _member) in list(RUNS.items()):
            if run is self:
                RUNS.pop(identity, None)
        self._racing = False
        self._turns.finish()
        if self._collects:
            gc.enable()

    @property
    def stalls(self) -> int:
        return self._turns.stalls

    @property
    def preemptions(self) -> int:
        return preemptions_in(self.schedule)

    @property
    def others_have_ended(self) -> bool:
        others = self._turns.members[1:]
        return bool(others) and all(member.ended for member in others)

    def race(self, calls: Mapping[str, Callable[[], object]]) -> None:
        """Make each call on a thread of that name, the first on this one. Return once all have
        returned and no other thread can go on."""
        (self._first.name, own), *rest = calls.items()
        threads = [Thread(target=call, name=name, daemon=True) for name, call in rest]
        for thread in threads:
            thread.start()
            self._threads[thread].name = thread.name
        self._racing = True
        self.pause()
        with _tracing(self._tracer(self._first)):
            own()
        callers = [self._threads[thread] for thread in threads]
        self.wait_until(lambda: all(each.ended for each in callers) and self._is_settled())
        self._racing = False

    def pause(self) -> None:
        """Let any thread go next. That counts as no preemption."""
        self.wait(RUNS[get_ident()][1], at_once)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition() and not self._turns.is_over:
            self.wait(RUNS[get_ident()][1], condition)

    def wait(self, member: Member, until: Callable[[], bool], deadline: float = inf) -> None:
        """Let the others run until this thread may go on. It can return early."""
        self._turns.wait(member, until, deadline)
        self._turn_began = self._point
        others = (each for each in self._turns.members if not each.ended)
        if until() or any(each.away or each.deadline < inf for each in others):
            self._stuck_since = inf
            return
        # A thread outside the run could still help, so this too is left to a time limit.
        self._stuck_since = min(self._stuck_since, monotonic())
        if member is self._first and monotonic() - self._stuck_since > self._patience:
            raise Deadlock

    def adopt(self, thread: Thread) -> None:
        """Have a thread that is about to start take turns."""
        member = self._threads[thread] = self._turns.join(f"thread {len(self._threads) + 1}")
        work = thread.run

        def in_turns() -> None:
            del thread.run
            self._turns.park(member)
            if self._turns.is_over:
                return work()
            RUNS[get_ident()] = self, member
            sys.settrace(self._tracer(member))
            try:
                work()
            except BaseException as error:
                if not isinstance(error, SystemExit):
                    self.errors.append(error)
            finally:
                sys.settrace(None)
                RUNS.pop(get_ident(), None)
                self._turns.leave(member)

        thread.run = in_turns  # type: ignore[method-assign]

    def member_of(self, thread: Thread) -> Member | None:
        return self._threads.get(thread)

    def _is_settled(self) -> bool:
        """A thread that serves the others may never end, and may never even wait."""
        others = self._turns.members[1:]
        rests = (
            each.ended or each.away or (each.parked and not each.can_go_on()) for each in others
        )
        return all(rests) or self._point > _LONGEST_RACE

    def _tracer(self, member: Member) -> Callable[..., Any]:
        def in_frame(frame: FrameType, event: str, _: object) -> Any:
            if event == "line":
                self._before_line(member, Line(member.name, frame.f_code, frame.f_lineno))
            return in_frame

        def on_call(frame: FrameType, event: str, _: object) -> Any:
            return in_frame if self._is_watched(frame) and not self._turns.is_over else None

        return on_call

    def _before_line(self, member: Member, line: Line) -> None:
        turns = self._turns
        if turns.holder is not member and not turns.is_over:
            turns.wait(member)  # It was away.
        turns.progress += 1
        if turns.is_over or not self._racing:
            return
        self._point = point = self._point + 1
        if point in self._forced:
            self._yield_to(member, [t for t in turns.ready() if t.number == self._forced[point]])
        elif point - self._turn_began > _LONGEST_TURN:
            timed = [each for each in turns.members if each.parked and each.deadline < monotonic()]
            self._yield_to(member, turns.ready() or timed)
        if self._may_preempt:
            self._visits[line] += 1
            if point > self._last_forced and self._visits[line] <= VISITS:
                self.branches += [Switch(point, other.number, True) for other in turns.ready()]
        if self._racing:
            self.lines.append(line)

    def _yield_to(self, member: Member, others: list[Member]) -> None:
        self._turn_began = self._point
        if others:
            self._turns.wait(member, successor=others[0])

    def _pick(self, ready: list[Member]) -> Member:
        if not self._racing:
            return ready[0]
        self._turn_began = self._point = point = self._point + 1
        if point > self._last_forced:
            self.branches += [Switch(point, other.number, False) for other in ready[1:]]
        return next((each for each in ready if each.number == self._forced.get(point)), ready[0])
