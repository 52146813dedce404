"""backup.*: what one iteration changes."""

from mctscheck.cases import Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.budget import within_budget
from mctscheck.checks.conventions import CONVENTIONS, Convention, tolerance
from mctscheck.checks.registry import on_each
from mctscheck.checks.steps import Change, continues
from mctscheck.checks.violation import Violation

_ONE_PATH = "Add one visit and one outcome to each node that the iteration passed, and to no other."


def next_iteration(bench: Bench, search: Search) -> Change | None:
    """What one more iteration does; None if the larger budget does something else."""
    before = bench.tree(search)
    after = bench.tree(Search(search.position, search.iterations + 1, search.seed))
    gained = max(after.n - before.n, after.passed_down - before.passed_down)
    # A search that stops early, by what is left of its budget, may go on for several more.
    caught_up = gained > 1 and within_budget(search.iterations + 1, after.n, after.passed_down)
    return Change(before, after) if continues(before, after) and not caught_up else None


@on_each("backup.path", lambda bench: bench.probes.sweeps)
def path(bench: Bench, search: Search) -> int:
    root = next_iteration(bench, search)
    if root is None:
        return 0
    step = f"iteration {search.iterations + 1}"
    changed = [change for change in root.walk()[1:] if change.visits or _total_moved(change)]
    if not changed and not root.visits:
        return 0
    line = root.path()
    for change in line:
        if abs(change.visits - 1) > 1e-6:
            summary = f"{step} added {change.visits:g} visits to {change.after.name}"
            raise Violation(summary, _ONE_PATH, node=change.after)
    on_line = {change.after for change in line}
    for change in changed:
        if change.after not in on_line:
            summary = f"{step} changed {change.after.name}, which is not on one path with the rest"
            raise Violation(summary, _ONE_PATH, node=change.after)
    if not any(_agree(line[1:], each) for each in bench.habits.conventions or CONVENTIONS):
        gains = ", ".join(f"{_gain(change):g}" for change in line[1:])
        raise Violation(
            f"{step} added different outcomes along its path: W grew by {gains}",
            "Every node of the path must get the playout's own outcome, changed only in view.",
            node=line[-1].after,
        )
    return 1


def _gain(change: Change) -> float:
    before = change.before.w if change.before and change.before.n else 0
    return (change.after.w or 0) - (before or 0)


def _total_moved(change: Change) -> bool:
    return change.after.n > 0 and abs(_gain(change)) > tolerance(change.after.n)


def _agree(line: list[Change], convention: Convention) -> bool:
    outcomes = [
        total - ((convention.total(change.before) or 0) if change.before else 0)
        for change in line
        if (total := convention.total(change.after)) is not None
    ]
    return not outcomes or not max(outcomes) - min(outcomes) > 2 * tolerance(line[0].after.n)
