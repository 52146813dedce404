"""Rewards and a discount, in the oracle and in the reference engine."""

import json
from fractions import Fraction
from typing import NamedTuple

import msgspec
import numpy as np
import pytest
from catalogue.games import Race
from engine.made_games import after_a_deal, blind, nodes, seeded
from hypothesis import given
from hypothesis import strategies as st

from mctscheck.adapters.own_game import open_game
from mctscheck_engine import Engine, search
from mctscheck_oracle import alpha_beta, minimax, random_play, solve, solve_all, solve_hidden
from mctscheck_spec.build import Turn, from_sketch, tabulate
from mctscheck_spec.game import Estimate, InputError
from mctscheck_spec.games import bits, compilable
from mctscheck_spec.strategies import tables
from mctscheck_spec.table import Row, Table

SMALL_RETURNS = {"payoffs": (-0.5, 0, 0.25), "rewards": (-0.1, 0, 0.1), "again": 0.3, "chance": 0.2}
games = st.sampled_from([1, 0.9, 0.5]).flatmap(lambda g: tables(discount=g, **SMALL_RETURNS))


@st.composite
def meeting_games(draw):
    """For one agent or two, with chance, and with lines that meet at different depths."""
    rng = draw(st.randoms(use_true_random=True))
    movers = rng.choice([(1,), (1, 0), (1, -1), (1, -1, 0)])
    rows = [Row(1, payoff=rng.choice((-1, 0, 0.5, 1))) for _ in range(4)]
    for state in range(4, 16):
        below = tuple(rng.sample(range(state), rng.randint(1, 3)))
        player, rewards = rng.choice(movers), tuple(rng.choice((-7, 0, 0.1, 3)) for _ in below)
        odds = () if player else {1: (1.0,), 2: (0.25, 0.75), 3: (0.2, 0.3, 0.5)}[len(below)]
        rows.append(Row(player, tuple(range(len(below))), below, chance=odds, rewards=rewards))
    return Table(tuple(rows), 15, discount=rng.choice((1, 0.997, 0.9, 0.3)))


def value_iteration(table, *, uniform=False):
    """Each state's action values, by sweeps. An end pays on the way in, and then absorbs."""
    values = np.zeros(len(table.states))
    paid_on_entry = np.array([row.payoff or 0 for row in table.states])
    for _ in table.states:
        worth = [
            np.array(row.rewards)
            + (paid_on_entry + table.discount * values)[np.array(row.successors, int)]
            for row in table.states
        ]
        for state, (row, each) in enumerate(zip(table.states, worth, strict=True)):
            if row.chance:
                values[state] = each @ row.chance
            elif row.actions:
                values[state] = each.mean() if uniform else row.player * max(row.player * each)
    return values + paid_on_entry, worth


@seeded
@given(meeting_games())
def test_the_oracle_agrees_with_value_iteration(game):
    values, worth = value_iteration(game)
    for state, listed in solve_all(game).items():
        best = np.flatnonzero(abs(worth[state] - values[state]) < 1e-9).tolist()
        for answer in (listed, solve(game, state), minimax(game, state)):
            assert answer.value == pytest.approx(values[state])
            assert answer.best == (best if game.player(state) else [])
    expected, _ = value_iteration(game, uniform=True)
    for state, value in random_play(game).items():
        assert value == pytest.approx(expected[state])


def now_or_later(discount, seat=1):
    """0.5 at once, or 1 with the third move."""
    later = Turn([Turn([0], rewards=[1])])
    return from_sketch(Turn([0, later], rewards=[0.5, 0]), seat, discount=discount)


@pytest.mark.parametrize("seat", [1, -1])
@pytest.mark.parametrize(("discount", "best"), [(0.6, 0), (0.8, 1)])
def test_the_choice_between_now_and_later_follows_the_discount(discount, best, seat):
    game = now_or_later(discount, seat)
    assert solve(game).best == [search(game, 0, 300).action] == [best]


def test_equal_sums_tie_exactly():
    game = from_sketch(Turn([Turn([0], rewards=[0.2]), 0], rewards=[0.1, 0.3]))
    assert (solve(game).value, solve(game).best) == (Fraction(3, 10), [0, 1])


def test_an_estimate_is_discounted_where_a_payoff_is_not():
    game = from_sketch(Turn([Turn([[0]], rewards=[0.25])], rewards=[0.125]), discount=0.5)
    expected = 0.125 + 0.5 * 0.25 + 0.25 * 1
    assert solve(game, depth=2, heuristic=lambda _: 1).value == expected
    assert search(game, 0, 1, evaluator=lambda _: Estimate(1, {}), depth_cap=1).tree.w == expected
    assert search(game, 0, 1, evaluator=lambda _: Estimate(1, {})).tree.w == 0.125 + 0.5 * 1
    assert solve(from_sketch([[1]], discount=0.5)).value == 0.5


def line_return(game, state, moves):
    total = 0.0
    for number, action in enumerate(moves):
        total += game.discount**number * game.reward(state, action)
        state = game.apply(state, action)
    return total + game.discount ** (len(moves) - 1) * game.payoff(state)


@seeded
@given(games, st.integers(1, 60))
def test_each_node_holds_the_returns_of_the_lines_through_it(game, iterations):
    seen, totals = [], {}
    root = search(game, 0, iterations, trace=seen.append).tree
    for path, playout, outcome in seen:
        assert outcome == pytest.approx(line_return(game, 0, path + playout))
        state = 0
        for depth, action in enumerate(path):
            place = tuple(path[: depth + 1])
            totals[place] = totals.get(place, 0) + line_return(game, state, path[depth:] + playout)
            state = game.apply(state, action)
    assert root.w == pytest.approx(sum(child.w for child in root.children))
    for place, total in totals.items():
        node = root
        for action in place:
            [node] = [child for child in node.children if child.action == action]
        assert node.w == pytest.approx(game.player(0) * total)


@pytest.mark.parametrize("batch_size", [None, 1, 5])
@seeded
@given(games, st.booleans())
def test_compiled_trees_are_equal(batch_size, game, any_scale):
    pytest.importorskip("numba")
    options = {"any_scale": any_scale}
    if batch_size:
        options |= {"batch_size": batch_size, "evaluator": lambda s: (s % 3 / 9, {s % 4: 1, 1: 2})}
    fast, slow = (search(game, 0, 150, compiled=way, **options) for way in (True, False))
    assert fast.compiled and fast.tree == slow.tree


def test_a_re_root_takes_the_step_out_of_the_roots_total():
    engine = Engine(from_sketch(Turn([[[1]]], rewards=[0.25]), discount=0.5), player=1)
    assert engine.search(10).tree.w == 10 * (0.25 + 0.25)
    assert engine.commit(0, 0) and engine.search(2).tree.w == 12 * 0.5


def test_rewards_are_averaged_over_what_is_hidden():
    def world(card):
        wait = Turn([blind([0.5], "waited")], odds=[1.0], rewards=[0.25 * card])
        wait.extra = {"observations": ("waiting", "waiting")}
        choice = blind([0, wait], "dealt")
        choice.rewards = [0.5 - card, 0]
        return choice

    game, dealt = after_a_deal(world, [0.5, 0.5])
    game = msgspec.structs.replace(game, discount=0.5)
    exact, found = solve_hidden(game, dealt[0]), search(game, dealt[0], 3000)
    assert (exact.value, exact.best) == (0.5 * 0.125 + 0.25 * 0.5, [found.action])
    waited = found.tree.children[1]
    assert waited.w / waited.n == pytest.approx(float(exact.value), abs=0.01)


@compilable
class Corridor(NamedTuple):
    """One agent takes a prize and stops, or pays to walk on to a larger one."""

    size: float
    discount: float = 0.9

    def initial(self):
        return 0

    def actions(self, state):
        return bits(0b11 if 0 <= state < 5 else 0)

    def apply(self, state, action):
        return state + 1 if action else -1

    def player(self, state):
        return 1

    def reward(self, state, action):
        return self.size * (-1 if action else 2 + state * state)

    def payoff(self, state):
        return 0


@pytest.mark.parametrize("selection", ["uct", "puct"])
def test_any_scale_chooses_alike_at_every_scale(selection):
    def visits(size):
        result = search(
            Corridor(size), None, 400, any_scale=True, selection=selection, compiled=False
        )
        return result.action, [node.n for node in nodes(result.tree)]

    assert visits(1 / 128) == visits(1.0) == visits(128.0)
    assert [visits(1.0)[0]] == solve(Corridor(1.0)).best == [1]


def test_a_users_game_has_its_rewards_in_every_form():
    pytest.importorskip("numba")
    game = Corridor(1 / 32)
    assert solve(game).value == solve(tabulate(game)).value != 0
    assert search(game, None, 99, compiled=True).tree == search(tabulate(game), 0, 99).tree
    assert random_play(game, compiled=True)[0] == random_play(tabulate(game))[0]


def test_returns_out_of_range_are_refused_with_the_way_out():
    with pytest.raises(InputError, match="any_scale=True"):
        search(Corridor(1.0), None, 50, compiled=False)
    with pytest.raises(InputError, match="use solve"):
        alpha_beta(Corridor(1.0))


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"discount": 0}, "above 0"),
        ({"discount": lambda self: 0.9}, "Make it a number"),
        ({"reward": lambda self, state: 1}, r"reward\(state, action\)"),
        ({"reward": lambda self, state, action: None}, "gave None"),
    ],
)
@pytest.mark.parametrize("way", [solve, tabulate, lambda game: search(game, None, 5)])
def test_a_misunderstood_member_is_named(members, words, way):
    with pytest.raises(InputError, match=words):
        way(type("Odd", (Race,), members)())


def test_a_file_holds_rewards_and_a_discount_only_where_there_are_any(tmp_path):
    file, game = tmp_path / "g.json", now_or_later(0.8)
    file.write_bytes(msgspec.json.encode(game))
    assert open_game(str(file)) == game
    plain = json.loads(msgspec.json.encode(tabulate(Race())))
    assert list(plain) == ["states", "start", "schema"] and "rewards" not in plain["states"][0]
    short = [{"player": 1, "successors": [1, 1], "rewards": [1]}, {"payoff": 0}]
    for change, words in [({"discount": 1.5}, "at most 1"), ({"states": short}, "but 1 rewards")]:
        file.write_text(json.dumps(plain | change))
        with pytest.raises(InputError, match=words):
            open_game(str(file))
