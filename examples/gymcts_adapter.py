"""gymcts at its default settings, on the suite's games as Gymnasium environments."""

import random

from gymcts.gymcts_agent import GymctsAgent
from gymcts.gymcts_deepcopy_wrapper import DeepCopyMCTSGymEnvWrapper

from mctscheck import Result, adapter, export_tree


@adapter(players=1, supports={"single_agent", "graded", "rewards", "chance"})
def search(game, state, iterations, seed):
    if not game.actions(state):
        return None
    random.seed(seed)
    env = DeepCopyMCTSGymEnvWrapper(game.env(state, seed), action_mask_fn=legal)
    env.reset()
    agent = GymctsAgent(env)
    action = agent.vanilla_mcts_search(num_simulations=iterations)
    return Result(action, export_tree(agent.search_root_node, statistics, children))


def legal(env):
    return env.unwrapped.action_masks()


def statistics(node):
    return node.action, node.visit_count, node.mean_value * node.visit_count


def children(node):
    return (node.children or {}).values()
