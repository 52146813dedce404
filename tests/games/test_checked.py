"""Games as people first write them give the right result, or are told what to write."""

import json
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from catalogue.games import MovesInPlace, NeverEnds, Race
from engine.made_games import after_a_deal, guess_later_or_draw

from mctscheck.adapters.own_game import open_game
from mctscheck_engine import Engine, search
from mctscheck_oracle import random_play, solve, solve_all
from mctscheck_spec.build import tabulate
from mctscheck_spec.game import InputError
from mctscheck_spec.games import load_game
from mctscheck_spec.probabilities import intended, odds_fault

WAYS = {
    "solve": lambda game: solve(game).best,
    "solve_all": lambda game: solve_all(game)[game.initial()].best,
    "tabulate": lambda game: solve(tabulate(game)).best,
    "search": lambda game: [search(game, None, 3000).action],
    "Engine": lambda game: [Engine(game).search(3000).action],
}
every_way = pytest.mark.parametrize("way", WAYS)


def race(**methods):
    """Race, in which the one winning move is 1, with some methods replaced."""
    return type("Odd", (Race,), {name: staticmethod(f) for name, f in methods.items()})()


def steps(state):
    return Race().actions(state)


@every_way
@pytest.mark.parametrize(
    "methods",
    [
        {"actions": lambda s: np.array(steps(s), dtype=int)},
        {"actions": lambda s: iter(steps(s))},
        {"actions": lambda s: set(steps(s))},
        {"actions": lambda s: steps(s)[::-1]},
        {"player": lambda s: np.int8(s[1])},
        {"player": lambda s: s[1] if steps(s) else None},
        {"payoff": lambda s: s[1] < 0},
        {"payoff": lambda s: np.float32(-s[1])},
    ],
)
def test_an_answer_with_one_meaning_gives_the_right_move(way, methods):
    assert WAYS[way](race(**methods)) == [1]


@every_way
@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"player": lambda s: 1 if s[1] > 0 else 2}, r"gave 2\. Return \+1 for"),
        ({"player": lambda s: 0 if s[1] > 0 else 1}, "0 means that chance moves"),
        ({"player": lambda s: s[1] > 0}, r"gave False\. Return \+1 for"),
        ({"player": lambda s: "XO"[s[1] < 0]}, r"gave 'X'\. Return \+1 for"),
        ({"payoff": lambda s: None}, "gave None.*Return one number"),
        ({"payoff": lambda s: (-s[1], s[1])}, "Return one number, for player"),
        ({"actions": lambda s: steps(s) or None}, "empty at the end"),
        ({"worlds": lambda s: [(s, 1)]}, r"has no observation\(\)"),
    ],
)
def test_any_other_answer_is_refused_with_what_to_write(way, methods, words):
    with pytest.raises(InputError, match=words):
        WAYS[way](race(**methods))


@every_way
def test_moving_in_place_is_refused(way):
    with pytest.raises(InputError, match="changed the state that it was given"):
        WAYS[way](MovesInPlace())


def test_named_actions_need_numbers_only_in_a_table():
    game = race(
        actions=lambda s: ["ab"[step - 1] for step in steps(s)],
        apply=lambda s, a: (s[0] + 1 + (a == "b"), -s[1]),
    )
    assert WAYS["solve"](game) == WAYS["search"](game) == ["a"]
    with pytest.raises(InputError, match="number the moves"):
        tabulate(game)


@pytest.mark.parametrize("kind", [list, np.array])
def test_unhashable_states_can_be_searched_but_not_stored(kind):
    game = race(apply=lambda s, a: kind([s[0] + a, -s[1]]) if s[0] else (a, -1))
    assert WAYS["search"](game) == [1]
    for store in (solve, solve_all, random_play, tabulate):
        with pytest.raises(InputError, match=r"not hashable. Make states of tuples"):
            store(game)


def test_an_engine_cannot_follow_states_that_do_not_compare():
    with pytest.raises(InputError, match="not hashable"):
        Engine(Race(), np.array([0, 1]))


@pytest.mark.parametrize("exact", [solve, tabulate])
def test_luck_inside_apply_has_no_exact_answer(exact):
    rng = Random(0)
    with pytest.raises(InputError, match="another state each time"):
        exact(race(apply=lambda s, a: (s[0] + a + rng.random(), -s[1])))


def test_a_fractional_promise_hides_no_move():
    game = race(promise=lambda s, a: 0.5 if a == 1 else 0)
    for state, listed in solve_all(Race()).items():
        assert solve(game, state).value == listed.value


@dataclass
class Gamble:
    """Take `sure`, or roll: the first outcome wins and the others lose."""

    odds: tuple
    sure: float

    def initial(self):
        return "start"

    def actions(self, state):
        return list(range({"start": 2, "roll": len(self.odds)}.get(state, 0)))

    def apply(self, state, action):
        return ("sure", "roll")[action] if state == "start" else ("win", "lose")[action > 0]

    def player(self, state):
        return 0 if state == "roll" else 1

    def chance(self, state, action):
        return self.odds[action]

    def payoff(self, state):
        return {"sure": self.sure, "win": 1, "lose": -1}[state]


@every_way
@pytest.mark.parametrize("odds", [(3, 1), (75, 25), (0.5, 0.49), (1, 1), (1.5, -0.5), (None, 1)])
def test_weights_are_no_probabilities(way, odds):
    with pytest.raises(InputError, match=r"the state 'roll' has .*probabilities"):
        WAYS[way](Gamble(odds, 0.6))


@pytest.mark.parametrize(
    ("odds", "first"),
    [
        ((0.1666667,) * 6, Fraction(1, 6)),
        ((0.17,) * 6, Fraction(1, 6)),
        ((0.333,) * 3, Fraction(1, 3)),
        ((0.333, 0.667), Fraction(1, 3)),
        ((0.333, 0.666), Fraction(1, 3)),
        ((0.334, 0.333, 0.333), Fraction(1, 3)),
        (tuple(np.float32([0.1, 0.9]).tolist()), Fraction(1, 10)),
        (tuple(round((6 - abs(7 - eyes)) / 36, 3) for eyes in range(2, 13)), Fraction(1, 36)),
    ],
)
def test_rounded_probabilities_give_the_clean_result(odds, first, tmp_path):
    game = Gamble(odds, float(2 * first - 1))
    rows = [
        {"player": 1, "successors": [1, 2]},
        {"payoff": game.sure},
        {"player": 0, "successors": [3] + [4] * (len(odds) - 1), "chance": odds},
        {"payoff": 1},
        {"payoff": -1},
    ]
    (tmp_path / "g.json").write_text(json.dumps({"states": rows}))
    for form in (game, tabulate(game), open_game(str(tmp_path / "g.json"))):
        assert (solve(form).value, solve(form).best) == (2 * first - 1, [0, 1])


@pytest.mark.parametrize(
    "odds", [(0.33, 0.67), (0.501, 0.499), (0.001, 0.999), (0.123, 0.877), (1e-20, 1.0), (1,)]
)
def test_probabilities_that_add_up_are_otherwise_taken_as_written(odds):
    assert intended(odds) == odds and odds_fault(odds) is None


TRAPPED = race(actions=lambda s: [1], apply=lambda s, a: (1 - s[0], -s[1]))


@pytest.mark.parametrize("game", [TRAPPED, NeverEnds(), load_game(f"stones:{10**18}")])
def test_a_playout_without_end_is_refused(game, monkeypatch):
    monkeypatch.setattr("mctscheck_engine.options.LONGEST_LINE", 2000)
    with pytest.raises(InputError, match=r"has not ended.*Put a move counter"):
        search(game, None, 5, c=1, compiled=False)


def test_a_playout_without_end_does_not_outlast_the_time_limit(monkeypatch):
    monkeypatch.setattr("mctscheck_engine.budget.GRACE_SECONDS", -1)
    with pytest.raises(InputError, match="the time ran out in the first playout"):
        search(TRAPPED, seconds=0)
    # The first action ends the game, so one iteration is done before the endless one.
    escape = race(actions=lambda s: {0: [1, 2], 1: []}.get(s[0], [0]))
    monkeypatch.setattr("mctscheck_engine.budget.GRACE_SECONDS", -1000)
    assert search(escape, seconds=100).visits == {1: 1, 2: 0}


def test_a_cycle_with_a_way_out_can_be_searched_but_has_no_exact_answer():
    game = race(actions=lambda s: [0, *steps(s)] if steps(s) else [])
    assert search(game, (8, 1), 200).action == 2
    for exact in (solve, solve_all, tabulate):
        with pytest.raises(InputError, match=r"has a cycle.*Put a move counter"):
            exact(game)


def test_a_table_may_not_leave_out_what_is_hidden():
    game, dealt = after_a_deal(guess_later_or_draw, [1 / 3] * 3)
    assert len(tabulate(game).states) == len(game.states)
    with pytest.raises(InputError, match="tabulate from before the deal"):
        tabulate(game, dealt[0])


def test_running_out_of_memory_is_a_refusal():
    def payoff(state):
        raise MemoryError

    with pytest.raises(InputError, match="memory, which ran out"):
        solve(race(payoff=payoff))
