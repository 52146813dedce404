"""Races between a cancel and a search, in windows that hold no game call."""

import threading

from catalogue.bases.live import Cancellable, Threaded
from catalogue.labels import faulty


@faulty(
    "cancel.atomic",
    "cancel-leaves-a-trace",
    "The flag is read again between attaching the leaf and backing it up.",
)
class LooksBetweenAttachAndBackup(Cancellable):
    def settle(self, path, outcome):
        self.checkpoint()
        super().settle(path, outcome)

    def back_up(self, path, outcome):
        self.checkpoint()
        super().back_up(path, outcome)


@faulty(
    "cancel.quiescent",
    "cancel-misses-the-search",
    "The thread itself says that it runs, so an early cancel sees none.",
)
class SaysLateThatItRuns(Threaded):
    running = False

    def work(self, iterations, answer):
        self.running = True
        super().work(iterations, answer)
        self.running = False

    def cancel(self):
        if self.running:
            super().cancel()


@faulty(
    "cancel.quiescent",
    "cancel-misses-the-search",
    "The search says that it is idle just before each backup.",
)
class IdleBeforeTheBackup(Threaded):
    idle = False

    def settle(self, path, outcome):
        self.idle = True
        super().settle(path, outcome)
        self.idle = False

    def wait(self):
        if not self.idle:
            super().wait()


@faulty(
    "cancel.quiescent",
    "cancel-misses-the-search",
    "The search forgets its thread between cancel's test and its join.",
)
class ForgetsItsThread(Threaded):
    def work(self, iterations, answer):
        result = self.run(iterations)
        self.thread = None
        answer(result)

    def wait(self):
        if self.thread is not None:
            self.thread.join()


@faulty(
    "cancel.quiescent",
    "threads-wait-for-each-other",
    "The search can end between cancel's test and its wait.",
    hangs=True,
)
class LosesItsWakeUp(Threaded):
    running = False

    def start(self, iterations, answer):
        self.ended, self.running = threading.Condition(), False
        super().start(iterations, answer)

    def begin(self):
        super().begin()
        self.running = hasattr(self, "ended")

    def work(self, iterations, answer):
        result = self.run(iterations)
        with self.ended:
            self.running = False
            self.ended.notify_all()
        answer(result)

    def search(self, iterations):
        result = super().search(iterations)
        self.running = False
        return result

    def cancel(self):
        if self.running:
            with self.ended:
                self.stopping = True
                self.ended.wait()


@faulty(
    "cancel.answer",
    "not-one-answer",
    "Search and cancel each see that no answer was given, and give one.",
)
class BothFindNoAnswer(Threaded):
    answer = None

    def start(self, iterations, answer):
        self.cancel()
        self.begin()
        self.answer = answer
        self.thread = threading.Thread(target=self.work, args=(iterations, answer), daemon=True)
        self.thread.start()

    def work(self, iterations, answer):
        self.run(iterations)
        self.deliver()

    def wait(self):
        with self.searching:
            self.deliver()
        super().wait()

    def deliver(self):
        if answer := self.answer:
            self.answer = None
            answer(self.last)

    def result(self):
        self.last = super().result()
        return self.last

    def begin(self):
        super().begin()
        self.result()


@faulty(
    "cancel.answer",
    "not-one-answer",
    "A cancel that comes before the thread has begun leaves no answer.",
)
class NeverBeginsNorAnswers(Threaded):
    def work(self, iterations, answer):
        if not self.stopping:
            super().work(iterations, answer)


@faulty(
    "cancel.prompt",
    "early-cancel-lost",
    "The thread clears the flag as it begins, and so erases an early cancel.",
)
class ErasesAnEarlyCancel(Threaded):
    def work(self, iterations, answer):
        self.stopping = False
        super().work(iterations, answer)
