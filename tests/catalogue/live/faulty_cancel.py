"""Mistakes in stopping a search: by a cancel, from another thread, or at a deadline."""

import threading

from catalogue.bases.live import Cancellable, Cancelled, Threaded, Timed
from catalogue.labels import faulty


@faulty(
    "cancel.atomic",
    "cancel-leaves-a-trace",
    "The child is attached before its playout, so a cancel leaves it at N=0.",
)
class AttachesEarly(Cancellable):
    def expand(self, node):
        return self.add_child(node, node.untried[0])


@faulty(
    "cancel.atomic",
    "cancel-leaves-a-trace",
    "The action leaves the untried list early, so a cancel loses it.",
)
class LosesUntriedAction(Cancellable):
    def expand(self, node):
        return self.new_child(node, node.untried.pop(0))

    def attach(self, node, child):
        node.children.append(child)


@faulty("cancel.atomic", "cancel-leaves-a-trace", "An aborted playout is backed up as a draw.")
class AbortIsDraw(Cancellable):
    def simulate(self, leaf):
        try:
            return super().simulate(leaf)
        except Cancelled:
            return 0


@faulty(
    "cancel.atomic",
    "cancel-leaves-a-trace",
    "Visits are counted on the way down, and stay when the playout is aborted.",
)
class CountsOnTheWayDown(Cancellable):
    def descend(self):
        path = super().descend()
        for node in path:
            node.visits += 1
        return path

    def update(self, node, outcome):
        node.total += outcome


@faulty(
    "cancel.atomic",
    "cancel-leaves-a-trace",
    "The backup looks for a cancel after each node, and leaves half a path.",
)
class HalfBackup(Cancellable):
    def update(self, node, outcome):
        super().update(node, outcome)
        self.checkpoint()


@faulty(
    "cancel.atomic",
    "cancel-flag-stays-set",
    "The cancel flag is never cleared, so later searches run nothing.",
)
class StaysCancelled(Cancellable):
    def begin(self):
        self.before = self.root.visits


@faulty(
    "cancel.atomic",
    "cancel-flag-stays-set",
    "Only a search in the foreground clears the cancel flag.",
)
class StartStaysCancelled(Threaded):
    def start(self, iterations, answer):
        self.before = self.root.visits
        self.thread = threading.Thread(target=self.work, args=(iterations, answer), daemon=True)
        self.thread.start()


@faulty("cancel.atomic", "cancel-flag-stays-set", "A timed search does not clear the cancel flag.")
class TimedStaysCancelled(Timed):
    def search_for(self, seconds, clock):
        self.before, deadline = self.root.visits, clock() + seconds
        while not self.stopping and clock() < deadline:
            self.think(1)
        return self.result()


@faulty("cancel.prompt", "playout-ignores-cancel", "A cancel is seen only between iterations.")
class FinishesThePlayout(Cancellable):
    def checkpoint(self):
        pass


@faulty("cancel.answer", "stopped-without-a-move", "A cancelled search returns no move.")
class CancelledGivesNoMove(Cancellable):
    def move(self):
        return None if self.stopping else super().move()


@faulty(
    "cancel.answer",
    "not-one-answer",
    "The exception that aborts a playout escapes from the search.",
)
class CancelEscapes(Cancellable):
    def think(self, iterations):
        for _ in range(iterations):
            self.iterate()


@faulty("cancel.answer", "not-one-answer", "A cancelled background search never answers.")
class SwallowsAnswer(Threaded):
    def work(self, iterations, answer):
        result = self.run(iterations)
        if not self.stopping:
            answer(result)


@faulty("cancel.answer", "not-one-answer", "Both the cancel and the search answer.")
class AnswersTwice(Threaded):
    answer = None

    def start(self, iterations, answer):
        super().start(iterations, answer)
        self.answer = answer

    def cancel(self):
        super().cancel()
        answer, self.answer = self.answer, None
        if answer and self.completed() < self.budget:
            answer(self.result())

    def think(self, iterations):
        self.budget = iterations
        super().think(iterations)


@faulty(
    "cancel.quiescent",
    "threads-wait-for-each-other",
    "Cancel waits for the thread while it holds the lock that the thread needs to answer.",
    hangs=True,
)
class Deadlocks(Threaded):
    def __init__(self, game, state, seed):
        self.control = threading.Lock()
        super().__init__(game, state, seed)

    def work(self, iterations, answer):
        result = self.run(iterations)
        with self.control:
            answer(result)

    def cancel(self):
        with self.control:
            super().cancel()


@faulty(
    "cancel.quiescent",
    "cancel-does-not-wait",
    "Cancel sets the flag and does not wait for the thread.",
)
class DoesNotWait(Threaded):
    def wait(self):
        pass


@faulty(
    "cancel.quiescent",
    "cancel-does-not-wait",
    "Cancel only ignores the late result; the task goes on writing.",
)
class IgnoresLateResult(Threaded):
    def start(self, iterations, answer):
        def answer_once(result):
            if pending:
                pending.pop()(result)

        pending = [answer]
        super().start(iterations, answer_once)
        self.answer_once = answer_once

    def cancel(self):
        if self.thread and self.thread.is_alive():
            self.answer_once(self.result())


@faulty(
    "budget.deadline",
    "clock-read-too-seldom",
    "The clock is read only after every eighth iteration.",
)
class ReadsClockRarely(Timed):
    def search_for(self, seconds, clock):
        self.begin()
        deadline = clock() + seconds
        self.think(1)
        while clock() < deadline:
            self.think(8)
        return self.result()


@faulty(
    "budget.deadline",
    "stopped-without-a-move",
    "A limit of zero runs nothing, and the final choice then crashes.",
)
class CrashesWithoutTime(Timed):
    def search_for(self, seconds, clock):
        self.begin()
        deadline = clock() + seconds
        while clock() < deadline:
            self.think(1)
        return self.best(self.root.children).action


@faulty(
    "budget.deadline",
    "clock-read-too-seldom",
    "The time is looked at before an iteration and obeyed after it.",
)
class OneIterationLate(Timed):
    def search_for(self, seconds, clock):
        self.begin()
        deadline, late = clock() + seconds, False
        while not late:
            late = clock() >= deadline
            self.think(1)
        return self.result()


@faulty(
    "budget.deadline",
    "deadline-leaves-a-trace",
    "A playout that the time limit cuts short is backed up as a draw.",
)
class TimeoutIsDraw(Timed):
    expired = None

    def search_for(self, seconds, clock):
        deadline = clock() + seconds
        self.expired = lambda: clock() >= deadline
        try:
            return super().search_for(seconds, clock)
        finally:
            self.expired = None

    def simulate(self, leaf):
        outcome = super().simulate(leaf)
        return 0 if self.expired and self.expired() else outcome
