"""Whether an own game's payoff ever favours each of the two players."""

from collections import Counter
from random import Random

from mctscheck.observe.harness import Harness

_GAMES, _OFTEN = 40, 5


def one_sidedness(harness: Harness, rng: Random) -> str | None:
    """What shows that it does not, although either player may make the last move."""
    [book] = harness.engine.books
    favoured: Counter[bool] = Counter()
    movers: Counter[int] = Counter()
    for _ in range(_GAMES):
        with harness.asking_the_game():
            place = book.place(())
            while place.moves:
                place = place.after(place.random_move(rng))
            end = place.turn
        favoured.update([end.payoff > 0] if end.payoff else [])
        movers[end.player] += 1
        if len(favoured) > 1:
            return None
    if min(favoured.total(), movers[1], movers[-1]) < _OFTEN:
        return None
    missing = "negative" if favoured[True] else "positive"
    return f"in {_GAMES} random games payoff() was never {missing}, whoever moved last"
