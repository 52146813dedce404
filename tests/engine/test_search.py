"""Plain UCT, against the contract's known answers and a transcription of the contract."""

import pickle
from math import log, nan, sqrt
from random import Random

import pytest
from engine.made_games import assert_whole, nodes, seeded
from hypothesis import given
from hypothesis import strategies as st

from mctscheck_engine import search
from mctscheck_engine.result import pick_move
from mctscheck_spec.build import from_sketch
from mctscheck_spec.game import InputError
from mctscheck_spec.games import load_game
from mctscheck_spec.results import Node
from mctscheck_spec.strategies import tables

STONES = load_game("stones")


def by_the_contract(game, start, iterations, seed):
    rng, view, root = Random(seed), game.player(start), Node(None, 0, 0.0, [])
    for _ in range(iterations):
        path, state = [root], start
        while (actions := game.actions(state)) and (len(path) == 1 or path[-1].n):
            node, sign = path[-1], view * game.player(state)
            if len(node.children) < len(actions):
                node.children.append(child := Node(actions[len(node.children)], 0, 0.0, []))
            else:
                scores = [sign * c.w / c.n + sqrt(2 * log(node.n) / c.n) for c in node.children]
                child = node.children[scores.index(max(scores))]
            path.append(child)
            state = game.apply(state, child.action)
        while actions := game.actions(state):
            state = game.apply(state, rng.choice(actions))
        for node in path:
            node.n, node.w = node.n + 1, node.w + view * game.payoff(state)
    return root


def test_four_stones():
    result = search(STONES, STONES.initial(), 120, 7, compiled=False)
    assert [(c.action, c.n, c.w) for c in result.tree.children] == [(1, 116, 110), (2, 4, -2)]
    assert (result.action, result.iterations, result.visits) == (1, 120, {1: 116, 2: 4})


def test_the_first_three_iterations():
    seen = []
    search(STONES, None, 3, 7, trace=seen.append)
    assert seen == [([1], [2, 1], 1), ([2], [2], -1), ([1, 1], [1, 1], -1)]


@seeded
@given(tables(again=0.3, payoffs=(-1, 0, 0.5, 1)), st.integers(1, 200), st.integers(0, 99))
def test_the_tree_is_the_contracts(game, iterations, seed):
    assert search(game, 0, iterations, seed).tree == by_the_contract(game, 0, iterations, seed)


def test_the_move_is_the_most_visited_and_then_the_lowest():
    assert pick_move({1: 1, 4: 100, 6: 100}, 0, None) == 4
    assert search(STONES, None, 0, compiled=False).odds == {1: 1, 2: 0}


def test_a_finished_game_backs_up_only_the_root():
    result = search(STONES, (0, -1), 5, compiled=False)
    assert (result.action, result.tree) == (None, Node(None, 5, -5.0, []))


def test_long_lines_and_wide_nodes_fit():
    assert search(load_game("stones:5000:1"), None, 5, compiled=False).tree.w == -5
    assert search(from_sketch([-1] * 700 + [1]), 0, 720).action == 700


def test_a_large_tree_is_made_as_it_is_read(monkeypatch):
    def grow():
        return search(load_game("stones:15"), None, 800, 1, threads=2, compiled=False).tree

    whole = grow()
    monkeypatch.setattr("mctscheck_engine.export.LARGE", 500)
    lazy = grow()
    assert not isinstance(lazy.children[0].children, list)
    assert lazy == whole == pickle.loads(pickle.dumps(lazy))
    assert len(nodes(lazy)) == len(nodes(whole))


def test_a_time_limit_runs_on_the_callers_clock():
    seen = []
    result = search(STONES, seconds=5, clock=lambda: len(seen) / 2, trace=seen.append)
    assert (result.iterations, result.seconds, result.seconds_per_iteration) == (10, 5, 0.5)
    assert_whole(result.tree)
    assert search(STONES, seconds=0, compiled=False).iterations == 1


def test_a_tree_beyond_its_memory_limit_is_refused():
    with pytest.raises(InputError, match=r"limit of 50,000 bytes.*max_memory"):
        search(load_game("connect4"), None, 10**9, max_memory=50_000, compiled=False)


@pytest.mark.parametrize("payoff", [5, nan])
def test_a_payoff_out_of_range_is_refused(payoff):
    with pytest.raises(InputError, match=r"in \[-1, 1\]"):
        search(from_sketch([payoff]), 0, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"iterations": None}, "needs a limit"),
        ({"iterations": -1}, "iterations must be"),
        ({"iterations": 1.5}, "iterations must be"),
        ({"seed": "a"}, "seed must be"),
        ({"c": nan}, "c must be"),
        ({"selection": "best"}, "selection must be"),
        ({"depth_cap": 2}, "needs an evaluator"),
        ({"exploration": 1}, "no option 'exploration'"),
        ({"policy": lambda *_: 9}, "the policy chose 9"),
        ({"trace": print, "threads": 2}, "one thread"),
        ({"trace": print, "compiled": True}, "runs in Python"),
    ],
)
def test_misuse_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        search(STONES, **{"iterations": 5} | options)
