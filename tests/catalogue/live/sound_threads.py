"""Sound ways to share the real game and the search between threads."""

import queue
import threading
import time
import weakref
from concurrent.futures import Future, ThreadPoolExecutor

from catalogue.bases.live import Background, Optimistic, Reusing, Threaded, Versioned
from catalogue.labels import sound


@sound()
class CommitsOptimistically(Background, Optimistic):
    pass


@sound()
class OneLockForAllInstances(Versioned):
    shared = threading.RLock()

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.moving = None

    def position(self):
        with self.shared:
            return self.real, self.version

    def commit(self, action, version):
        with self.shared:
            if landed := self.is_current(version) and self.is_legal(action):
                self.play(action)
            return landed

    def overwrite(self, state):
        with self.shared:
            self.real = state
            self.version += 1


@sound()
class VersionsFromARandomStart(Versioned):
    """Its versions jump, and differ from one instance to the next."""

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.version = id(self) % 1000

    def overwrite(self, state):
        with self.moving:
            self.real, self.version = state, self.version + 7


def serve(requests):
    while (request := requests.get()) is not None:
        call, reply = request
        reply.set_result(call())
        del request, call


@sound()
class CommitsThroughAQueue(Versioned):
    """One thread owns the real game, and the others send it their calls."""

    def __init__(self, game, state, seed):
        self.requests = queue.Queue()
        threading.Thread(target=serve, args=[self.requests], daemon=True).start()
        weakref.finalize(self, self.requests.put, None)
        super().__init__(game, state, seed)

    def ask(self, call):
        self.requests.put((call, reply := Future()))
        return reply.result()

    def position(self):
        return self.ask(lambda: (self.real, self.version))

    def commit(self, action, version):
        def on_the_owner():
            if landed := self.is_current(version) and self.is_legal(action):
                self.change(self.game.apply(self.real, action))
            return landed

        return self.ask(on_the_owner)

    def overwrite(self, state):
        self.ask(lambda: self.change(state))

    def change(self, state):
        self.real = state
        self.version += 1


@sound()
class SearchesInAPool(Reusing):
    """The search is a job in an executor, whose thread outlives it."""

    job = pool = None

    def start(self, iterations, answer):
        self.begin()
        self.pool = self.pool or ThreadPoolExecutor(1)
        self.job = self.pool.submit(lambda: answer(self.run(iterations)))

    def cancel(self):
        self.stopping = True
        if self.job:
            self.job.result()


@sound()
class PollsForTheEnd(Threaded):
    def wait(self):
        while self.thread and self.thread.is_alive():
            time.sleep(0.0002)
