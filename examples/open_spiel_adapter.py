"""OpenSpiel's bots. Not `graded`: they prefer any proven gain to a better unproven move."""

import pyspiel
from mctscheck import Result, adapter, export_tree
from numpy.random import RandomState
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import MCTSBot, RandomRolloutEvaluator
from open_spiel_game import SpielGame

C = 2.0


def cpp_bot(game, iterations, seed, solve):
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, playouts, C, iterations, 1000, solve, seed ^ 1, verbose=False)


def python_bot(game, iterations, seed, solve):
    rng = RandomState(seed)
    return MCTSBot(game, C, iterations, RandomRolloutEvaluator(1, rng), solve, rng)


def adapt(make_bot, solve):
    @adapter(c=C, supports={"chance", "extra_turns", "single_agent"})
    def search(game, state, iterations, seed):
        game = SpielGame(game, state)
        root = make_bot(game, iterations, seed, solve).mcts_search(game.new_initial_state())
        tree = export_tree(root, stats, lambda node: node.children)
        return Result(root.best_child().action if root.children else None, tree)

    return search


def stats(node):
    return node.action, node.explore_count, node.total_reward


cpp, cpp_solver = adapt(cpp_bot, solve=False), adapt(cpp_bot, solve=True)
python, python_solver = adapt(python_bot, solve=False), adapt(python_bot, solve=True)


@adapter(supports={"hidden", "chance", "extra_turns"})
def ismcts(game, state, iterations, seed):
    game = SpielGame(game, state, pyspiel.GameType.Information.IMPERFECT_INFORMATION)
    root, rng = game.new_initial_state(), RandomState(seed)
    bot = ISMCTSBot(game, RandomRolloutEvaluator(1, rng), C, iterations, random_state=rng)
    return None if root.is_terminal() else bot.step(root)
