"""The built-in games, and what a game needs in order to be compiled."""

from mctscheck_spec.compiling.vocabulary import bits, compilable
from mctscheck_spec.games.boards import ConnectFour, DotsAndBoxes, TicTacToe
from mctscheck_spec.games.names import GAME_NAMES, load_game
from mctscheck_spec.games.stones import DiceStones, Kayles, Nim, Stones, Wythoff

BUILT_IN = (ConnectFour, DiceStones, DotsAndBoxes, Kayles, Nim, Stones, TicTacToe, Wythoff)

__all__ = [
    "BUILT_IN",
    "GAME_NAMES",
    "ConnectFour",
    "DiceStones",
    "DotsAndBoxes",
    "Kayles",
    "Nim",
    "Stones",
    "TicTacToe",
    "Wythoff",
    "bits",
    "compilable",
    "load_game",
]
