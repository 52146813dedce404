from fractions import Fraction

import pytest
from engine.made_games import after_a_deal, blind, guess, guess_later_or_draw

from mctscheck_oracle import TooLarge, solve, solve_hidden
from mctscheck_spec.build import Turn, from_sketch
from mctscheck_spec.game import InputError

pytestmark = pytest.mark.parametrize("seat", [1, -1])


def test_the_likelier_card_is_guessed_whichever_was_dealt(seat):
    game, states = after_a_deal(lambda card: guess(card, 2, "dealt"), [1 / 3, 2 / 3], seat)
    for state in states:
        answer = solve_hidden(game, state)
        assert (answer.value, answer.best) == (seat * Fraction(1, 3), [1])


def test_a_later_choice_cannot_depend_on_the_card(seat):
    game, states = after_a_deal(guess_later_or_draw, [1 / 3] * 3, seat)
    assert (solve(game, states[0]).best, solve_hidden(game, states[0]).best) == ([0], [1])


@pytest.mark.parametrize(("sees", "value", "best"), [(False, 0, [0]), (True, -0.5, [1])])
def test_the_opponent_replies_by_what_it_sees(seat, sees, value, best):
    def world(card):
        return blind([guess(card, 2, f"saw {card}" if sees else "nothing"), -0.5], "dealt")

    game, states = after_a_deal(world, [0.5, 0.5], seat)
    answer = solve_hidden(game, states[0])
    assert (answer.value, answer.best) == (seat * value, best)


def test_with_nothing_hidden_it_is_minimax(seat):
    sketch = [[[1, -1], [0, -1]], [Turn([1, -1], odds=[0.75, 0.25]), [-1, 1]], [-1, 1]]
    game = from_sketch(sketch, seat)
    answer, expected = solve_hidden(game), solve(game)
    assert (answer.value, answer.best) == (expected.value, expected.best) == (seat / 2, [1])
    with pytest.raises(TooLarge, match="max_positions"):
        solve_hidden(game, max_positions=5)


def test_a_player_who_forgets_is_refused(seat):
    game = from_sketch(blind([[blind([1, -1], "same")], [blind([1, -1], "same")]], "top"), seat)
    with pytest.raises(InputError, match="must recall"):
        solve_hidden(game)
