"""Tables that outlive a search, in engines that show their tree."""

from catalogue.bases.edges import EdgeTable
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty(
    "replay.isolated",
    "outlives-a-search",
    "The table of edges is shared by all searches, and its tree is shown.",
)
class SharedTableShown(EdgeTable):
    def new_table(self, table={}):  # noqa: B006
        return table


@faulty(
    "replay.isolated",
    "outlives-a-search",
    "Each state's actions are cached on the class, for every later game.",
)
class SharedActionCache(Uct):
    actions = {}  # noqa: RUF012

    def legal(self, state):
        return list(self.actions.setdefault(state, super().legal(state)))
