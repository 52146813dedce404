"""A live UCT in the root player's view, and one mixin for each optional group of methods."""

import threading

from catalogue.bases.engine import subtree
from catalogue.bases.uct import Uct
from mctscheck import Result


class Cancelled(Exception):
    pass


class Live(Uct):
    """Keeps its tree. A new node joins it only with its outcome, so a playout can be dropped."""

    live = True
    stopping = False

    def tree(self):
        return self.export()

    def search(self, iterations):
        self.begin()
        return self.run(iterations)

    def begin(self):
        self.stopping = False
        self.before = self.root.visits

    def run(self, iterations):
        self.think(iterations)
        return self.result()

    def think(self, iterations):
        for _ in range(iterations):
            if self.stopping:
                return
            try:
                self.iterate()
            except Cancelled:
                return

    def iterate(self):
        path = self.descend()
        self.settle(path, self.simulate(path[-1]))

    def expand(self, node):
        return self.new_child(node, node.untried[0])

    def pick(self, state, actions):
        self.checkpoint()
        return super().pick(state, actions)

    def checkpoint(self):
        if self.stopping:
            raise Cancelled

    def settle(self, path, outcome):
        if len(path) > 1 and path[-1] not in path[-2].children:
            self.attach(path[-2], path[-1])
        self.back_up(path, outcome)

    def result(self):
        return Result(self.move(), self.export(), self.completed())

    def completed(self):
        return self.root.visits - self.before


class Reuse:
    def advance(self, action, state):
        child = self.matching(action, state)
        if child is None:
            self.plant(state)
        else:
            self.reroot(child)

    def matching(self, action, state):
        children = self.root.children
        return next((c for c in children if c.action == action and c.state == state), None)

    def reroot(self, child):
        self.root = child
        self.take_view()

    def take_view(self):
        # Chance has no view, so the tree keeps its own until a player moves again.
        if self.root.player == -self.me:
            self.flip()

    def flip(self):
        self.me = -self.me
        for node in subtree(self.root):
            node.total = -node.total


class Cancel:
    def cancel(self):
        self.stopping = True


class Deadline:
    def search_for(self, seconds, clock):
        self.begin()
        deadline = clock() + seconds
        self.think(1)
        while clock() < deadline and not self.stopping:
            self.think(1)
        return self.result()


class Background:
    def __init__(self, game, state, seed):
        self.thread = None
        self.searching = threading.RLock()
        super().__init__(game, state, seed)

    def run(self, iterations):
        with self.searching:
            return super().run(iterations)

    def start(self, iterations, answer):
        self.cancel()
        self.begin()
        self.thread = threading.Thread(target=self.work, args=(iterations, answer), daemon=True)
        self.thread.start()

    def work(self, iterations, answer):
        answer(self.run(iterations))

    def cancel(self):
        self.stopping = True
        self.wait()

    def wait(self):
        if self.thread not in (None, threading.current_thread()):
            self.thread.join()
        with self.searching:  # a search in the foreground has no thread to join
            pass


class Versions:
    def __init__(self, game, state, seed):
        self.real, self.version = state, 0
        self.moving = threading.RLock()
        super().__init__(game, state, seed)

    def position(self):
        with self.moving:
            return self.real, self.version

    def commit(self, action, version):
        with self.moving:
            if not (self.is_current(version) and self.is_legal(action)):
                return False
            self.play(action)
            return True

    def is_current(self, version):
        return version == self.version

    def is_legal(self, action):
        return action in self.game.actions(self.real)

    def play(self, action):
        self.overwrite(self.game.apply(self.real, action))

    def overwrite(self, state):
        with self.moving:
            self.real = state
            self.version += 1

    def begin(self):
        state, self.searched_version = self.position()
        self.catch_up(state)
        super().begin()

    def catch_up(self, state):
        if state != self.root.state:
            self.plant(state)

    def result(self):
        result = super().result()
        result.version = self.searched_version
        return result


class Reusing(Reuse, Live):
    pass


class Cancellable(Cancel, Reusing):
    pass


class Timed(Deadline, Cancellable):
    pass


class Threaded(Background, Reusing):
    pass


class Versioned(Versions, Reusing):
    pass


class Optimistic(Versioned):
    """Works out its move outside the lock, and compares the version again inside it."""

    def commit(self, action, version):
        state, current = self.position()
        if version != current or action not in self.game.actions(state):
            return False
        return self.swap(state, version, self.game.apply(state, action))

    def swap(self, state, version, after):
        with self.moving:
            if version != self.version:
                return False
            self.overwrite(after)
            return True
