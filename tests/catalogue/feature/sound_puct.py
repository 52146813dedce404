"""Sound PUCT with an evaluator: each variation alone, and as well-known engines combine them."""

from catalogue.feature.evaluator import Guided
from catalogue.function.puct_family import (
    Batched,
    CountsChildren,
    DropsCollisions,
    Family,
    GrowingC,
    LossFirst,
    ParentFirst,
    ParentFirstByMass,
    RangeScaled,
    RootNoise,
    StartingSample,
    UnitSelection,
    WholeBatches,
    WinFirst,
    ZeroAfterScaling,
)
from catalogue.labels import sound


class GuidedFamily(Family, Guided):
    pass


@sound(selection=None)
class GuidedUndeclared(GuidedFamily):
    pass


@sound(c=1.0)
class GuidedSmallC(GuidedFamily):
    c = 1.0


@sound()
class GuidedLossFirst(LossFirst, GuidedFamily):
    pass


@sound()
class GuidedWinFirst(WinFirst, GuidedFamily):
    pass


@sound()
class GuidedParentFirst(ParentFirst, GuidedFamily):
    pass


@sound()
class GuidedParentFirstByMass(ParentFirstByMass, GuidedFamily):
    pass


@sound()
class GuidedStartingSample(StartingSample, GuidedFamily):
    pass


@sound()
class GuidedCountsChildren(CountsChildren, GuidedFamily):
    pass


@sound(c=1.25)
class GuidedUnitSelection(UnitSelection, GuidedFamily):
    pass


@sound()
class GuidedGrowingC(GrowingC, GuidedFamily):
    c = 1.25


@sound()
class GuidedFastGrowingC(GrowingC, GuidedFamily):
    c, base = 1.25, 100


@sound()
class GuidedRangeScaled(RangeScaled, GuidedFamily):
    pass


@sound()
class GuidedRootNoise(RootNoise, GuidedFamily):
    pass


@sound()
class GuidedBatches(Batched, GuidedFamily):
    pass


@sound()
class GuidedWholeBatches(WholeBatches, GuidedFamily):
    pass


@sound()
class GuidedDropsCollisions(DropsCollisions, GuidedFamily):
    pass


@sound()
class LikeAlphaZero(RootNoise, GrowingC, UnitSelection, ZeroAfterScaling, GuidedFamily):
    pass


@sound()
class LikeMuZero(GrowingC, RangeScaled, ZeroAfterScaling, GuidedFamily):
    pass


@sound(selection=None)
class LikeMuZeroUndeclared(GrowingC, RangeScaled, ZeroAfterScaling, GuidedFamily):
    pass


@sound()
class LikeMuZeroInSelfPlay(RootNoise, GrowingC, RangeScaled, ZeroAfterScaling, GuidedFamily):
    pass


@sound()
class LikeLeela(DropsCollisions, ParentFirstByMass, CountsChildren, GrowingC, GuidedFamily):
    c = 1.75


@sound()
class LikeMinigo(
    WholeBatches, DropsCollisions, StartingSample, CountsChildren, GrowingC, GuidedFamily
):
    pass
