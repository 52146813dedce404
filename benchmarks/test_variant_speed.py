"""The rest of the family through `mctscheck.search`: evaluators, chance, rewards, hidden cards."""

import pytest
from peers import gymcts_search, mctx_puct, spiel_bot, spiel_puct
from variant_games import CliffWalk, Kuhn, Pig

from mctscheck import Estimate, load_game, search, tabulate

pytest.importorskip("numba")

FREE = Estimate(0.0, dict.fromkeys(range(7), 1 / 7))
EVALUATORS = {
    "one leaf": {"evaluator": lambda state: FREE},
    "batches": {"batch_evaluator": lambda states: [FREE] * len(states)},
}
budgets = pytest.mark.parametrize("iterations", [1000, 10_000])


def time_search(benchmark, game, state, iterations, who, **options):
    options["compiled"] = who == "compiled"
    search(game, state, 1, 7, **options)
    assert benchmark(search, game, state, iterations, 7, **options).iterations == iterations


@pytest.mark.parametrize("who", ["compiled", "in Python"])
@pytest.mark.parametrize("leaves", EVALUATORS)
@pytest.mark.parametrize("iterations", [50, 800, 10_000])
def test_puct(benchmark, iterations, leaves, who):
    benchmark.group = f"PUCT, connect4, {iterations:,} iterations"
    time_search(benchmark, load_game("connect4"), None, iterations, who, **EVALUATORS[leaves])


@pytest.mark.parametrize("iterations", [50, 800, 10_000])
def test_puct_of_open_spiel(benchmark, iterations):
    benchmark.group = f"PUCT, connect4, {iterations:,} iterations"
    benchmark(spiel_puct(iterations))


@pytest.mark.benchmark(group="PUCT, connect4, 800 iterations")
@pytest.mark.parametrize("roots", [1, 8])
def test_puct_of_mctx(benchmark, roots):
    benchmark.pedantic(mctx_puct(800, roots), rounds=3)


@pytest.mark.parametrize("who", ["compiled", "in Python", "open_spiel"])
@budgets
def test_chance(benchmark, iterations, who):
    benchmark.group = f"Pig to 20, {iterations:,} iterations"
    if who == "open_spiel":
        benchmark(spiel_bot("pig(winscore=20)", iterations))
    else:
        time_search(benchmark, Pig(), None, iterations, who)


@pytest.mark.parametrize("who", ["compiled", "in Python", "gymcts"])
@budgets
def test_rewards(benchmark, iterations, who):
    """open_spiel's search refuses a game with rewards."""
    benchmark.group = f"Cliff walking, {iterations:,} iterations"
    if who == "gymcts":
        benchmark(gymcts_search(CliffWalk(), iterations))
    else:
        time_search(benchmark, CliffWalk(), None, iterations, who, any_scale=True)


@pytest.mark.parametrize("who", ["compiled", "in Python", "open_spiel"])
@budgets
def test_information_sets(benchmark, iterations, who):
    benchmark.group = f"Kuhn poker, {iterations:,} iterations"
    if who == "open_spiel":
        benchmark(spiel_bot("kuhn_poker", iterations))
    else:
        game = tabulate(Kuhn()) if who == "compiled" else Kuhn()
        time_search(benchmark, game, game.apply(game.initial(), 0), iterations, who)
