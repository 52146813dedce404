from math import nan
from random import Random

import pytest
from engine.made_games import Hooked, seeded
from hypothesis import given
from hypothesis import strategies as st

from mctscheck_oracle import TooLarge, alpha_beta, minimax, random_play, solve, solve_all
from mctscheck_spec.build import from_sketch, tabulate
from mctscheck_spec.game import InputError
from mctscheck_spec.games import load_game
from mctscheck_spec.table import Row, Table


@st.composite
def meeting_games(draw):
    """Lines meet at different depths, turns repeat, and payoffs are graded."""
    rng = draw(st.randoms(use_true_random=True))
    payoffs = rng.choice([(-1, 1), (-1, 0, 1), (-3, -0.5, 0, 0.25, 2)])
    rows = [Row(1, payoff=rng.choice(payoffs)) for _ in range(6)]
    for state in range(6, 22):
        below = tuple(rng.sample(range(max(0, state - 9), state), rng.randint(1, 3)))
        rows.append(Row(rng.choice((1, -1)), tuple(range(1, 2 * len(below), 2)), below))
    return Table(tuple(rows), start=21)


def facts(answer):
    return answer.value, answer.best, answer.distance


def by_definition(game, state, depth=99, heuristic=None):
    if not (actions := game.actions(state)):
        return game.payoff(state)
    if depth == 0:
        return heuristic(state)
    values = [by_definition(game, game.apply(state, a), depth - 1, heuristic) for a in actions]
    return max(values) if game.player(state) > 0 else min(values)


@seeded
@given(meeting_games())
def test_every_solver_agrees_with_minimax(game):
    for state, listed in solve_all(game).items():
        expected = facts(minimax(game, state))
        assert expected[0] == by_definition(game, state) == alpha_beta(game, state, table=False)
        assert facts(listed) == expected
        assert facts(solve(game, state)) == facts(solve(Hooked(game), state)) == expected


@seeded
@given(meeting_games())
def test_compiled_solvers_agree_with_interpreted_ones(game):
    pytest.importorskip("numba")
    table, expected = (solve_all(game, compiled=way) for way in (True, False))
    assert set(table) == set(expected)
    for state in expected:
        assert facts(solve(game, state, compiled=True)) == facts(expected[state])
        assert facts(table[state]) == facts(expected[state])


@seeded
@given(meeting_games(), st.integers(0, 5))
def test_a_depth_limit_asks_the_heuristic(game, depth):
    def heuristic(state):
        return state % 5 / 4 - 0.5

    answer = solve(game, depth=depth, heuristic=heuristic)
    assert answer.value == by_definition(game, game.start, depth, heuristic)


def test_a_depth_limit_works_with_chance():
    game = load_game("dice:6:2")
    assert (solve(game, depth=2).value, solve(game, depth=20).value) == (0, solve(game).value)


@pytest.mark.parametrize("name", ["boxes:2x1", "connect4:4x3", "connect4:3x5"])
def test_alpha_beta_agrees_with_the_table_on_real_games(name):
    game = load_game(name)
    for state, listed in list(solve_all(game, compiled=False).items())[::37]:
        assert facts(solve(game, state, compiled=False)) == facts(listed)


def test_a_table_knows_only_reachable_positions():
    game = load_game("stones")
    assert (4, 1) in solve_all(game) and (4, -1) not in solve_all(game)


def test_a_large_solve_goes_over_to_compiled_code_midway(monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setattr("mctscheck_spec.compiling.fast.WORTH_SECONDS", 1e-9)
    counts = []
    table = solve_all(tabulate(load_game("tictactoe")), progress=counts.append)
    assert (len(table), table[0].distance) == (5478, 9)
    assert len(counts) >= 2, "the compiled memo starts empty"


@pytest.mark.parametrize("solver", [solve, solve_all, random_play, minimax, alpha_beta])
@pytest.mark.parametrize("name", ["connect4:6x6", f"stones:{10**18}"])
def test_a_game_beyond_the_limit_is_refused(solver, name):
    with pytest.raises(TooLarge, match=r"limit of 300 positions.*max_positions"):
        solver(load_game(name), max_positions=300, compiled=False)


def test_a_position_known_to_be_too_large_is_refused_without_trying():
    with pytest.raises(TooLarge, match="limit of 5,000,000 positions"):
        solve(load_game("connect4"), compiled=False, progress=pytest.fail)


def test_connect_fours_shortlist_keeps_the_value_and_the_distance():
    game, rng = load_game("connect4"), Random(0)
    for _ in range(60):
        line = [game.initial()]
        while actions := game.actions(line[-1]):
            lasting = [a for a in actions if game.actions(game.apply(line[-1], a))]
            line.append(game.apply(line[-1], rng.choice(lasting or actions)))
        if len(line) > 34:
            listed = solve_all(game, line[33], compiled=False)[line[33]]
            assert facts(solve(game, line[33], compiled=False)) == facts(listed)


def test_a_long_solve_reports_progress():
    counts = []
    solve_all(load_game("stones:12000"), progress=counts.append, compiled=False)
    assert len(counts) >= 2 and counts == sorted(counts)


@pytest.mark.parametrize("solver", [solve, solve_all])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([Row(1, (0,), (1,)), Row(-1, (0,), (2,)), Row(1, (0,), (1,))], "has a cycle"),
        ([Row(1, (0,), (1,)), Row(-1, payoff=nan)], "not a finite number"),
        ([Row(0, (0,), (1,)), Row(-1, payoff=1)], "player"),
    ],
)
def test_a_broken_game_is_refused(solver, rows, cause):
    with pytest.raises(InputError, match=cause):
        solver(Hooked(Table(tuple(rows))))


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["stones"], {}, "load_game"),
        ([from_sketch([1]), 7], {}, "states are 0 to 1"),
        ([from_sketch([1])], {"depth": -1}, "depth must be"),
        ([from_sketch([1])], {"heuristic": abs}, "needs a depth"),
        ([from_sketch([1])], {"max_positions": 0}, "max_positions must be"),
        ([from_sketch([1])], {"limit": 9}, "no option 'limit'"),
        ([load_game("dice")], {"compiled": True}, "fractions run in Python"),
    ],
)
def test_misuse_is_named(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        solve(*arguments, **options)
