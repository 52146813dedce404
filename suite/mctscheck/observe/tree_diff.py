"""One iteration, read off the trees of budgets k and k+1."""

from typing import NamedTuple

from mctscheck.observe.trees import ObservedNode


class Change(NamedTuple):
    """One node in both trees. `before` is None for a node that the iteration added."""

    before: ObservedNode | None
    after: ObservedNode

    @property
    def visits(self) -> float:
        return self.after.n - (self.before.n if self.before else 0)

    @property
    def below(self) -> list[Change]:
        known = {c.action: c for c in self.before.children or ()} if self.before else {}
        return [Change(known.get(child.action), child) for child in self.after.children or ()]

    def walk(self) -> list[Change]:
        changes = [self]
        for change in changes:
            changes.extend(change.below)
        return changes

    def path(self) -> list[Change]:
        """From here down, while exactly one child gained a visit."""
        path = [self]
        while len(gained := [c for c in path[-1].below if c.visits > 0]) == 1:
            path += gained
        return path


def continues(before: ObservedNode, after: ObservedNode) -> bool:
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


def within_budget(budget: int, at_root: float, passed_down: float) -> bool:
    """One visit beyond the budget may set up the root."""
    return at_root <= budget + 1 and passed_down <= budget


def one_more_iteration(before: ObservedNode, after: ObservedNode, budget: int) -> Change | None:
    """The step from `before` to `after`, which had `budget`; None if they are no such pair."""
    gained = max(after.n - before.n, after.passed_down - before.passed_down)
    # A search that stops early, by what is left of its budget, may go on for several more.
    caught_up = gained > 1 and within_budget(budget, after.n, after.passed_down)
    return Change(before, after) if continues(before, after) and not caught_up else None
