"""backup.*: what one iteration changes."""

from collections.abc import Sequence
from itertools import pairwise

from mctscheck.infer.conventions import Convention, tolerance
from mctscheck.observe.failures import Symptom, broken
from mctscheck.observe.tree_diff import Change
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each

_UNSEEN_BLEND = 0.1
"""So small a share of the best value, blended into W, can hide in the sums and show only here."""


@on_each(
    "backup.path",
    probes.sweeps,
    observe.next_iteration,
    observe.budget,
    observe.possible_conventions,
)
def path(root: Change | None, earlier: int, conventions: Sequence[Convention]) -> int:
    """`root` is what changed in the iteration after `earlier` ones."""
    if root is None:
        return 0
    step = f"iteration {earlier + 1}"
    changed = [change for change in root.walk()[1:] if change.visits or _total_moved(change)]
    if not changed and not root.visits:
        return 0
    line = root.path()
    for change in line:
        if abs(change.visits - 1) > 1e-6:
            summary = f"{step} added {change.visits:g} visits to {change.after.name}"
            raise broken(summary, node=change.after)
    on_line = {change.after for change in line}
    for change in changed:
        if change.after not in on_line:
            summary = f"{step} changed {change.after.name}, which is not on one path with the rest"
            raise broken(summary, node=change.after)
    if not any(_one_outcome(line[1:], convention) for convention in conventions):
        gains = ", ".join(f"{_gain(change):g}" for change in line[1:])
        summary = f"{step} added different outcomes along its path: W grew by {gains}"
        raise broken(summary, Symptom.OUTCOMES_DIFFER, node=line[-1].after)
    return 1


def _gain(change: Change) -> float:
    before = change.before.w if change.before and change.before.n else 0
    return (change.after.w or 0) - (before or 0)


def _total_moved(change: Change) -> bool:
    return change.after.n > 0 and abs(_gain(change)) > tolerance(change.after.n)


def _one_outcome(line: list[Change], convention: Convention) -> bool:
    """Whether each node of `line` gained the return that its child's gain leads to."""
    if convention.blend:
        return True  # A new best value changes all of W at once. tree.values judges that.
    gains = [
        (change.after, total - ((convention.total(change.before) or 0) if change.before else 0))
        for change in line
        if (total := convention.total(change.after)) is not None
        # A child's first visit also brings its starting sample into view.
        and not (convention.starts and change.after.n == 1)
    ]
    for (upper, gained), (lower, due) in pairwise(gains):
        # A node between the two has no view, as below chance, so its own gain is not known.
        while lower is not upper and lower.parent:
            due, lower = convention.passed_up(lower, due), lower.parent
        values = upper.facts.values
        blended = _UNSEEN_BLEND * upper.n * (values.greatest - values.least)
        if abs(gained - due) > 2 * tolerance(line[0].after.n) + blended:
            return False
    return True
