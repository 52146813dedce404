from fractions import Fraction
from functools import cache, reduce
from importlib.util import find_spec
from itertools import product
from math import isqrt
from operator import xor

import pytest
from engine.made_games import Hooked

from mctscheck_oracle import alpha_beta, minimax, random_play, solve, solve_all
from mctscheck_spec.build import Turn, from_sketch
from mctscheck_spec.games import load_game

KAYLES = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2]
"""The Grundy numbers of a row of pins: OEIS A002186."""


def mover_wins(game):
    table = solve_all(game, compiled=False)
    return {state: answer.value == game.player(state) for state, answer in table.items()}


@pytest.mark.parametrize("most", [1, 2, 3, 5])
def test_taking_up_to_k_is_lost_at_multiples_of_k_plus_one(most):
    for form, lost_at in (("", 0), (":misere", 1)):
        for (left, _), wins in mover_wins(load_game(f"stones:40:1-{most}{form}")).items():
            assert wins == (left % (most + 1) != lost_at)


@pytest.mark.parametrize("misere", [False, True])
def test_nim_follows_boutons_rule(misere):
    game = load_game("nim:3,4,5" + ":misere" * misere)
    for state, wins in mover_wins(game).items():
        heaps = game.heaps(state)
        assert wins == (reduce(xor, heaps) != 0) ^ (misere and max(heaps) <= 1)


def test_kayles_follows_its_grundy_numbers():
    game = load_game("kayles:10")
    for state, wins in mover_wins(game).items():
        rows = game.describe(state).split(".")
        assert wins == (reduce(xor, (KAYLES[len(row)] for row in rows)) != 0)


def test_wythoff_is_lost_on_the_golden_pairs():
    lower = [(n + isqrt(5 * n * n)) // 2 for n in range(20)]
    lost = {(a, a + n) for n, a in enumerate(lower)}
    for (first, second, _), wins in mover_wins(load_game("wythoff:15,18")).items():
        assert wins == ((min(first, second), max(first, second)) not in lost)


def test_tic_tac_toe():
    game = load_game("tictactoe")
    table = solve_all(game, compiled=False)

    @cache
    def games(state):
        return sum(games(game.apply(state, action)) for action in game.actions(state)) or 1

    assert (len(table), sum(not game.actions(state) for state in table)) == (5478, 958)
    assert games(game.initial()) == 255_168
    answer = solve(game, compiled=False)
    assert (answer.value, answer.best, answer.distance) == (0, list(range(9)), 9)
    # X wins 737 random games in 1260, and O wins 363.
    assert random_play(game, compiled=False)[game.initial()] == pytest.approx(374 / 1260)


@pytest.mark.parametrize(
    ("size", "count"), [("4x4", 161_029), ("4x5", 1_706_255), ("5x4", 3_945_711)]
)
def test_small_connect_four_is_drawn(size, count):
    if size != "4x4":
        pytest.importorskip("numba")
    game, compiled = load_game(f"connect4:{size}"), bool(find_spec("numba"))
    table = solve_all(game, compiled=compiled)
    answer, listed = solve(game, compiled=compiled), table[game.initial()]
    assert (len(table), listed.value) == (count, 0)
    assert (answer.value, answer.best, answer.distance) == (0, listed.best, listed.distance)


@pytest.mark.parametrize("solver", [solve, minimax])
def test_payoffs_may_have_any_range(solver):
    table = from_sketch([[5, -3], [2, 1], [4, -1]])
    for game in (table, Hooked(table)):
        answer = solver(game)
        assert (answer.value, answer.best, answer.distance) == (1, [1], 2)


@pytest.mark.parametrize(("width", "depth"), list(product([2, 3, 5], [1, 2, 3, 4, 5])))
def test_with_best_moves_first_alpha_beta_visits_the_minimal_tree(width, depth):
    def tree(left, value, mover):
        worse = mover * width**left
        return [tree(left - 1, value - k * worse, -mover) for k in range(width)] if left else value

    calls = []
    game = Hooked(from_sketch(tree(depth, 0, 1)), lambda _, name: calls.append(name))
    assert alpha_beta(game, table=False) == 0
    assert calls.count("payoff") == width ** -(-depth // 2) + width ** (depth // 2) - 1


def test_the_table_saves_further_work():
    plain, tabled = Hooked(load_game("stones:21")), Hooked(load_game("stones:21"))
    assert alpha_beta(plain, table=False) == alpha_beta(tabled) == -1
    assert tabled.calls * 5 < plain.calls


def test_a_million_stones_overflow_nothing():
    pytest.importorskip("numba")
    answer = solve(load_game("stones:1000000"), compiled=True)
    assert (answer.value, answer.best, answer.distance) == (1, [1], 666_667)


def test_python_does_not_recurse_either():
    answer = solve(load_game("stones:20000"), compiled=False)
    assert (answer.value, answer.best, answer.distance) == (1, [2], 13_333)


def test_the_winner_hurries_and_the_loser_delays():
    for seat in (1, -1):
        assert solve(from_sketch([[[1]], 1], seat)).distance == 1
        assert solve(from_sketch([[[-1]], -1], seat)).distance == 3


def test_dice_are_solved_in_exact_fractions():
    @cache
    def before_the_roll(left):
        return sum(after_the_roll(left, roll) for roll in (1, 2, 3)) / 3 if left else Fraction(-1)

    def after_the_roll(left, roll):
        return max(-before_the_roll(left - take) for take in range(1, min(left, roll) + 1))

    for stones in range(1, 25):
        assert solve(load_game(f"dice:{stones}:3")).value == after_the_roll(stones, 3)


def test_rounding_does_not_break_a_tie():
    split, whole = Turn([1, 1, 0], odds=[0.1, 0.2, 0.7]), Turn([1, 0], odds=[0.3, 0.7])
    answer = solve(from_sketch([split, whole]))
    assert (answer.value, answer.best) == (Fraction(3, 10), [0, 1])
