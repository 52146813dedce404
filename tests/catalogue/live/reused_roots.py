"""What is done to a root before a search, when it may have been kept from the last one."""

from catalogue.bases.live import Reusing
from catalogue.bases.puct import PriorNode
from catalogue.feature.sound_puct import GuidedFamily
from catalogue.function.puct_family import Batched, ParentFirst, RootNoise
from catalogue.labels import faulty, sound


@sound()
class PuctReuse(GuidedFamily):
    """Totals belong to each node's mover, so nothing flips."""

    live = True

    def set_up(self):
        if not self.root.visits:
            super().set_up()

    def tree(self):
        return self.export()

    def advance(self, action, state):
        kept = next((child for child in self.root.children if child.action == action), None)
        if kept is None or self.game.apply(self.state, action) != state:
            kept = PriorNode(None, 1.0, -self.game.player(state))
        self.root, self.state = kept, state


@sound()
class BatchesWithReuse(Batched, ParentFirst, PuctReuse):
    pass


@sound()
class NoiseOncePerRoot(RootNoise, PuctReuse):
    noised = None

    def add_noise(self, node):
        if node is not self.noised:
            super().add_noise(node)
        self.noised = node


@sound()
class NoiseAtEachSearch(RootNoise, PuctReuse):
    """Each search draws new noise, and puts the priors back when it ends."""

    def add_noise(self, node):
        self.clean = {child: child.prior for child in node.children}
        super().add_noise(node)

    def think(self, iterations):
        super().think(iterations)
        for child, prior in self.clean.items():
            child.prior = prior


@faulty(
    "noise.root",
    "noise-on-new-roots-only",
    "Noise comes with a root's expansion, so a reused root gets none.",
)
class NoNoiseOnReusedRoot(RootNoise, PuctReuse):
    def set_up(self):
        if not self.root.visits:
            super().set_up()


@faulty("reroot.count", "root-sampled-again", "Each search adds the root's own estimate again.")
class RootEstimatedAgain(PuctReuse):
    def set_up(self):
        if self.root.children:
            self.back_up([self.root], self.game.evaluate(self.state).value)
        super().set_up()


@faulty(
    "reroot.count", "root-sampled-again", "Each search starts with one more playout from the root."
)
class RootSampledAgain(Reusing):
    def begin(self):
        self.back_up([self.root], self.simulate(self.root))
        super().begin()
