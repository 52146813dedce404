"""Sound planners put together at random: `catalogue.mixed_planners:planner_N` is the Nth."""

from math import inf
from random import Random

from catalogue.bases.engine import MoveOnly
from catalogue.bases.planner import Alone, FirstMovesOnly, MuZero, Planner
from catalogue.feature import sound_planners as listed
from catalogue.labels import as_adapter


def __getattr__(name):
    if not name.startswith("planner_"):
        raise AttributeError(name)
    rng = Random(name)
    by_playouts = [Planner, Planner, listed.KeepsStateValues.engine, listed.KeepsWholeLines.engine]
    design = rng.choice([*by_playouts, MuZero, listed.EndsAbsorb.engine])
    alone = Alone if not issubclass(design, Alone) and rng.random() < 0.6 else None
    shown = rng.choice([None, None, None, FirstMovesOnly, MoveOnly])
    discount = rng.choice([1, 0.999, 0.997, 0.99, 0.95, 0.9, 0.8, 0.6])
    # Under a steep discount, an end that absorbs really loses its payoff as it is visited.
    discount = max(discount, 0.95) if design is listed.EndsAbsorb.engine else discount
    horizon = rng.choice([None, None, 4, 8, 30]) if design in (Planner, by_playouts[-1]) else None
    settings = {"c": rng.choice([0.7, 1, 1.4, 2, 4]), "discount": discount}
    engine = type(name, tuple(filter(None, (shown, alone, design))), settings)
    engine.horizon = horizon or inf
    # With no W to read it from, a steep discount is rightly a question.
    told = rng.random() < 0.5 or (shown is MoveOnly and discount < 0.9)
    return as_adapter(engine, discount=discount if told else None, horizon=horizon)
