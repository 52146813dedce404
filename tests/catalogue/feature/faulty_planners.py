"""Planners with one mistake each. tests/suite/test_planners.py holds the cause that each gets."""

import pickle
from copy import deepcopy

from catalogue.bases.engine import MoveOnly
from catalogue.bases.live import Reuse
from catalogue.bases.planner import Alone, MuZero, OpenLoop, Planner
from catalogue.feature.sound_planners import ReusesItsPlan
from catalogue.labels import faulty


class Lone(Alone, Planner):
    pass


@faulty(
    "reward.backup", "tree-rewards-dropped", "The backup adds no reward of the tree's own moves."
)
class TreePaysNothing(Lone):
    def earned(self, state, action):
        return 0 if self.in_tree else super().earned(state, action)

    def descend(self):
        self.in_tree = True
        path, self.in_tree = super().descend(), False
        return path


@faulty("reward.backup", "last-reward-dropped", "A playout drops what its last move pays.")
class DropsLastReward(Lone):
    def add_up(self, rewards):
        return super().add_up(rewards[:-1])


@faulty(
    "reward.backup",
    "playout-keeps-last-reward-only",
    "A playout overwrites its total with each reward.",
)
class OverwritesRewards(Lone):
    def add_up(self, rewards):
        return super().add_up([0] * (len(rewards) - 1) + rewards[-1:])


@faulty(
    "reward.backup", "playout-not-discounted", "A playout adds its rewards without the discount."
)
class PlayoutUndiscounted(Lone):
    def add_up(self, rewards):
        return sum(rewards)


@faulty(
    "reward.backup",
    "playout-discounted-backwards",
    "A playout discounts its total as it goes forwards.",
)
class PlayoutDiscountsBackwards(Lone):
    def add_up(self, rewards):
        return super().add_up(rewards[::-1])


@faulty("reward.backup", "tree-not-discounted", "The tree passes returns up without the discount.")
class TreeUndiscounted(Lone):
    def through(self, node, later):
        return node.paid + later


@faulty("reward.backup", "discount-covers-reward", "The discount covers the move's own reward.")
class DiscountsItsOwnReward(Lone):
    def through(self, node, later):
        return self.discount * (node.paid + later)


@faulty(
    "reward.backup", "leaf-reward-counted-twice", "A playout starts with the leaf's own reward."
)
class CountsLeafRewardTwice(Lone):
    def rewards_after(self, leaf):
        return [leaf.paid, *super().rewards_after(leaf)]


@faulty("reward.backup", "reward-in-wrong-view", "Each reward is taken to be for whoever moves.")
class RewardsForTheMover(Planner):
    def earned(self, state, action):
        return super().earned(state, action) * self.game.player(state)


@faulty("reward.backup", "backup-from-the-root-down", "MuZero's backup runs from the root down.")
class MuZeroFromRootDown(Alone, MuZero):
    def back_up(self, path, outcome):
        for node in path:
            self.update(node, outcome)
            self.track(self.worth(node))
            outcome = self.through(node, outcome)


@faulty(
    "reward.backup",
    "rewards-go-to-the-leaf-player",
    "MuZero adds both players' rewards with one sign.",
)
class MuZeroOneSign(MuZero):
    def back_up(self, path, outcome):
        for node in reversed(path):
            self.update(node, node.player * outcome)
            self.track(self.worth(node))
            outcome = node.paid * node.chooser * path[-1].player + self.discount * outcome


@faulty(
    "reward.sum", "last-reward-dropped", "A playout drops its last reward, and no tree is shown."
)
class HidesDroppedLastReward(MoveOnly, Lone):
    def add_up(self, rewards):
        return super().add_up(rewards[:-1])

    def new_child(self, node, action):
        child = super().new_child(node, action)
        if not child.untried:
            child.paid -= self.earned(node.state, action)
        return child


@faulty(
    "reward.owner",
    "reward-in-wrong-view",
    "Each reward goes to whoever moves, and no tree is shown.",
)
class HidesRewardsForTheMover(MoveOnly, RewardsForTheMover.engine):
    pass


@faulty(
    "reward.now-or-later", "wait-misjudged", "It declares a discount, uses none, and shows no tree."
)
class HidesThatItNeverDiscounts(MoveOnly, Lone):
    def plant(self, state):
        self.discount = 1
        super().plant(state)


@faulty(
    "plan.discount", "another-discount", "It uses another discount than it declares.", discount=0.99
)
class DiscountsMoreThanDeclared(Lone):
    pass


@faulty(
    "plan.horizon",
    "playout-stops-at-a-horizon",
    "It stops one move short of its horizon.",
    horizon=6,
)
class StopsShortOfItsHorizon(Lone):
    horizon = 5


@faulty("plan.horizon", "horizon-ignored", "Its playouts ignore the horizon.", horizon=6)
class IgnoresItsHorizon(Lone):
    pass


@faulty(
    "scale.alike",
    "not-normalised",
    "It claims any scale, and does not normalise.",
    supports={"rewards", "graded", "single_agent", "any_scale"},
)
class NeverNormalises(Lone):
    pass


@faulty("scale.range", "range-without-reward", "The range is tracked without the step's reward.")
class RangeLacksReward(Alone, MuZero):
    def worth(self, node):
        self.latest = self.later(node)
        return super().worth(node)

    def track(self, value):
        super().track(self.latest)


@faulty("scale.range", "reward-outside-the-range", "A raw reward is added to a normalised value.")
class AddsRawReward(RangeLacksReward.engine):
    def visited_value(self, child):
        return child.paid + self.discount * self.scaled(self.later(child))


@faulty("scale.range", "reward-left-out-of-score", "Selection leaves the step's reward out.")
class SelectsWithoutReward(RangeLacksReward.engine):
    def visited_value(self, child):
        return self.scaled(self.later(child))


@faulty(
    "solo.explore",
    "no-exploration",
    "A lone agent has no exploration bonus.",
    selection="other",
    c=None,
)
class LoneAndGreedy(Lone):
    def bonus(self, node, child):
        return 0


@faulty(
    "solo.lookahead", "lone-choice-unseen", "A lone agent expands only the root, and shows no tree."
)
class LoneAndFlat(MoveOnly, Lone):
    def may_expand(self, node):
        return node is self.root and super().may_expand(node)


@faulty(
    "solo.deepens",
    "tree-stops-growing",
    "A lone agent's tree never gets deeper than 2, and is not shown.",
)
class NeverDeeperThanTwo(MoveOnly, Lone):
    def may_expand(self, node):
        return node.depth < 2 and super().may_expand(node)


@faulty("solo.converge", "lone-choice-unseen", "Below the root it tries two moves only.")
class NarrowsBelow(MoveOnly, Lone):
    def new_node(self, state, action=None, depth=0):
        node = super().new_node(state, action, depth)
        node.untried = node.untried[: 2 if depth else None]
        return node

    def pick(self, state, actions):
        return super().pick(state, actions[:2])


@faulty(
    "reroot.view", "view-half-changed", "A move flips the kept totals, but not the kept rewards."
)
class KeepsRewardsInOldView(ReusesItsPlan):
    def flip(self):
        Reuse.flip(self)


@faulty("env.stops", "steps-after-truncation", "It steps on after a truncation.")
class IgnoresTruncation(OpenLoop):
    def step(self, env, action):
        _, reward, terminated, _, _ = env.step(action)
        return reward, terminated


@faulty("env.stops", "steps-after-truncation", "It steps a pickled copy on after a truncation.")
class IgnoresTruncationInAPickle(IgnoresTruncation.engine):
    def copy(self):
        env = pickle.loads(pickle.dumps(self.env))
        env.np_random = self.env.np_random
        return env


@faulty("env.stops", "steps-after-the-end", "It steps once more after the end.")
class StepsPastTheEnd(OpenLoop):
    def step(self, env, action):
        reward, over = super().step(env, action)
        if over and not env.legal_actions():
            env.step(action)
        return reward, over


@faulty(
    "env.copies",
    "copies-replay-one-future",
    "Each copy of the environment has a copy of its generator.",
)
class CopiesTheGenerator(OpenLoop):
    def copy(self):
        return deepcopy(self.env)


@faulty(
    "env.copies", "first-outcome-frozen", "The first outcome of each root move is kept for good."
)
class KeepsFirstOutcome(OpenLoop):
    def plant(self, state):
        self.kept = {}
        super().plant(state)

    def step(self, env, action):
        if env.steps:
            return super().step(env, action)
        if action not in self.kept:
            self.kept[action] = super().step(env, action), vars(env).copy()
        result, fields = self.kept[action]
        vars(env).update(fields)
        return result


@faulty(
    "reward.backup",
    "leaf-reward-at-every-level",
    "It has no playouts, and adds the leaf's reward at each level.",
    horizon=0,
)
class RepeatsTheLeafsReward(Lone):
    def simulate(self, leaf):
        self.last_paid = leaf.paid
        return 0.0

    def through(self, node, later):
        return self.last_paid + self.discount * later
