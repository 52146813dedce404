"""A plain engine on its own Othello board: `mctscheck check examples/othello.py:search`."""

from plain_uct import C, build_tree, export

from mctscheck import Result, adapter

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
PASS = (-1, -1)


class Board:
    """Black is +1, and moves first. A move is (row, column)."""

    def __init__(self):
        self.rows = [[0] * 8 for _ in range(8)]
        self.rows[3][3] = self.rows[4][4] = -1
        self.rows[3][4] = self.rows[4][3] = 1
        self.turn = 1

    def flips(self, row, column, player):
        flipped = []
        for down, right in STEPS:
            r, c, run = row + down, column + right, []
            while 0 <= r < 8 and 0 <= c < 8 and self.rows[r][c] == -player:
                run.append((r, c))
                r, c = r + down, c + right
            if run and 0 <= r < 8 and 0 <= c < 8 and self.rows[r][c] == player:
                flipped += run
        return flipped

    def placements(self, player):
        empty = [(r, c) for r in range(8) for c in range(8) if not self.rows[r][c]]
        return [cell for cell in empty if self.flips(*cell, player)]

    def legal_moves(self):
        return self.placements(self.turn) or ([PASS] if self.placements(-self.turn) else [])

    def played(self, move):
        board = Board()
        board.rows, board.turn = [row[:] for row in self.rows], -self.turn
        for r, c in [] if move == PASS else [move, *self.flips(*move, self.turn)]:
            board.rows[r][c] = self.turn
        return board

    def winner(self):
        lead = sum(map(sum, self.rows))
        return (lead > 0) - (lead < 0)

    def __str__(self):
        return "\n".join(" ".join(".XO"[cell] for cell in row) for row in self.rows)


class Othello:
    def initial(self):
        return Board()

    def actions(self, board):
        return board.legal_moves()

    def apply(self, board, move):
        return board.played(move)

    def player(self, board):
        return board.turn

    def payoff(self, board):
        return board.winner()


@adapter(game=Othello(), c=C)
def search(game, board, iterations, seed):
    root = build_tree(game, board, iterations, seed)
    return Result(root.best_action(), export(root))
