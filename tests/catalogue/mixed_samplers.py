"""Sound samplers put together at random: `catalogue.mixed_samplers:sampler_N` is the Nth."""

from random import Random

from catalogue.bases import sampler as parts
from catalogue.bases.engine import MoveOnly
from catalogue.feature import sound_samplers as listed
from catalogue.labels import as_adapter


def __getattr__(name):
    if not name.startswith("sampler_"):
        raise AttributeError(name)
    rng = Random(name)
    scoring = rng.choice([None, None, parts.NoEnds, parts.NoEnds, parts.TwoPlayers])
    lone = scoring is not parts.TwoPlayers
    # Its virtual loss would be a win for the second player.
    growth = rng.choice([None, None, parts.OutOfOrder, parts.Widening, *[parts.InFlight] * lone])
    answer = rng.choice([None, parts.BestLeaf, listed.AnswersByVote.engine]) if lone else None
    # A virtual loss is made for a sum.
    leans = lone and growth is not parts.InFlight and rng.random() < 0.2
    backup = listed.BacksUpTheBest.engine if leans else None
    shown = MoveOnly if rng.random() < 0.15 else None
    settings = {"c": rng.choice([0.1, 0.3, 0.7, 1.0, 1.4, 2.0, 4.0])}
    if growth in (parts.Widening, parts.InFlight):
        settings |= {"k": rng.choice([1, 1.5, 2, 3, 5]), "workers": rng.choice([2, 4, 8])}
    else:
        settings |= {"draws": rng.choice([2, 2, 3, 4, 5, 8])}
    bases = tuple(filter(None, (shown, scoring, growth, answer, backup, parts.Sampler)))
    limit = rng.choice([5, 10, 16, 20, 30, 50, 50, 50, 100, None])
    return as_adapter(type(name, bases, settings), max_iterations=limit)
