"""Games with hidden information: chance deals one card face down, and a player bets on it."""

from collections.abc import Callable, Iterator, Sequence

from mctscheck.cases import Position
from mctscheck.probes.source import SEATS
from mctscheck_spec.build import Sketch, Turn, from_sketch


def guessing(seat: int) -> list[Position]:
    """Two states that look alike, and in which opposite guesses win."""
    return _dealt((0.5, 0.5), lambda card: _guess(card, 2, "dealt"), seat)


def late_guesses() -> Iterator[Position]:
    """A guess that always wins for one who knows the card, and mostly loses; or a draw."""
    for seat in SEATS:
        for cards, order in ((3, 1), (3, -1), (4, 1)):

            def world(card: int, cards: int = cards, order: int = order) -> Sketch:
                waiting = _blind([_guess(card, cards, "dealt, waited, passed")], "dealt, waited")
                choices: list[Sketch] = [waiting, 0]
                return _blind(choices[::order], "dealt")

            yield _dealt([1 / cards] * cards, world, seat)[-1]


def uneven_deals() -> Iterator[Position]:
    """A bet on one card or on the rest. Neither counting cards nor the likeliest one decides."""
    for seat in SEATS:
        for odds in ((0.8, 0.1, 0.1), (0.16, 0.16, 0.36, 0.16, 0.16)):

            def world(card: int, likeliest: int = odds.index(max(odds))) -> Sketch:
                return _guess(card != likeliest, 2, "dealt")

            yield _dealt(odds, world, seat)[-1]


def _dealt(odds: Sequence[float], world: Callable[[int], Sketch], seat: int) -> list[Position]:
    """The position after each card that chance may deal."""
    cards = range(len(odds))
    deal = Turn(list(map(world, cards)), odds=odds, extra={"observations": ("deal", "deal")})
    start = Position(from_sketch(deal, seat))
    return list(map(start.after, cards))


def _blind(children: Sequence[Sketch], knowledge: str) -> Turn:
    return Turn(children, extra={"observations": (knowledge, knowledge)})


def _guess(card: int, cards: int, knowledge: str) -> Turn:
    return _blind([1 if guess == card else -1 for guess in range(cards)], knowledge)
