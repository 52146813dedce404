"""The small games behind the play rules. Payoffs are the root player's.

Each is calibrated: UCT with c from 0.7 to 4, and PUCT, solve it in at least 99% of seeds at the top
budget. That rules out a rare win beside a safe draw, on which sound UCT can stay stuck for good.
The simplest come first, since the first failure is the one reported.
"""

from mctscheck_spec.build import Sketch, Turn


def after(plies: int, sketch: Sketch) -> Sketch:
    """`sketch`, behind forced moves."""
    for _ in range(plies):
        sketch = [sketch]
    return sketch


def buried(sketch: Sketch, plies: int) -> Sketch:
    """`sketch`, behind so many equal lines that only playouts get there."""
    layer = [sketch] * 3
    for _ in range(plies - 1):
        layer = [list(layer) for _ in range(3)]
    return layer


def _gamble(*outcomes: tuple[float, Sketch]) -> Turn:
    return Turn([outcome for _, outcome in outcomes], odds=[odds for odds, _ in outcomes])


def _again(*children: Sketch) -> Turn:
    return Turn(children, again=True)


def _lock(*turns: int) -> Sketch:
    """Three moves at each step, and one line that wins."""
    below = _lock(*turns[1:]) if turns[1:] else 1
    return [below if move == turns[0] else _lost(len(turns) - 1) for move in range(3)]


def _lost(plies: int) -> Sketch:
    return [_lost(plies - 1) for _ in range(3)] if plies else -1


_MOSTLY_WINS = (1, 1, 1, 1, 1, -1)
_A_WIN_AMONG_DRAWS = (-1, 0, 0, 1, 0, 0, -1)
"""Random play makes it a little worse than a draw, but never so bad that a search gives it up."""

SKETCHES: dict[str, list[Sketch]] = {
    "play.win": [
        [1, -1],
        [1, [-1], [[-1]]],
        # Here the last mover loses.
        [[1], -1],
        [-1, -1, 1, -1, -1],
        [1, 0, [0]],
        [1, *[-1] * 7],
        [1, *[0, -1] * 7, 0],
        [1, *[-1, 0] * 16, -1],
    ],
    "play.opponent": [
        # Random play already ranks these rightly, so only a helpful opponent gets them wrong.
        [[1, -1, -1], 0],
        [[1, -1], [0, 0]],
        [[1, 0, 0], [1, 1], [1, -1, -1]],
        [after(2, [1, -1, -1]), 0],
        [after(4, [1, -1, -1]), 0],
        [after(6, [1, -1, -1]), 0],
        # These also catch an opponent who is taken to move at random.
        [[1, 1, -1], 0],
        [[*[1] * 11, -1], 0],
        [after(2, [1, 1, -1]), 0],
        # With no draw to fall back on, a helpful opponent makes the trap look as good as the win.
        [[1, -1, -1], [[-1, -1, 1]]],
    ],
    "play.draw": [
        [0, -1],
        [1, 0],
        [0, -1, -1, -1],
        [[0], [-1], [-1]],
        [[1], [0], [0]],
        [[[0]], [[-1]], [[-1]]],
        [[[1]], [[0]], [[0]]],
        [[0, 1], [-1, 0]],
        [[[0, -1]], [-1, 0, 0]],
    ],
    "play.lookahead": [
        [[[-1, -1, -1, 1]], [1, 1, 1, -1]],
        [[_MOSTLY_WINS], 0],
        [after(3, _MOSTLY_WINS), 0],
        [after(3, [-1, -1, -1, 1]), after(2, [1, 1, 1, -1])],
        [after(5, [-1, -1, 1]), after(4, [1, 1, -1])],
        [after(7, [-1, -1, 1]), after(6, [1, 1, -1])],
    ],
    "play.explore": [
        [[[-1, -1, 1, 1]], [-1, 0, 0, 0]],
        [[[-1, -1, -1, 1]], [1, 1, 1, -1]],
        # The same choice, for the opponent.
        [[[[1, 1, -1, -1]], [1, -1, -1, -1]], 0],
    ],
    "play.extra-turn": [
        [_again(1), 0],
        [_again(-1), 0],
        [_again(*_MOSTLY_WINS), 0],
        [[_again(1, -1, -1)], 0],
        [_again([1, -1, -1]), 0],
        [_again(_again(*_MOSTLY_WINS)), 0],
    ],
    "play.graded": [
        [0.6, 0.2],
        [-0.2, -0.6],
        [1, 0.5],
        [-0.5, -1],
        [0.3, 0, -0.3],
        [[1, -0.6], [0.4, 0.2], [0.8, -0.2]],
        [[0.9, 0.1], [0.5, 0.6]],
    ],
    "chance.expectation": [
        [_gamble((0.9, 1), (0.1, -1)), 0],
        [_gamble((0.2, 1), (0.8, -1)), 0],
        [_gamble((0.4, 1), (0.6, -1)), 0],
        [_gamble((0.91, 1), (0.03, -1), (0.03, -1), (0.03, -1)), 0],
        [_gamble((0.85, -1), (0.05, 1), (0.05, 1), (0.05, 1)), 0],
        [_gamble((0.25, 1), *[(0.15, -1)] * 5), 0],
        [[_gamble((0.9, 1), (0.1, -1)), 1], 0],
        [_gamble((0.5, [1, -1, -1]), (0.5, [0])), 0],
        [_gamble((0.5, [_MOSTLY_WINS]), (0.5, [1])), 0],
    ],
    "solo.no-flip": [
        [1, -1],
        [[1], [-1]],
        [_MOSTLY_WINS, 0],
        [[_MOSTLY_WINS], 0],
        [[[_MOSTLY_WINS]], [0]],
    ],
    "solo.explore": [[[-1, -1, 1], 0]],
    "solo.lookahead": [[_A_WIN_AMONG_DRAWS, 0]],
    "solo.deepens": [[after(plies, _A_WIN_AMONG_DRAWS), 0] for plies in (1, 2, 4, 6)],
    "solo.converge": [_lock(1, 2), _lock(2, 0, 1), _lock(0, 2, 1, 1)],
}
