"""Any engine of the catalogue, on a game that it brings along, or on its own tic-tac-toe board."""

from functools import reduce
from importlib import import_module

import msgspec

from catalogue import own_games
from mctscheck import adapter
from mctscheck.adapters.board import Board
from mctscheck.declarations import declarations_of
from mctscheck_spec.games.boards import TicTacToe


class WithBoard(TicTacToe):
    def board(self, state):
        return Board(self, state)


GAME = WithBoard()


def target_of(entry, game="tictactoe"):
    """`game` may also be connect4, or a class of own_games.py."""
    module, name = entry.target.split(":")
    return f"{__name__}:{'__'.join([game, *module.split('.')[1:], name])}"


def __getattr__(name):
    if name.startswith("_") or name.count("__") != 3:
        raise AttributeError(name)
    game, kind, module, engine = name.split("__")
    general = getattr(import_module(f"catalogue.{kind}.{module}"), engine)
    declared = msgspec.to_builtins(declarations_of(general))
    if game == "tictactoe":

        def on_its_board(game, moves, iterations, seed):
            return general(GAME, reduce(GAME.apply, moves, GAME.initial()), iterations, seed)

        return adapter(**declared | {"games": [game], "draws": True})(on_its_board)

    def search(game, state, iterations, seed):
        return general(game, state, iterations, seed)

    if game == "connect4":
        return adapter(**declared | {"games": [game]})(search)
    own = type(engine, (general,), {}) if isinstance(general, type) else search
    return adapter(**declared, game=getattr(own_games, game)())(own)
