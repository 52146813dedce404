"""The engine, through `mctscheck.search` and `Engine`, warm and on one thread unless stated."""

import signal
from threading import Timer
from time import perf_counter

import psutil
import pytest
from peers import PlainTicTacToe, package_search, spiel_search

from mctscheck import load_game, search, tabulate
from mctscheck_engine import Engine

MID_GAME = (3, 3, 2, 4, 4, 2, 3, 3, 5, 1, 1, 4)


def warm(name, moves=()):
    pytest.importorskip("numba")
    game = load_game(name)
    state = game.initial()
    for move in moves:
        state = game.apply(state, move)
    search(game, state, 1, 7, compiled=True)
    return game, state


@pytest.mark.parametrize("who", ["mctscheck", "open_spiel"])
@pytest.mark.parametrize("iterations", [100, 1000, 100_000])
@pytest.mark.parametrize(
    ("name", "moves"), [("tictactoe", ()), ("connect4", ()), ("connect4", MID_GAME)]
)
def test_uct(benchmark, name, moves, iterations, who):
    benchmark.group = f"UCT, {name} after {len(moves)} plies, {iterations:,} iterations"
    if who == "open_spiel":
        benchmark(spiel_search(name, moves, iterations))
    else:
        assert benchmark(search, *warm(name, moves), iterations, 7).compiled


@pytest.mark.parametrize("who", ["mctscheck", "monte-carlo-tree-search"])
@pytest.mark.parametrize("iterations", [1000, 10_000])
@pytest.mark.parametrize("name", ["plain tictactoe", "connect4", "stones:15"])
def test_uct_without_numba(benchmark, name, iterations, who):
    benchmark.group = f"UCT in Python, {name}, {iterations:,} iterations"
    game = PlainTicTacToe() if name == "plain tictactoe" else load_game(name)
    if who == "mctscheck":
        assert benchmark(search, game, None, iterations, 7, compiled=False).iterations == iterations
    else:
        benchmark(package_search(game, iterations))


@pytest.mark.benchmark(group="other games, 100,000 iterations")
@pytest.mark.parametrize("name", ["stones:21", "nim:3,4,5", "kayles:12", "dice:10:3", "boxes:3x3"])
def test_other_games(benchmark, name):
    assert benchmark(search, *warm(name), 100_000, 7).compiled


@pytest.mark.benchmark(group="other games, 100,000 iterations")
def test_a_tabulated_python_game(benchmark):
    pytest.importorskip("numba")
    table = tabulate(PlainTicTacToe())
    search(table, 0, 1, 7, compiled=True)
    assert benchmark(search, table, 0, 100_000, 7).compiled


@pytest.mark.benchmark(group="growth, connect4")
@pytest.mark.parametrize("iterations", [10**5, 10**6, 10**7])
def test_growth(benchmark, iterations):
    game, state = warm("connect4")
    before = psutil.Process().memory_info().rss
    result = benchmark.pedantic(search, (game, state, iterations, 7))
    grown = psutil.Process().memory_info().rss - before
    benchmark.extra_info["bytes for each iteration"] = grown // result.iterations


@pytest.mark.benchmark(group="threads, connect4, 1,000,000 iterations")
@pytest.mark.parametrize("threads", [1, 2])
def test_threads(benchmark, threads):
    assert benchmark(search, *warm("connect4"), 10**6, 7, threads=threads).iterations == 10**6


def count_nodes(root):
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return len(nodes)


@pytest.mark.benchmark(group="reading .tree, connect4")
@pytest.mark.parametrize(("iterations", "whole"), [(10**6, False), (10**5, True), (10**6, True)])
def test_reading_the_tree(benchmark, iterations, whole):
    def read(result):
        return count_nodes(result.tree) if whole else len(result.tree.children)

    def setup():
        return (search(*warm("connect4"), iterations, 7),), {}

    benchmark.extra_info["nodes"] = benchmark.pedantic(read, setup=setup, rounds=2)


@pytest.mark.benchmark(group="re-rooting, connect4")
@pytest.mark.parametrize("iterations", [10**5, 10**6])
def test_rerooting(benchmark, iterations):
    game, state = warm("connect4")

    def setup():
        engine = Engine(game)
        result = engine.search(iterations)
        benchmark.extra_info["visits kept"] = result.visits[result.action]
        return (engine, result.action, game.apply(state, result.action)), {}

    assert benchmark.pedantic(Engine.advance, setup=setup, rounds=3)


@pytest.mark.benchmark(group="stopping compiled work")
def test_cancel(benchmark):
    engine = Engine(warm("connect4")[0])

    def setup():
        with pytest.raises(TimeoutError):
            engine.start().result(0.1)

    benchmark.pedantic(engine.cancel, setup=setup, rounds=20)


@pytest.mark.benchmark(group="stopping compiled work")
@pytest.mark.parametrize("work", ["search", "solve", "solve_all"])
def test_ctrl_c(benchmark, work):
    """The figure is `extra_info`: the time from the signal to the KeyboardInterrupt."""
    import mctscheck

    game, _ = warm("connect4")
    options = {"iterations": 10**9} if work == "search" else {}
    if work != "search":
        getattr(mctscheck, work)(load_game("connect4:4x4"), compiled=True)
    sent, delays = [], []

    def interrupt():
        sent.append(perf_counter())
        signal.raise_signal(signal.SIGINT)

    def run():
        Timer(0.05 * (len(sent) + 1), interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            getattr(mctscheck, work)(game, **options)
        delays.append(perf_counter() - sent[-1])

    benchmark.pedantic(run, rounds=12)
    benchmark.extra_info["longest delay in ms"] = round(1000 * max(delays), 1)
