"""Sound PUCT with playouts and even priors."""

from catalogue.function.puct_family import (
    Family,
    GrowingC,
    LossFirst,
    ParentFirst,
    RangeScaled,
    RootNoise,
    StartingSample,
    UnitSelection,
)
from catalogue.labels import sound


@sound(selection=None)
class PuctUndeclared(Family):
    pass


@sound(c=5.0)
class PuctWithDeclaredC(Family):
    c = 5.0


@sound()
class PuctLossFirst(LossFirst, Family):
    pass


@sound()
class PuctParentFirst(ParentFirst, Family):
    pass


@sound()
class PuctStartingSample(StartingSample, Family):
    pass


@sound()
class PuctUnitSelection(UnitSelection, Family):
    pass


@sound()
class PuctGrowingC(GrowingC, Family):
    pass


@sound()
class PuctRangeScaled(RangeScaled, Family):
    pass


@sound()
class PuctRootNoise(RootNoise, Family):
    pass
