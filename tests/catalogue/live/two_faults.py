"""Engines with a fault that a script finds, beside one that only long random steps reach."""

from catalogue.bases.live import Cancel, Versioned


class VersionsWrapRound(Cancel, Versioned):
    def is_current(self, version):
        return (version - self.version) % 5 == 0


class AlsoAttachesEarly(VersionsWrapRound):
    def expand(self, node):
        return self.add_child(node, node.untried[0])


class AlsoCountsTwice(VersionsWrapRound):
    def update(self, node, outcome):
        super().update(node, outcome)
        node.total += outcome
