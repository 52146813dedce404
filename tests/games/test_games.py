import copy
import subprocess
import sys

import pytest

from mctscheck_oracle import solve_all
from mctscheck_spec.game import InputError
from mctscheck_spec.games import GAME_NAMES, bits, compilable, load_game

SMALL = [
    "stones:12:1,3,4",
    "nim:2,3,4:misere",
    "kayles:7",
    "wythoff:5,8",
    "dice:8:3",
    "tictactoe",
    "connect4:4x2",
    "boxes:2x1",
]


def play(name, *moves):
    game = load_game(name)
    state = game.initial()
    for move in moves:
        assert move in game.actions(state)
        state = game.apply(state, move)
    return game, state


def test_every_family_is_tested():
    assert {name.split(":")[0] for name in SMALL} == set(GAME_NAMES)


@pytest.mark.parametrize("name", SMALL)
def test_a_game_keeps_the_protocol(name):
    game = load_game(name)
    states = list(solve_all(game, compiled=False))
    assert len({game.key(state) for state in states}) == len(states)
    assert copy.deepcopy(game) is game
    for state in states:
        actions = game.actions(state)
        assert actions == sorted(set(actions)) and actions is not game.actions(state)
        if not actions:
            assert game.player(state) in (1, -1) and -1 <= game.payoff(state) <= 1
        elif game.player(state) == 0:
            assert sum(game.chance(state, action) for action in actions) == pytest.approx(1)


@pytest.mark.parametrize(
    ("moves", "winner"),
    [
        ((0, 1, 0, 1, 0, 1, 0), 1),
        ((0, 3, 0, 4, 1, 5, 1, 6), -1),
        ((0, 1, 1, 2, 2, 3, 2, 3, 3, 6, 3), 1),
        ((6, 5, 5, 4, 4, 3, 4, 3, 3, 0, 3), 1),
    ],
)
def test_connect_four_is_won_in_every_direction(moves, winner):
    game, state = play("connect4", *moves)
    assert (game.actions(state), game.payoff(state)) == ([], winner)


def test_a_line_does_not_wrap_into_the_next_column():
    game, state = play("connect4:3x4", 1, 0, 1, 0, 0, 2, 0)
    assert game.describe(state).splitlines() == ["X . .", "X . .", "O X .", "O X O"]
    assert game.actions(state) == [1, 2]


def test_closing_a_box_scores_and_earns_a_turn():
    game, state = play("boxes:2x1", 0, 2, 4, 5)
    assert game.describe(state).splitlines()[:3] == ["+--+  +", "|  |", "+--+  +"]
    assert game.player(state) == -1
    game, state = play("boxes:2x1", 0, 2, 4, 5, 1, 3, 6)
    assert game.payoff(state) == -1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("chess", "no built-in game 'chess'"),
        ("stones:-1", "the count must be"),
        ("stones:4:3-1", "is empty"),
        ("connect4:8x6", "the width must be a whole number from 1 to 7"),
        ("tictactoe:3", "'3' is not expected"),
        ("nim:600,600", "1,000 stones in all"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        load_game(name)


def test_bits_lists_any_mask():
    assert (bits(0), bits(0b1010), bits(1 << 70 | 1)) == ([], [1, 3], [0, 70])


def test_only_named_tuples_can_be_marked():
    with pytest.raises(TypeError, match="NamedTuple"):
        compilable(type("Plain", (), {}))


def test_small_work_imports_neither_numba_nor_numpy():
    code = (
        "import sys, mctscheck as m; g = m.load_game('stones'); m.search(g, None, 120, 7).tree; "
        "m.solve(g); m.solve_all(g); print(sys.modules.keys() & {'numba', 'numpy'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
