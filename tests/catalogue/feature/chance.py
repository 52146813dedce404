"""Games in which chance moves."""

from catalogue.bases.chance import ChanceUct, Dice
from catalogue.bases.engine import Engine, MoveOnly
from catalogue.bases.live import Reuse
from catalogue.bases.uct import Uct
from catalogue.labels import faulty, sound
from mctscheck_spec.game import CHANCE


@sound()
class DrawsEachVisit(ChanceUct):
    pass


@sound(supports={"chance", "graded", "extra_turns", "single_agent"})
class EveryOpenGame(ChanceUct):
    pass


@sound()
class DrawsEachVisitMoveOnly(MoveOnly, ChanceUct):
    pass


@sound()
class FollowsTheRealOutcome(Reuse, ChanceUct):
    live = True

    def tree(self):
        return self.export()


@faulty("chance.weights", "chance-frozen", "The first outcome of a chance node is frozen.")
class FreezesOutcome(ChanceUct):
    def draw(self, node):
        return node.children[0].action if node.children else super().draw(node)


@faulty("chance.weights", "chance-even", "All outcomes are taken to be equally likely.")
class EvenOdds(ChanceUct):
    def roll(self, state, actions):
        return self.rng.choice(actions)


@faulty(
    "chance.weights",
    "chance-uniform-in-playouts",
    "The tree respects the probabilities, and playouts do not.",
)
class EvenOddsInPlayouts(ChanceUct):
    pick = Engine.pick


@faulty("chance.weights", "chance-not-drawn", "Probabilities are passed as cumulative weights.")
class WeightsAsCumulative(ChanceUct):
    def roll(self, state, actions):
        point = self.rng.random()
        return next((a for a in actions if point < self.game.chance(state, a)), actions[-1])


@faulty(
    "chance.expectation", "chance-frozen", "The likeliest outcome always happens; no tree is shown."
)
class LikeliestOutcome(MoveOnly, ChanceUct):
    def roll(self, state, actions):
        return max(actions, key=lambda action: self.game.chance(state, action))


@faulty(
    "chance.expectation",
    "chance-as-player",
    "Chance is searched as an opponent.",
    supports={"chance"},
)
class ChanceOpposes(Dice, Uct):
    pass


@faulty(
    "chance.expectation", "chance-as-player", "Chance is searched as a friend.", supports={"chance"}
)
class ChanceHelps(Dice, Uct):
    def sign(self, node):
        return 1 if node.player == CHANCE else super().sign(node)
