"""Ways to play a line of an own game, each of which reaches another kind of position."""

from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random
from statistics import fmean

from mctscheck.adapters.rulebook import Place
from mctscheck.subgames import Name

Style = Callable[[Place, Random], Place]
"""Makes a player's move. A style may remember what it has seen along its line."""

LOOKS_A_MOVE = 8
_LOOK_AHEAD = 32
_EFFORTS = ((30, 1, 2), (18, 1, 3), (0, 2, 4))
"""Among more than so many actions: how many quiet ones to try, and with how many playouts each."""

at_random: Style = Place.step


def lasting(place: Place, rng: Random) -> Place:
    """Puts off the end, and so reaches crowded positions. There threats pile up."""
    for name in rng.sample(list(place.moves), len(place.moves)):
        if (after := place.after(name)).moves:
            break
    return after


def sparing_zero(place: Place, rng: Random) -> Place:
    """As `lasting`, but action 0 is left until it is the only one."""
    names = [name for name in place.moves if name != 0] or [0]
    while True:
        after = place.after(names.pop(rng.randrange(len(names))))
        if after.moves or not names:
            return after


def careful(place: Place, rng: Random) -> Place:
    """As `lasting`; and among few actions it lets no reply end the game, if that can be helped."""
    if len(place.moves) <= LOOKS_A_MOVE:
        for name in rng.sample(list(place.moves), len(place.moves)):
            after = place.after(name)
            if after.moves and all(after.after(reply).moves for reply in after.moves):
                return after
    return lasting(place, rng)


class Blocking:
    """As `lasting`, but it first takes the moves by which the other player was seen to win."""

    def __init__(self) -> None:
        self._threats = defaultdict[int, set[Name]](set)

    def __call__(self, place: Place, rng: Random) -> Place:
        own, other = self._threats[place.turn.player], self._threats[-place.turn.player]
        names = rng.sample(list(place.moves), len(place.moves))
        names.sort(key=lambda name: (name in own, name not in other))
        looks, found = max(LOOKS_A_MOVE, len(names) // 3), None
        for looked, name in enumerate(names, 1):
            if (after := place.after(name)).moves:
                found = found or after
            else:
                own.add(name)
            if found and looked >= looks:
                break
        return found or after


class Stalling:
    """Uses up the moves that never decide a playout, and parries once playouts get short.

    On a board that fills up, that leaves a few cells which all matter, and a game still undecided.
    """

    def __init__(self, spared: Name | None) -> None:
        self.plies = 0
        """What its playouts have cost."""
        self._spared = spared
        self._wins = Counter[tuple[int, Name]]()
        """How often each player has won a playout by each move."""

    def __call__(self, place: Place, rng: Random) -> Place:
        names = rng.sample(list(place.moves), len(place.moves))
        mover, wins = place.turn.player, self._wins
        names.sort(key=lambda name: (name == self._spared, wins[1, name] + wins[-1, name]))
        _, tried, playouts = next(effort for effort in _EFFORTS if len(names) > effort[0])

        def promise(after: Place) -> float:
            ends = [after.playout(rng, _LOOK_AHEAD) for _ in range(playouts)]
            lengths = [len(end.line) - len(place.line) for end in ends]
            self.plies += sum(lengths)
            payoffs = [end.turn.payoff or 0 for end in ends]
            won = zip(payoffs, ends, strict=True)
            wins.update((1 if payoff > 0 else -1, end.line[-1]) for payoff, end in won if payoff)
            return fmean(lengths) - 2 * abs(fmean(payoffs))

        promises = {after: promise(after) for after in map(place.after, names[:tried])}
        if max(promises.values()) < min(len(names), _LOOK_AHEAD) / 2:
            parry = place.after(max(names, key=lambda n: wins[-mover, n] - wins[mover, n]))
            promises[parry] = promise(parry)
        return max(promises, key=promises.__getitem__)
