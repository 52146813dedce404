"""A user's compiled game gives Python's answer, or the call is refused with the cause."""

import math
from array import array
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pytest

from mctscheck_engine import Engine, search
from mctscheck_oracle import solve, solve_all
from mctscheck_spec.compiling import fast
from mctscheck_spec.compiling.vocabulary import NotCompilable
from mctscheck_spec.game import InputError
from mctscheck_spec.games import bits, compilable

pytest.importorskip("numba")

EDGES = [0, 1, -1, 2, -3, 7, 62, 63, 64, 65, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]
TEXT, TUPLE, NUMBERS = b"\x05\xff", (4, 5, 6), np.array([7, 8, 9])
BYTES = np.array([100], np.int8)


def calculate(items, which, a, b):
    if which == 0:
        return a + b
    if which == 1:
        return a - b
    if which == 2:
        a *= b
        return a
    if which == 3:
        return a // b
    if which == 4:
        return a % b
    if which == 5:
        return a << min(b, 200)
    if which == 6:
        return a >> b
    if which == 7:
        return a ** min(b, 200)
    if which == 8:
        return abs(a) ^ -b
    if which == 9:
        return sum((a, b))
    if which == 10:
        return int(a / b) + math.floor(a * 1.5)
    if which == 11:
        return 100 * len(bits(a)) + bits(a)[b]
    if which == 12:
        return items[a] + items[1]
    if which == 13:
        return TEXT[a] - TUPLE[b] - 300
    return NUMBERS[a] + ~(a > b) + (a > b) + (b > 0)


def ask(items, which, a, b):
    return calculate(items, which, a, b)


def double(index):
    return BYTES[index] + BYTES[index]


def ask_double(index):
    return double(index)


def test_each_operation_gives_pythons_answer_or_none():
    items = array("b", [3, -4, 5])
    compiled = fast.compiled_function(ask, (items, 0, 0, 0), ())
    for which in range(15):
        answered = 0
        for a, b in product(EDGES, EDGES):
            try:
                found = compiled(items, which, a, b)
            except NotCompilable:
                continue
            assert found == calculate(items, which, a, b), (which, a, b)
            answered += 1
        assert answered >= 8, which


def test_numbers_that_wrap_early_in_python_are_not_compiled():
    with pytest.raises(NotCompilable, match="may differ on numbers of the types"):
        fast.compiled_function(ask_double, (0,), ())


@compilable
class Trail(NamedTuple):
    """Add 1 or 2 to reach the goal. The state keeps every move, in `width` bits each."""

    goal: int
    width: int
    other: int = -1
    odds: Any = (0.5, 0.5)

    def initial(self):
        return 0, 0, 1

    def actions(self, state):
        return bits(0b110 if state[0] < self.goal else 0)

    def apply(self, state, action):
        # Only a long run of ones makes the trail long, so trouble comes well into a search.
        return state[0] + action, state[1] << self.width | 1 if action == 1 else 0, -state[2]

    def player(self, state):
        return 1 if state[2] > 0 else self.other

    def payoff(self, state):
        return (state[1] % 7 - 3) / 3

    def key(self, state):
        return 0


@compilable
class Rolled(NamedTuple):
    game: Any

    def initial(self):
        return self.game.initial()

    def actions(self, state):
        return self.game.actions(state)

    def apply(self, state, action):
        return self.game.apply(state, action)

    def player(self, state):
        return self.game.player(state)

    def payoff(self, state):
        return self.game.payoff(state)

    def chance(self, state, action):
        return self.game.odds[action - 1]


@pytest.fixture
def compiles_at_once(monkeypatch):
    monkeypatch.setattr("mctscheck_spec.compiling.fast.WORTH_SECONDS", 0)


def test_states_that_share_a_key_are_kept_apart():
    compiled, plain = (solve_all(Trail(20, 2), compiled=way) for way in (True, False))
    assert {s: a.value for s, a in compiled.items()} == {s: a.value for s, a in plain.items()}
    assert len(compiled) == len(plain) and (1, 2) not in compiled


def test_a_solve_that_overflows_goes_on_in_python(compiles_at_once):
    game, plain = Trail(20, 9), solve(Trail(20, 9), compiled=False)
    with pytest.warns(UserWarning, match="outgrows 64 bits"):
        answer = solve(game)
    assert (answer.value, answer.best) == (plain.value, plain.best)
    with pytest.raises(InputError, match=r"compiled=True cannot be met.*outgrows 64 bits"):
        solve(game, compiled=True)


def test_a_search_that_overflows_midway_grows_pythons_tree(compiles_at_once):
    game = Trail(60, 5)
    assert search(game, None, 100, compiled=True).compiled, "the overflow must come later"
    with pytest.warns(UserWarning, match="outgrows 64 bits"):
        result = search(game, None, 3000)
    assert not result.compiled and result.tree == search(game, None, 3000, compiled=False).tree


@compilable
class Wide(NamedTuple):
    cells: int = 81

    def initial(self):
        return -1

    def actions(self, state):
        return bits((1 << self.cells) - 1 if state < 0 else 0)

    def apply(self, state, action):
        return action

    def player(self, state):
        return 1

    def payoff(self, state):
        return 1.0 if state == 76 else -1.0


def test_more_actions_than_a_mask_holds_are_all_seen():
    with pytest.warns(UserWarning, match="more than 63 actions"):
        engine = Engine(Wide())
        assert engine.search(2000).action == 76
    assert engine.advance(76, 76)


@pytest.mark.parametrize("state", [(3, 2**70, 1), (3, 2**63, 1), (3.5, 0, 1)])
def test_a_state_that_the_compiled_code_would_misread_is_searched_in_python(state):
    engines = [Engine(Trail(9, 2), compiled=way) for way in (None, False)]
    for engine in engines:
        engine.overwrite(state)
    with pytest.warns(UserWarning, match="runs in Python"):
        assert engines[0].search(200).tree == engines[1].search(200).tree


@pytest.mark.filterwarnings("ignore:the game runs in Python")
def test_a_compiled_game_is_validated_like_any_other(compiles_at_once):
    for ask in (solve, lambda game: search(game, None, 100)):
        with pytest.raises(InputError, match=r"gave 2\. Return \+1"):
            ask(Trail(9, 2, other=2))
    with pytest.raises(InputError, match="divide each by their sum"):
        search(Rolled(Trail(9, 2, 0, (3.0, 1.0))), None, 100)
    clean = search(Rolled(Trail(9, 2, 0, (1 / 3, 2 / 3))), None, 2000, compiled=True)
    assert search(Rolled(Trail(9, 2, 0, (0.333, 0.667))), None, 2000).tree == clean.tree
