"""Sound variations in random combinations. `catalogue.mixed:engine_123` is `mixed(123)`."""

from functools import cache
from random import Random

from catalogue.bases.uct import Uct
from catalogue.feature.sound_puct import GuidedFamily
from catalogue.function import puct_family as puct
from catalogue.function import solvers
from catalogue.function import sound_backups as backups
from catalogue.function import sound_bandits as bandits
from catalogue.function import sound_growth as growth
from catalogue.function import sound_habits as habits
from catalogue.function import sound_scales as scales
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


PUCT_GROUPS = (
    (puct.Batched, puct.WholeBatches, puct.DropsCollisions),
    (puct.RootNoise,),
    (puct.GrowingC,),
    (puct.CountsChildren,),
    (puct.UnitSelection, puct.RangeScaled),
    (puct.LossFirst, puct.WinFirst, puct.ParentFirst, puct.ParentFirstByMass, puct.StartingSample),
)
# These rewrite much of the search, so they combine only with habits that stand outside it.
DESIGNS = (
    *(backups.DiscountsInTree, backups.DiscountsEveryPly),
    *(backups.BlendsBestChild, backups.BlendsBestOutcome),
    *(bandits.Rave, bandits.Ucb1Tuned, bandits.ThompsonSampling, bandits.SequentialHalving),
    *(bandits.ProgressiveWidening, bandits.ProgressiveBias),
    *(scales.SelectsOnUnitScale, scales.CGrowsWithVisits, scales.ScalesByRange),
    *(solvers.ShowsProofs, solvers.ProvesNoDraws, growth.ExpandsByCoin),
)


def _drawn(groups, rng):
    return [rng.choice(group) for group in groups if rng.random() < 0.4]


def _uct(rng):
    bases = [variation.engine for variation in _drawn(GROUPS, rng)]
    c = 0.7 * (4 / 0.7) ** rng.random()  # on -1..1
    c /= 2 if values.UnitScale.engine in bases else 1
    return [*bases, Uct], {"c": c}, {"c": rng.choice((c, None))}


def _puct(rng):
    bases = _drawn(PUCT_GROUPS, rng)
    c = 5 ** rng.random()  # on -1..1
    c /= 2 if {puct.UnitSelection, puct.RangeScaled} & set(bases) else 1
    declared = {"c": rng.choice((c, None)), "selection": rng.choice(("puct", None))}
    return [*bases, rng.choice((puct.Family, GuidedFamily))], {"c": c}, declared


def _design(rng):
    bases = [variation.engine for variation in [*_drawn(GROUPS[1:3], rng), rng.choice(DESIGNS)]]
    return bases, {}, {}


@cache
def mixed(number):
    """The adapter of one combination. Its `__doc__` names the variations and the settings."""
    rng = Random(number)
    bases, fields, declared = rng.choices((_uct, _puct, _design), (5, 4, 1))[0](rng)
    declared["draws"] = rng.random() < 0.9
    engine = type(f"engine_{number}", tuple(bases), fields | {"__module__": __name__})
    search = as_adapter(engine, **declared)
    search.__doc__ = f"{', '.join(base.__name__ for base in bases)}, {fields}, declares {declared}"
    return search


def __getattr__(name):
    prefix, _, number = name.partition("_")
    if prefix != "engine" or not number.isdecimal():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return mixed(int(number))
