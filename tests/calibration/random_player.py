"""The test that people usually write: does the engine beat a random player at tic-tac-toe?"""

import inspect
from pkgutil import resolve_name
from random import Random

from mctscheck import load_game, tabulate
from mctscheck.adapters.watched import WatchedGame

GAMES = 40
ITERATIONS = 100
PASS_MARK = 0.75
_TABLE = tabulate(load_game("tictactoe"))


def beats_random(target):
    """Whether it takes PASS_MARK of the points, from both seats in turn, without an exception."""
    engine, game = resolve_name(target), WatchedGame(_TABLE)
    try:
        points = sum(_play(engine, game, seed) for seed in range(GAMES))
    except Exception:
        return False
    return points >= PASS_MARK * GAMES


def _play(engine, game, seed):
    rng, seat, state = Random(seed), 1 if seed % 2 else -1, game.initial()
    live = engine(game, state, seed) if inspect.isclass(engine) else None
    while actions := game.actions(state):
        if game.player(state) == seat:
            if live and not hasattr(live, "advance"):
                live = engine(game, state, seed)
            answer = live.search(ITERATIONS) if live else engine(game, state, ITERATIONS, seed)
            action = getattr(answer, "action", answer)
        else:
            action = rng.choice(actions)
        state = game.apply(state, action)
        if hasattr(live, "commit"):
            live.commit(action, live.position()[1])
        if hasattr(live, "advance"):
            live.advance(action, state)
    return (seat * game.payoff(state) + 1) / 2
