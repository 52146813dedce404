"""Sound variations in random combinations. `catalogue.mixed:engine_123` is `mixed(123)`."""

from functools import cache
from random import Random

from catalogue.bases.uct import Uct
from catalogue.function import sound_growth as growth
from catalogue.function import sound_habits as habits
from catalogue.function import sound_selection as selection
from catalogue.function import sound_values as values
from catalogue.labels import as_adapter

# At most one of each group is drawn. An earlier group wraps a later one, so the order matters:
# the view is changed before the scale, and proven moves are set apart before the final rule.
GROUPS = (
    (habits.ShowsMoveOnly, habits.ShowsRootChildren, habits.ShowsNoTotals),
    (habits.CrashesWithoutChildren, habits.RefusesTinyBudgets),
    (
        habits.GlobalGenerator,
        habits.GlobalGeneratorUnseeded,
        habits.Unseeded,
        habits.ModuleGenerator,
    ),
    (habits.DeepCopies,),
    (selection.Solver, selection.NoBonusWhenFinished),
    (selection.RandomTies,),
    (selection.FinalByMean, selection.FinalByVisitsThenMean, selection.FinalSampled),
    (selection.LogOfOneMore, selection.EpsilonInDivisor, selection.ParentCountFromChildren),
    (growth.RootSampledFirst, growth.OneIterationShort, growth.StopsOnForcedMove),
    (growth.StopsWhenAhead,),
    (growth.ChildrenAtOnce, growth.DelayedExpansion, growth.KeptPlayouts, growth.PopsTheGamesList),
    (growth.RandomOrder,),
    (values.RootTotalUnused,),
    (values.AveragedPlayouts,),
    (values.FirstPlayersView, values.MoversView, values.NextPlayersView),
    (values.UnitScale,),
    (values.RunningMeans, values.Float32Means),
    (values.FloatCounts,),
)


@cache
def mixed(number):
    """The adapter of one combination. Its `__doc__` names the variations and c."""
    rng = Random(number)
    chosen = [rng.choice(group) for group in GROUPS if rng.random() < 0.4]
    c = 0.7 * (4 / 0.7) ** rng.random()  # on -1..1
    own_c = c / 2 if values.UnitScale in chosen else c
    bases = (*(variation.engine for variation in chosen), Uct)
    engine = type(f"engine_{number}", bases, {"c": own_c, "__module__": __name__})
    search = as_adapter(engine, c=rng.choice((own_c, None)))
    search.__doc__ = ", ".join([*(variation.__name__ for variation in chosen), f"c={c:.2f}"])
    return search


def __getattr__(name):
    prefix, _, number = name.partition("_")
    if prefix != "engine" or not number.isdecimal():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return mixed(int(number))
