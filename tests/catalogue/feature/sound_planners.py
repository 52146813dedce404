"""Sound planners, which differ in what W holds, in their discount and in how far they look."""

from math import inf

from catalogue.bases.engine import MoveOnly, subtree
from catalogue.bases.live import Reuse
from catalogue.bases.planner import Alone, FirstMovesOnly, MuZero, OpenLoop, Planner
from catalogue.labels import sound
from mctscheck import export_tree


@sound()
class TwoPlayerPlanner(Planner):
    pass


@sound()
class LonePlanner(Alone, Planner):
    pass


@sound(discount=None)
class KeepsItsDiscountToItself(Alone, Planner):
    discount = 0.6


@sound(discount=None)
class PlansWithoutDiscount(Planner):
    discount = 1


@sound(discount=None)
class PlannerShowsItsMoveOnly(MoveOnly, Alone, Planner):
    discount = 0.95


@sound()
class SteepDiscount(Planner):
    discount = 0.5


@sound()
class KeepsStateValues(Planner):
    """W leaves out the reward that leads into its node, and the payoff counts one step later."""

    def step(self, state, action):
        return self.game.apply(state, action), self.earned(state, action)

    def rewards_after(self, leaf):
        state, rewards = leaf.state, []
        while actions := self.game.actions(state):
            state, paid = self.step(state, self.pick(state, actions))
            rewards.append(paid)
        return [*rewards, self.reward(state)]

    def back_up(self, path, outcome):
        for node in reversed(path):
            self.update(node, outcome)
            outcome = self.through(node, outcome)

    def value(self, node, child):
        return self.sign(node) * self.through(child, self.mean(child))


@sound(discount=None, horizon=6)
class KeepsWholeLines(Alone, Planner):
    discount, horizon = 0.8, 6

    def back_up(self, path, outcome):
        for node in reversed(path[1:]):
            outcome = self.through(node, outcome)
        for node in path:
            self.update(node, outcome)


@sound(horizon=10)
class CapsEachPlayout(Alone, Planner):
    """Its horizon counts from the leaf."""

    def rewards_after(self, leaf):
        self.horizon = leaf.depth + 10
        rewards, self.horizon = super().rewards_after(leaf), inf
        return rewards


@sound(c=None, supports={"rewards", "graded", "single_agent", "any_scale"})
class ScalesByItsReturns(Alone, Planner):
    c = 0.7

    def plant(self, state):
        self.least, self.greatest = inf, -inf
        super().plant(state)

    def update(self, node, outcome):
        if node is not self.root:
            self.least, self.greatest = min(self.least, outcome), max(self.greatest, outcome)
        super().update(node, outcome)

    def value(self, node, child):
        return (self.mean(child) - self.least) / (self.greatest - self.least or 1)


@sound()
class TwoPlayerMuZero(MuZero):
    pass


@sound(discount=None)
class LoneMuZero(Alone, MuZero):
    pass


@sound(discount=None)
class ShowsItsFirstMoves(FirstMovesOnly, Alone, MuZero):
    pass


@sound()
class EndsAbsorb(MuZero):
    """A finished game has the payoff as its value, and two moves that lead back to it."""

    def legal(self, state):
        return super().legal(state) or [0, 1]

    def step(self, state, action):
        if not self.game.actions(state):
            return state, 0
        return self.game.apply(state, action), self.earned(state, action)

    def estimate(self, state):
        return super().estimate(state) if self.game.actions(state) else (self.reward(state), {})

    def move(self):
        return super().move() if self.game.actions(self.root.state) else None

    def export(self):
        return export_tree(
            self.root, self.stats, lambda n: n.children if self.game.actions(n.state) else []
        )


@sound()
class StepsAnEnvironment(OpenLoop):
    pass


@sound()
class ReusesItsPlan(Reuse, KeepsStateValues.engine):
    live = True

    def flip(self):
        super().flip()
        for node in subtree(self.root):
            node.paid = -node.paid

    def tree(self):
        return self.export()


@sound(horizon=0)
class PlansWithoutPlayouts(Alone, Planner):
    def simulate(self, leaf):
        return 0.0
