"""Any function engine of the catalogue, wired to tic-tac-toe on a board of its own."""

from functools import reduce
from importlib import import_module

from mctscheck import adapter
from mctscheck.adapters.board import Board
from mctscheck.declarations import declarations_of
from mctscheck_spec.games.boards import TicTacToe


class WithBoard(TicTacToe):
    def board(self, state):
        return Board(self, state)


GAME = WithBoard()


def target_of(entry):
    module, name = entry.target.split(":")
    return f"{__name__}:{module.rpartition('.')[2]}__{name}"


def __getattr__(name):
    module, separator, engine = name.partition("__")
    if not (module and separator):
        raise AttributeError(name)
    general = getattr(import_module(f"catalogue.function.{module}"), engine)
    declared = declarations_of(general)

    @adapter(
        c=declared.c, selection=declared.selection, samples=declared.samples, games=["tictactoe"]
    )
    def search(game, moves, iterations, seed):
        return general(GAME, reduce(GAME.apply, moves, GAME.initial()), iterations, seed)

    return search
