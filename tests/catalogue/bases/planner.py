"""Searches for games that pay along the way: by playouts, as MuZero does, and on an environment."""

from copy import deepcopy
from math import inf, log, sqrt

from catalogue.bases.uct import TreeNode, Uct
from mctscheck import Node


class Planner(Uct):
    """UCT for one agent or two. W counts from the move into its node, for the root player."""

    discount = 0.9
    horizon = inf

    @classmethod
    def declarations(cls):
        return {"c": cls.c, "discount": cls.discount, "supports": {"rewards", "graded"}}

    def new_node(self, state, action=None, depth=0):
        node = super().new_node(state, action, depth)
        node.paid = 0.0
        node.untried = node.untried if depth < self.horizon else []
        return node

    def new_child(self, node, action):
        after, paid = self.step(node.state, action)
        child = self.new_node(after, action, node.depth + 1)
        child.paid = paid
        return child

    def step(self, state, action):
        """The next state, and what the move pays. The last one pays the payoff too."""
        after = self.game.apply(state, action)
        payoff = 0 if self.game.actions(after) else self.game.payoff(after)
        return after, self.earned(state, action) + self.me * payoff

    def earned(self, state, action):
        return self.me * self.game.reward(state, action)

    def simulate(self, leaf):
        return self.add_up(self.rewards_after(leaf))

    def rewards_after(self, leaf):
        state, rewards = leaf.state, []
        while leaf.depth + len(rewards) < self.horizon and (actions := self.game.actions(state)):
            state, paid = self.step(state, self.pick(state, actions))
            rewards.append(paid)
        return rewards

    def add_up(self, rewards):
        return sum(reward * self.discount**move for move, reward in enumerate(rewards))

    def back_up(self, path, outcome):
        for node in reversed(path):
            outcome = self.through(node, outcome)
            self.update(node, outcome)

    def through(self, node, later):
        return node.paid + self.discount * later


class Alone:
    @classmethod
    def declarations(cls):
        declared = super().declarations()
        return declared | {"supports": declared["supports"] | {"single_agent"}, "players": 1}


class FirstMovesOnly:
    def export(self):
        return Node(*self.stats(self.root), [Node(*self.stats(c)) for c in self.root.children])


class MuZero(Planner):
    """PUCT on an evaluator, with values scaled by their range.

    W leaves out the reward that leads into its node, and is for the player to move there.
    """

    discount = 0.997

    @classmethod
    def declarations(cls):
        supports = {"rewards", "graded", "evaluator", "any_scale"}
        return {"discount": cls.discount, "supports": supports}

    def plant(self, state):
        self.least, self.greatest = inf, -inf
        super().plant(state)
        self.me = 1
        self.root.chooser = self.root.player
        self.simulate(self.root)

    def passes_through(self, node):
        return node.children

    def may_expand(self, node):
        return False

    def simulate(self, leaf):
        if not leaf.untried:
            return 0.0
        value, priors = self.estimate(leaf.state)
        weight = sum(priors.get(action, 0) for action in leaf.untried)
        for action in (actions := list(leaf.untried)):
            child = self.add_child(leaf, action)
            child.chooser = leaf.player
            child.prior = priors.get(action, 0) / weight if weight else 1 / len(actions)
        return value

    def estimate(self, state):
        return self.game.evaluate(state)

    def back_up(self, path, outcome):
        for node in reversed(path):
            self.update(node, node.player * outcome)
            self.track(self.worth(node))
            outcome = self.through(node, outcome)

    def track(self, value):
        self.least, self.greatest = min(self.least, value), max(self.greatest, value)

    def later(self, node):
        """What follows the move into `node`, for whoever made that move."""
        return node.chooser * node.player * self.mean(node)

    def worth(self, node):
        return node.chooser * node.paid + self.discount * self.later(node)

    def scaled(self, value):
        width = self.greatest - self.least
        return (value - self.least) / width if width > 0 else 0.5

    def value(self, node, child):
        return self.visited_value(child) if child.visits else 0

    def visited_value(self, child):
        return self.scaled(self.worth(child))

    def bonus(self, node, child):
        c = 1.25 + log((node.visits + 19653) / 19652)
        return c * child.prior * sqrt(max(node.visits, 1)) / (1 + child.visits)


class OpenLoop(Uct):
    """It steps a fresh copy of an environment in each iteration. W holds whole episodes."""

    @classmethod
    def declarations(cls):
        supports = {"rewards", "graded", "chance", "single_agent"}
        return {"c": cls.c, "players": 1, "supports": supports}

    def plant(self, state):
        self.env = self.game.env(state, self.seed)
        self.me, self.root = 1, TreeNode(state, 1, self.env.legal_actions(), None, 0)

    def copy(self):
        env = deepcopy(self.env)
        env.np_random = self.env.np_random
        return env

    def step(self, env, action):
        """The reward, and whether the episode is over."""
        _, reward, terminated, truncated, _ = env.step(action)
        return reward, terminated or truncated

    def iterate(self):
        env, path, total = self.copy(), [self.root], 0.0
        over = not env.legal_actions()
        while not over:
            node = path[-1]
            if node.untried and (node.visits or node is self.root):
                path.append(self.attach(node, TreeNode(None, 1, None, node.untried[0], 0)))
            elif node.visits and node.children:
                path.append(self.choose(node))
            in_tree = path[-1] is not node
            action = path[-1].action if in_tree else self.rng.choice(env.legal_actions())
            reward, over = self.step(env, action)
            total += reward
            if in_tree and not path[-1].children:
                path[-1].untried = env.legal_actions()
        self.back_up(path, total)
