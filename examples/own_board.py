"""A tic-tac-toe engine with its own board: `mctscheck check examples/own_board.py:search`."""

import math
import random

from mctscheck import Result, adapter, export_tree

C = 1.0
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
LINES_THROUGH = [[line for line in LINES if cell in line] for cell in range(9)]


class Board:
    """Cells are numbered 0 to 8, row by row. X moves first."""

    def __init__(self, moves=()):
        self.cells = [None] * 9
        self.moves = []
        self.winner = None
        for cell in moves:
            self.play(cell)

    def turn(self):
        return "XO"[len(self.moves) % 2]

    def free_cells(self):
        return [] if self.winner else [cell for cell in range(9) if self.cells[cell] is None]

    def play(self, cell):
        cells = self.cells
        cells[cell] = self.turn()
        self.moves.append(cell)
        if any(cells[a] == cells[b] == cells[c] for a, b, c in LINES_THROUGH[cell]):
            self.winner = cells[cell]


class TreeNode:
    def __init__(self, board, cell=None):
        self.cell = cell
        self.mover = None if cell is None else board.cells[cell]
        self.untried = board.free_cells()
        self.children = []
        self.visits = 0
        self.wins = 0.0  # for `mover`; a draw is half a win

    def ucb(self, child):
        return child.wins / child.visits + C * math.sqrt(math.log(self.visits) / child.visits)

    def best_cell(self):
        if self.children:
            return max(self.children, key=lambda child: child.visits).cell
        return min(self.untried, default=None)


def iterate(root, board, rng):
    node, path = root, [root]
    while node.children and not node.untried:
        node = max(node.children, key=node.ucb)
        board.play(node.cell)
        path.append(node)
    if node.untried:
        cell = node.untried.pop(0)
        board.play(cell)
        node.children.append(TreeNode(board, cell))
        path.append(node.children[-1])
    while cells := board.free_cells():
        board.play(rng.choice(cells))
    for node in path:
        node.visits += 1
        node.wins += 0.5 if board.winner is None else board.winner == node.mover


def build_tree(board, iterations, seed):
    root, rng = TreeNode(board), random.Random(seed)
    for _ in range(iterations):
        iterate(root, Board(board.moves), rng)
    return root


def best_move(board, iterations, seed):
    return build_tree(board, iterations, seed).best_cell()


@adapter(c=C, games=["tictactoe"])
def search(game, moves, iterations, seed):
    root = build_tree(Board(moves), iterations, seed)
    tree = export_tree(root, lambda n: (n.cell, n.visits, n.wins), lambda n: n.children)
    return Result(root.best_cell(), tree)
