"""Sound live engines."""

from catalogue.bases.eager import Eager
from catalogue.bases.engine import MoveOnly
from catalogue.bases.live import (
    Background,
    Cancel,
    Cancellable,
    Deadline,
    Live,
    Reuse,
    Reusing,
    Timed,
    Versioned,
    Versions,
)
from catalogue.bases.negamax import Negamax
from catalogue.bases.uct import Uct
from catalogue.function.sound_growth import StopsWhenAhead
from catalogue.labels import sound


@sound()
class MoversViewReuse(Negamax):
    """Reuse alone. Wins belong to each node's mover, so nothing flips."""

    live = True

    def tree(self):
        return self.export()

    def advance(self, action, state):
        for child in self.root.children:
            if child.action == action and child.state == state:
                self.root, child.parent = child, None
                return
        self.plant(state)


@sound()
class FlipsInAdvance(Cancellable):
    pass


@sound()
class FlipsLazily(Reusing):
    """Across a move and its reply nothing is flipped at all."""

    def reroot(self, child):
        self.root = child

    def begin(self):
        self.take_view()
        super().begin()


@sound()
class FixedPlayersView(Timed):
    """Totals are for player +1 throughout."""

    def plant(self, state):
        super().plant(state)
        self.me = 1

    def take_view(self):
        pass


@sound()
class AllAtOnceWithCancel(Eager):
    """Its searches leave children at N=0, cancelled or not."""

    live = True

    def tree(self):
        return self.export()

    def cancel(self):
        self.stopping = True

    def search(self, iterations):
        self.stopping = False
        return super().search(iterations)

    def iterate(self):
        # The cancel is seen only here, since a descent may already have added children.
        if not self.stopping:
            super().iterate()

    def advance(self, action, state):
        for child in self.root.children:
            if child.action == action and self.game.apply(self.state, action) == state:
                self.root, self.state = child, state
                return
        self.plant(state)


@sound()
class UndoesOnCancel(Cancellable):
    """Attaches a child before its playout, and takes it back on a cancel."""

    def expand(self, node):
        return self.add_child(node, node.untried[0])

    def iterate(self):
        path = self.descend()
        try:
            self.back_up(path, self.simulate(path[-1]))
        finally:
            if len(path) > 1 and not path[-1].visits:
                path[-2].untried.insert(0, path[-2].children.pop().action)


@sound()
class Everything(Background, Versions, Deadline, Reusing):
    pass


@sound()
class VersionsInForeground(Versioned):
    pass


@sound()
class VersionsWithoutReuse(Versions, Cancel, Live):
    pass


@sound()
class ReusesWithoutShowing(Reuse, MoveOnly, Uct):
    live = True


@sound()
class ReusesAndStopsWhenAhead(StopsWhenAhead.engine, Cancellable):
    pass
