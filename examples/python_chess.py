"""A plain engine on python-chess: `mctscheck check examples/python_chess.py:search`."""

import chess
from plain_uct import C, build_tree, export

from mctscheck import Result, adapter

LAST_MOVE = 60  # A random game can last for hundreds of moves. One that gets here is a draw.


class Chess:
    def initial(self):
        return chess.Board()

    def actions(self, board):
        return [] if board.fullmove_number > LAST_MOVE else list(board.legal_moves)

    def apply(self, board, move):
        board = board.copy(stack=False)
        board.push(move)
        return board

    def player(self, board):
        return 1 if board.turn == chess.WHITE else -1

    def payoff(self, board):
        return -self.player(board) if board.is_checkmate() else 0


@adapter(game=Chess(), c=C)
def search(game, board, iterations, seed):
    root = build_tree(game, board, iterations, seed)
    return Result(root.best_action(), export(root))
