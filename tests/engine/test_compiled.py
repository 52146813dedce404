"""One source, run two ways."""

import signal
from array import array
from random import Random
from threading import Thread
from time import monotonic
from typing import Any, NamedTuple

import pytest
from engine.made_games import after_a_deal, assert_whole, guess_later_or_draw, seeded
from hypothesis import given
from hypothesis import strategies as st

from mctscheck_engine import Engine, WinFirst, search
from mctscheck_engine.budget import Budget
from mctscheck_engine.searcher import Searcher, Stop
from mctscheck_engine.twister import continuing
from mctscheck_engine.twister import seeded as seeded_twister
from mctscheck_spec.build import from_sketch, tabulate
from mctscheck_spec.compiling.vocabulary import CALLS_BETWEEN_SIGNALS, new_flag
from mctscheck_spec.game import InputError
from mctscheck_spec.games import compilable, load_game
from mctscheck_spec.strategies import tables

pytest.importorskip("numba")

games = tables(depth=6, chance=0.3, again=0.3, payoffs=(-1, 0.1, 1))
ENDLESS = load_game(f"stones:{10**18}")


@compilable
class Tripwire(NamedTuple):
    """Cancels at a chosen step of the playouts, which no thread could do repeatably."""

    flag: Any
    steps_left: Any
    policy: Any

    def choose(self, game, state, actions, rng):
        self.steps_left[0] -= 1
        if self.steps_left[0] == 0:
            self.flag[0] = 1
        return self.policy.choose(game, state, actions, rng)


def assert_same_both_ways(*arguments, **options):
    fast, slow = (search(*arguments, compiled=way, **options) for way in (True, False))
    assert (fast.compiled, slow.compiled) == (True, False)
    assert (fast.action, fast.tree) == (slow.action, slow.tree)


def test_the_twister_draws_what_python_draws():
    ours, theirs = Random(3), Random(3)
    assert ours.random() == theirs.random()
    twister = continuing(ours)
    for width in [*range(1, 33)] * 25:
        assert twister.getrandbits(width) == theirs.getrandbits(width)
        assert twister.random() == theirs.random()


@pytest.mark.parametrize("seed", [0, 1, 7, 2**32 - 1, 2**32, "7/1"])
def test_the_twister_is_seeded_as_python_seeds(seed):
    assert seeded_twister(seed) == continuing(Random(seed))


@pytest.mark.parametrize("options", [{}, {"threads": 2, "temperature": 1}])
@seeded
@given(games, st.integers(0, 200), st.integers(0, 2**40))
def test_trees_are_equal(options, game, iterations, seed):
    assert_same_both_ways(game, 0, iterations, seed, **options)


@seeded
@given(games, st.lists(st.tuples(st.integers(0, 60), st.integers(1, 30), st.integers(0, 9))))
def test_trees_stay_equal_through_cancels_and_re_roots(game, steps):
    def history(compiled):
        stop, steps_left = Stop(1), array("q", [0])
        policy = Tripwire(stop.flags[0], steps_left, WinFirst())
        searcher = Searcher(
            game, 0, 7, {"policy": policy, "selection": "puct", "compiled": compiled}
        )
        if compiled:
            searcher.compile(rerooting=True)
        for iterations, cancel_at, move in steps:
            stop.flags[0][0], steps_left[0] = 0, cancel_at
            result = searcher.run(Budget.from_now(iterations, None, monotonic), stop)
            assert result.compiled == compiled
            yield result.action, result.cancelled, searcher.export()
            if move < len(actions := game.actions(searcher.state)):
                searcher.advance(actions[move], game.apply(searcher.state, actions[move]))

    assert list(history(True)) == list(history(False))


def test_trees_are_equal_with_hidden_information():
    game, dealt = after_a_deal(guess_later_or_draw, [0.2, 0.3, 0.5])
    for state in (0, *dealt):
        assert_same_both_ways(game, state, 400, 3)


def test_trees_are_equal_after_the_columns_have_grown():
    assert_same_both_ways(load_game("stones:40:1-9"), None, 6000, 1)


def test_a_large_tree_survives_growing_and_a_re_root():
    engine = Engine(load_game("stones:60:1-9"), player=1, compiled=True)
    engine.search(30_000)
    kept = engine.tree().children[0]
    assert engine.advance(1, (59, -1)) and engine.tree().children == kept.children
    engine.search(10_000)
    assert_whole(engine.tree())


def test_a_search_that_is_compiled_midway_keeps_its_course(monkeypatch):
    monkeypatch.setattr("mctscheck_spec.compiling.fast.WORTH_SECONDS", 1e-9)
    game = tabulate(load_game("stones:15"))
    result = search(game, 0, 500, 1)
    assert result.compiled and result.tree == search(game, 0, 500, 1, compiled=False).tree


def test_timed_searches_are_compiled_once_their_time_adds_up(monkeypatch):
    monkeypatch.setattr("mctscheck_spec.compiling.fast.WORTH_SECONDS", 0.0015)
    game = from_sketch([1, -1])
    assert [search(game, seconds=0.001).compiled for _ in range(2)] == [False, True]


@pytest.mark.parametrize("way", ["cancel", "ctrl-c"])
def test_a_playout_that_would_take_years_is_stopped(way, monkeypatch):
    monkeypatch.setattr("mctscheck_engine.options.LONGEST_LINE", 2**62)
    engine, flag = Engine(ENDLESS, compiled=True), new_flag()
    monkeypatch.setattr("mctscheck_engine.searcher.new_flag", lambda: flag)

    def stop_once_inside():
        # The countdown moves only while compiled code runs.
        while flag[1] in (0, CALLS_BETWEEN_SIGNALS):
            pass
        engine.cancel() if way == "cancel" else signal.raise_signal(signal.SIGINT)

    Thread(target=stop_once_inside, daemon=True).start()
    if way == "cancel":
        assert engine.search(1).cancelled
    else:
        with pytest.raises(KeyboardInterrupt):
            engine.search(1)
    assert engine.tree().n == 0


def test_compiled_refusals_name_their_cause():
    with pytest.raises(InputError, match="max_memory"):
        search(load_game("stones:99"), None, 10**9, max_memory=10**6, compiled=True)
    with pytest.raises(InputError, match=r"in \[-1, 1\]"):
        search(from_sketch([5]), 0, 1, compiled=True)
