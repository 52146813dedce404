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
from mctscheck import export_tree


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


@sound()
class PuctStartingSampleShownAsMean(StartingSample, Family):
    def export(self):
        return export_tree(
            self.root, lambda n: (n.action, n.visits, n.visits * self.q(n)), lambda n: n.children
        )
