"""The explorer of schedules, on small programs whose races are known."""

import _thread
import asyncio
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from math import comb
from threading import Lock

import pytest
from calibration.common import examine, failures

from mctscheck.schedules import Deadlock, explore, line_by_line

POOL = ThreadPoolExecutor(1)
HIDDEN = [_thread.allocate_lock()]


class Counter:
    guard = None

    def __init__(self):
        self.count = 0

    def add(self):
        count = self.count
        self.count = count + 1

    def guarded_add(self):
        with self.guard:
            self.add()

    def close(self):
        pass


def counts(subject, method="guarded_add", preemptions=2, most_schedules=500):
    """The final counts of two racing additions, the lines of each run, and the coverage."""
    ends, orders = set(), []

    def trial(run):
        with run:
            counter = subject()
            run.race(dict.fromkeys("AB", getattr(counter, method)))
        counter.close()
        assert not run.errors
        ends.add(counter.count)
        orders.append(tuple(line_by_line(run.lines)))

    bounds = {"preemptions": preemptions, "most_schedules": most_schedules, "patience": 20}
    return ends, orders, explore(trial, subject, **bounds)


def test_every_order_of_the_lines_is_tried_and_again_in_the_same_way():
    ends, orders, coverage = counts(Counter, "add", 3)
    assert (ends, len(set(orders)), coverage.preemptions) == ({1, 2}, comb(4, 2), 3)
    assert counts(Counter, "add", 3)[1] == orders
    assert [line.partition("  ")[2] for line in orders[0][:2]] == [
        "count = self.count",
        "self.count = count + 1",
    ]


def test_the_bounds_are_kept_and_told():
    assert counts(Counter, "add", 0)[0] == {2}
    assert counts(Counter, "add", 1)[0] == {1, 2}
    assert counts(Counter, "add", 2, most_schedules=3)[2] == (3, 0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Lock(),
        lambda: threading.RLock(),
        lambda: threading.Semaphore(),
        lambda: threading.Condition(),
    ],
)
def test_a_thread_that_waits_for_a_lock_is_blocked_and_no_clock_is_asked(make, monkeypatch):
    class Guarded(Counter):
        def __init__(self):
            super().__init__()
            self.guard = make()

    monkeypatch.setattr("mctscheck.schedules.turns._GLANCE", 600)
    ends, _, coverage = counts(Guarded)
    assert (ends, coverage.preemptions) == ({2}, 2)


class OneLockForTheClass(Counter):
    guard = threading.Lock()


class UnseenLock(Counter):
    """The explorer cannot wrap this one, and must notice that a thread stands still."""

    def guarded_add(self):
        with HIDDEN[0]:
            self.add()


class SharedPool(Counter):
    def guarded_add(self):
        POOL.submit(self.add).result()


class EventLoop(Counter):
    """Its thread waits in the operating system, where the explorer cannot follow."""

    def __init__(self):
        super().__init__()
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=lambda: (self.loop.run_forever(), self.loop.close())).start()

    def guarded_add(self):
        async def add():
            self.add()

        asyncio.run_coroutine_threadsafe(add(), self.loop).result()

    def close(self):
        self.loop.call_soon_threadsafe(self.loop.stop)


class Ponders(OneLockForTheClass):
    def __init__(self):
        super().__init__()
        self.closed = False
        threading.Thread(target=self.ponder).start()

    def ponder(self):
        while not self.closed:
            pass

    def close(self):
        self.closed = True


class Token(Counter):
    def __init__(self):
        super().__init__()
        self.tokens = queue.SimpleQueue()
        self.tokens.put(None)

    def guarded_add(self):
        self.tokens.get(timeout=600)
        self.add()
        self.tokens.put(None)


class Polls(Counter):
    pause = 0.0001

    def __init__(self):
        super().__init__()
        self.guard = threading.Lock()

    def guarded_add(self):
        while not self.guard.acquire(blocking=False):
            if self.pause:
                time.sleep(self.pause)
        self.add()
        self.guard.release()


class Spins(Polls):
    pause = 0


@pytest.mark.parametrize(
    "subject", [OneLockForTheClass, UnseenLock, SharedPool, EventLoop, Ponders, Token, Polls, Spins]
)
def test_other_sound_ways_to_wait_neither_hang_nor_lose_a_count(subject):
    POOL.submit(int).result()
    ends, _, coverage = counts(
        subject, preemptions=1, most_schedules=30 if subject is Ponders else 200
    )
    assert ends == {2} and coverage.schedules > 1


def test_a_deadlock_is_raised_and_the_real_primitives_come_back():
    def trial(run):
        with run:
            never = threading.Event()
            run.race({"A": never.wait, "B": int})

    usual = Lock, threading.RLock, time.sleep, threading.Thread.start, OneLockForTheClass.guard
    with pytest.raises(Deadlock):
        explore(trial, OneLockForTheClass, preemptions=0, most_schedules=1, patience=0)
    assert usual == (
        Lock,
        threading.RLock,
        time.sleep,
        threading.Thread.start,
        OneLockForTheClass.guard,
    )


@pytest.mark.slow
def test_a_failing_schedule_is_shown_line_by_line_and_its_case_meets_it_again(run_cli, tmp_path):
    target = "catalogue.live.racing_commit:ComparesThenLocks"
    finding = failures(examine(target, only="commit.once"))["commit.once"].finding
    comparing = [step[0] for step in finding.steps if step.endswith("if version != self.version:")]
    first_lock = next(n for n, step in enumerate(finding.steps) if "self.overwrite(after)" in step)
    assert sorted(comparing) == ["A", "B"]
    assert not any("if version != self.version" in step for step in finding.steps[first_lock:])

    run_cli("check", target, "--only=commit.once", "--report=out")
    replayed = run_cli("replay", tmp_path / "out/cases/commit.once.json", target)
    assert replayed.returncode == 1
    assert all(step in replayed.stdout for step in finding.steps)
    mended = "catalogue.live.sound_threads:CommitsOptimistically"
    assert run_cli("replay", tmp_path / "out/cases/commit.once.json", mended).returncode == 0
