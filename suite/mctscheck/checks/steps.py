"""One iteration, read off the trees of budgets k and k+1."""

from typing import NamedTuple

from mctscheck.checks.shown import Shown


class Change(NamedTuple):
    before: Shown | None
    after: Shown

    @property
    def visits(self) -> float:
        return self.after.n - (self.before.n if self.before else 0)

    @property
    def below(self) -> "list[Change]":
        known = {c.action: c for c in self.before.children or ()} if self.before else {}
        return [Change(known.get(child.action), child) for child in self.after.children or ()]

    def walk(self) -> "list[Change]":
        changes = [self]
        for change in changes:
            changes.extend(change.below)
        return changes

    def path(self) -> "list[Change]":
        """From here down, while exactly one child gained a visit."""
        path = [self]
        while len(gained := [c for c in path[-1].below if c.visits > 0]) == 1:
            path += gained
        return path


def continues(before: Shown, after: Shown) -> bool:
    """Whether no count fell. Two unrelated searches of a noisy game do not manage that."""
    pairs = [(before, after)]
    for old, new in pairs:
        if new.n < old.n:
            return False
        for child in old.visited if old.children else ():
            if (twin := new.child(child.action)) is None:
                return False
            pairs.append((child, twin))
    return True
