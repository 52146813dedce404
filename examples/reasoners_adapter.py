"""llm-reasoners' MCTS, with the suite's game in place of a model and of its rewards."""

import random
import sys
from importlib.util import find_spec
from unittest.mock import MagicMock

from mctscheck import Result, adapter, export_tree

# The package imports these for its language models. The search uses neither, and both are large.
ABSENT = [name for name in ("torch", "transformers") if not find_spec(name)]
sys.modules.update(dict.fromkeys(ABSENT, MagicMock()))

from reasoners import Reasoner, SearchConfig, WorldModel  # noqa: E402
from reasoners.algorithm import MCTS  # noqa: E402

for name in ABSENT:
    del sys.modules[name]

REPLIES = 3


class World(WorldModel):
    def __init__(self, game, start):
        super().__init__()
        self.game, self.start = game, start

    def init_state(self):
        return self.start

    def step(self, state, action):
        return self.game.apply(state, action), {}

    def is_terminal(self, state):
        return not self.game.actions(state)


class Model(SearchConfig):
    def __init__(self, game, seed):
        super().__init__()
        self.game, self.rng = game, random.Random(seed)

    def get_actions(self, state):
        return self.rng.choices(self.game.actions(state), k=REPLIES)

    def fast_reward(self, state, action):
        return self.reward(state, action)

    def reward(self, state, action):
        after = self.game.apply(state, action)
        payoff = 0 if self.game.actions(after) else self.game.payoff(after)
        return self.game.reward(state, action) + payoff, {}


def searching(**options):
    @adapter(supports={"sampled", "single_agent", "rewards"}, players=1, max_iterations=50)
    def search(game, state, iterations, seed):
        algorithm = MCTS(n_iters=iterations, **options)
        found = Reasoner(World(game, state), Model(game, seed), algorithm)(None)
        tree = export_tree(
            found.tree_state,
            lambda node: (node.action, len(node.cum_rewards), sum(node.cum_rewards)),
            lambda node: node.children or (),
        )
        line = found.trace[1]
        return Result(line[0], tree, line=line, value=found.cum_reward)

    return search


max_reward = searching()
follow_max = searching(output_strategy="follow_max")
