"""The oracle, through `mctscheck.solve` and `solve_all`, warm."""

from random import Random

import pytest
from peers import bitbully_solver, count_by_plain_minimax, easy_solve, spiel_solve

from mctscheck import load_game, solve, solve_all

pytest.importorskip("numba")


@pytest.fixture(autouse=True, scope="module")
def warm():
    for name in ("connect4:4x4", "stones:10000"):
        solve(load_game(name), compiled=True)
        solve_all(load_game(name), compiled=True)


def quiet_line(seed, plies):
    """Random moves of 7x6, none of which ends the game or lets the reply end it."""
    game, rng = load_game("connect4"), Random(seed)

    def is_quiet(state):
        replies = game.actions(state)
        return replies and all(game.actions(game.apply(state, reply)) for reply in replies)

    state, moves = game.initial(), []
    while len(moves) < plies:
        if quiet := [move for move in game.actions(state) if is_quiet(game.apply(state, move))]:
            moves.append(rng.choice(quiet))
            state = game.apply(state, moves[-1])
        else:
            state, moves = game.initial(), []
    return moves


def our_solve(name, moves):
    """(The mover's value, the optimal moves), as the peers give them."""
    game = load_game(name)
    state = game.initial()
    for move in moves:
        state = game.apply(state, move)
    answer = solve(game, state)
    return game.player(state) * answer.value, answer.best


SOLVERS = {"mctscheck": our_solve, "easyAI": easy_solve, "open_spiel": spiel_solve}


@pytest.mark.parametrize("who", ["mctscheck", "plain minimax"])
@pytest.mark.parametrize(("width", "count"), [(4, 161_029), (5, 3_945_711)])
def test_every_position(benchmark, width, count, who):
    benchmark.group = f"every position of connect4:{width}x4"
    game = load_game(f"connect4:{width}x4")

    def run():
        return len(solve_all(game)) if who == "mctscheck" else count_by_plain_minimax(width, 4)

    assert benchmark.pedantic(run, rounds=20 if width == 4 else 3) == count


@pytest.mark.parametrize("who", SOLVERS)
@pytest.mark.parametrize("plies", [26, 30])
def test_endgames(benchmark, plies, who):
    benchmark.group = f"ten 7x6 endgames after {plies} plies"
    lines = [quiet_line(seed, plies) for seed in range(10)]
    rounds = 2 if who == "open_spiel" else 5
    found = benchmark.pedantic(lambda: [SOLVERS[who]("connect4", m) for m in lines], rounds=rounds)
    assert found == [our_solve("connect4", moves) for moves in lines]


@pytest.mark.benchmark(group="value and best moves of connect4:5x4")
@pytest.mark.parametrize("who", ["mctscheck", "easyAI"])
def test_five_by_four(benchmark, who):
    """open_spiel's search keeps no table, and is left out: it is by far the slower peer."""
    assert benchmark.pedantic(SOLVERS[who], ("connect4:5x4", ()), rounds=2) == (0, [1, 2, 3])


@pytest.mark.parametrize("who", ["mctscheck", "bitbully"])
@pytest.mark.parametrize(("plies", "first"), [(12, 0), (12, 200), (16, 0), (20, 0), (26, 0)])
def test_beside_a_specialised_solver(benchmark, plies, first, who):
    benchmark.group = f"twenty 7x6 positions after {plies} plies, from seed {first}"
    lines = [quiet_line(seed, plies) for seed in range(first, first + 20)]
    theirs, forget = bitbully_solver()

    def run():
        return [theirs(m) if who == "bitbully" else our_solve("connect4", m) for m in lines]

    assert benchmark.pedantic(run, setup=forget, rounds=2) == [theirs(moves) for moves in lines]


@pytest.mark.benchmark(group="stone games")
@pytest.mark.parametrize("name", ["stones:1000000", "kayles:20"])
def test_stone_games(benchmark, name):
    game = load_game(name)
    solve(game, compiled=True)
    assert benchmark(solve, game).value == 1
