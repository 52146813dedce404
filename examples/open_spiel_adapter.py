"""OpenSpiel's bots. Not `graded`: they prefer any proven gain to a better unproven move."""

import pyspiel
from numpy.random import RandomState
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import MCTSBot, RandomRolloutEvaluator
from open_spiel_game import SpielGame, result

from mctscheck import adapter

C = 2.0


def cpp_bot(game, iterations, seed, solve):
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, playouts, C, iterations, 1000, solve, seed ^ 1, verbose=False)


def python_bot(game, iterations, seed, solve):
    rng = RandomState(seed)
    return MCTSBot(game, C, iterations, RandomRolloutEvaluator(1, rng), solve, rng)


def adapt(make_bot, solve):
    def search(game, state, iterations, seed):
        game = SpielGame(game, state)
        return result(make_bot(game, iterations, seed, solve).mcts_search(game.new_initial_state()))

    return adapter(c=C, supports={"chance", "extra_turns", "single_agent"})(search)


cpp, cpp_solver = adapt(cpp_bot, solve=False), adapt(cpp_bot, solve=True)
python, python_solver = adapt(python_bot, solve=False), adapt(python_bot, solve=True)


@adapter(supports={"hidden", "chance", "extra_turns"})
def ismcts(game, state, iterations, seed):
    spiel, rng = SpielGame(game, state, hidden=True), RandomState(seed)
    bot = ISMCTSBot(spiel, RandomRolloutEvaluator(1, rng), C, iterations, random_state=rng)
    return bot.step(spiel.new_initial_state()) if game.actions(state) else None
