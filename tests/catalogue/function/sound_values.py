"""Sound ways to keep W: its view, its scale and its number type."""

import struct

from catalogue.bases.uct import Uct
from catalogue.labels import sound


class OtherView(Uct):
    """Each node keeps its total for `viewer(node)`."""

    def update(self, node, outcome):
        super().update(node, outcome * self.me * self.viewer(node))

    def value(self, node, child):
        return node.player * self.viewer(child) * self.mean(child)


@sound()
class FirstPlayersView(OtherView):
    def viewer(self, node):
        return 1


@sound()
class MoversView(OtherView):
    def viewer(self, node):
        return -node.player


@sound()
class NextPlayersView(OtherView):
    def viewer(self, node):
        return node.player


@sound()
class UnitScale(Uct):
    c = Uct.c / 2

    def update(self, node, outcome):
        super().update(node, (outcome + 1) / 2)


@sound()
class FirstPlayersUnitScale(FirstPlayersView.engine, UnitScale.engine):
    pass


@sound()
class NextPlayersUnitScale(NextPlayersView.engine, UnitScale.engine):
    pass


@sound()
class RunningMeans(Uct):
    def new_node(self, *description):
        node = super().new_node(*description)
        node.mean = 0.0
        return node

    def update(self, node, outcome):
        node.visits += 1
        node.mean += (outcome - node.mean) / node.visits

    def mean(self, node):
        return node.mean

    def stats(self, node):
        return node.action, node.visits, node.mean * node.visits


@sound()
class Float32Means(RunningMeans.engine):
    def update(self, node, outcome):
        super().update(node, outcome)
        (node.mean,) = struct.unpack("f", struct.pack("f", node.mean))


@sound()
class FloatCounts(Uct):
    def new_node(self, *description):
        node = super().new_node(*description)
        node.visits = 0.0
        return node


@sound()
class RootTotalUnused(Uct):
    def back_up(self, path, outcome):
        self.root.visits += 1
        super().back_up(path[1:], outcome)


@sound()
class AveragedPlayouts(Uct):
    def simulate(self, leaf):
        once = super().simulate
        return sum(once(leaf) for _ in range(3)) / 3
