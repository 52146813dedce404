"""tree.*: what every tree must be, whatever the search did."""

import math
from collections.abc import Iterable, Iterator, Sequence

from mctscheck.cases import Case, Search, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.conventions import (
    CONTRACT,
    CONVENTIONS,
    Convention,
    Misfit,
    nearest,
    with_totals,
)
from mctscheck.checks.registry import on_all, on_cases, on_each
from mctscheck.checks.shown import Shown
from mctscheck.checks.violation import Violation
from mctscheck_spec.needs import Need

FEW_SAMPLES = 32
"""Engines that expand a node only after some visits wait for fewer than this."""
_ROUNDING = 1e-6


def _trees(bench: Bench) -> list[Search]:
    return bench.probes.trees


def _with_meeting_lines(bench: Bench) -> list[Search]:
    return [*bench.probes.trees, bench.probes.diamond()[0]]


@on_each("tree.shape", _with_meeting_lines)
def shape(bench: Bench, search: Search) -> int:
    bench.tree(search)  # Reading a tree refuses a wrong shape.
    return 1


@on_each("tree.counts", _trees)
def counts(bench: Bench, search: Search) -> int:
    require_counts(bench.tree(search))
    return 1


def require_counts(tree: Shown) -> None:
    for node in tree.walk():
        # Some engines do not count the root's first visit.
        if node.own < -(node is tree) - _ROUNDING:
            raise Violation(
                f"{node.name} has N={node.n:g}, but its children have {node.passed_down:g}",
                "The backup misses a node, or counts one twice. Add one visit to every node from "
                "the leaf up to and including the root.",
                node=node,
            )
        if node.children and node.own > FEW_SAMPLES and not node.provable:
            raise Violation(
                f"{node.name} has N={node.n:g}, but its children have only {node.passed_down:g}",
                "Visits stop at a node that has children, or are not credited to the child that "
                "they went through.",
                node=node,
            )


@on_all("tree.values", _trees)
def values(bench: Bench, searches: Sequence[Search]) -> int:
    require_values([bench.tree(search) for search in searches], CONVENTIONS)
    return len(searches)


def require_values(trees: Iterable[Shown], among: Sequence[Convention]) -> None:
    nodes = with_totals(trees)
    for node in nodes:
        if node.n > 0 and not math.isfinite(node.w or 0):
            raise Violation(
                f"{node.name} has W={node.w}",
                "A division by zero visits, or an infinite score, gets into the totals.",
                node=node,
            )
    if any(convention.fits(nodes) for convention in among):
        return
    # A finished game's W involves no playout and no estimate, so it shows the view best.
    ends = [node for node in nodes if not node.row.actions]
    fitting = [convention for convention in among if convention.fits(ends)]
    convention, misfits = nearest(nodes, fitting or among)
    raise Violation(
        str(misfits[0]),
        _cause_of(misfits, convention, ends_fit=bool(fitting and ends)),
        (f"No view and scale fits every node. The nearest is {convention}.",),
        node=misfits[0].node,
        signature=None if fitting else "ends",
    )


def _cause_of(misfits: list[Misfit], convention: Convention, *, ends_fit: bool) -> str | None:
    """Read the mistake from the nodes whose W the game fixes exactly."""
    offset = 0.0 if convention.scale == "-1..1" else 0.5
    exact = [
        ((m.node.w or 0) / m.node.n - offset, m.least / m.node.n - offset)
        for m in misfits
        if m.least == m.greatest and m.node.n > 0 and not m.node.visited
    ]
    if not exact:
        if all(_takes_children(m.node, 1) for m in misfits):
            return "The outcome goes up the path unchanged, though the view changes with the mover."
        if offset and all(_takes_children(m.node, -1) for m in misfits):
            return (
                "The outcome is negated on the way up. On 0..1, the other player's is 1 - outcome."
            )
        return "A node's W is not the sum of the outcomes that passed through it."
    if all(due == 0 for _, due in exact):
        return "A draw is not scored halfway between a win and a loss."
    if all(math.isclose(kept, -due) for kept, due in exact):
        return "The outcome's sign does not follow the view in which the node keeps W."
    if all(kept * due > due * due > 0 for kept, due in exact):
        return "W gains more than one outcome for each visit. Average several playouts first."
    if ends_fit:
        return (
            "W is right at the end of the game, so an outcome changes view, or is lost, above it."
        )
    if all(0 <= kept * due < due * due for kept, due in exact):
        return "W is overwritten or is a mean, or N counts visits that brought no outcome."
    return None


def _takes_children(node: Shown, sign: int) -> bool:
    """Whether its W is its children's times `sign`, but for its own samples."""
    passed_up = sum(child.w or 0 for child in node.visited)
    return bool(node.visited) and abs((node.w or 0) - sign * passed_up) <= node.own + _ROUNDING


def _fresh_then_reused(bench: Bench) -> Iterator[Case]:
    yield from (Case("tree.conservation", (search,)) for search in bench.probes.trees)
    if Need.REUSE in bench.engine.offers:
        for search in bench.probes.noisy(2):
            steps = Step("search", 30), Step("play"), Step("search", 12), Step("search", 5)
            yield Case("tree.conservation", (search,), steps)


@on_cases("tree.conservation", _fresh_then_reused)
def conservation(bench: Bench, case: Case) -> int:
    """A case with steps does not come here: the live checks judge it."""
    search = case.searches[0]
    tree = bench.tree(search)
    cause = (
        "The contract counts each iteration once at the root, and plays out once from a new node."
    )
    if not tree.n == tree.passed_down == search.iterations:
        raise Violation(
            f"a budget of {search.iterations} gave the root N={tree.n:g}, and its children "
            f"{tree.passed_down:g}",
            cause,
            node=tree,
        )
    for node in tree.walk()[1:]:
        if node.row.actions and node.children is not None and node.n > 0 and node.own != 1:
            summary = f"{node.name} has {node.own:g} samples of its own, not 1"
            raise Violation(summary, cause, node=node)
    return 1


@on_each("tree.no-empty-child", _trees)
def no_empty_child(bench: Bench, search: Search) -> int:
    for node in bench.tree(search).walk()[1:]:
        if node.n == 0:
            cause = "Attach a child only with its first outcome, so that N is never 0."
            raise Violation(f"{node.name} has N=0", cause, node=node)
    return 1


@on_each("tree.growth", _trees)
def growth(bench: Bench, search: Search) -> int:
    nodes = bench.tree(search).walk()
    if len(nodes) - 1 > search.iterations:
        raise Violation(
            f"{search.iterations} iterations added {len(nodes) - 1} nodes",
            "Add one child in each iteration, and keep no state of the playout.",
            node=nodes[-1],
        )
    for node in nodes:
        for child, lowest in zip(node.visited, node.row.actions, strict=False):
            if child.action != lowest:
                raise Violation(
                    f"{node.name} tried action {child.action} before {lowest}",
                    "Expand the lowest untried action first.",
                    node=child,
                )
    return 1


@on_each("tree.root-view", _trees)
def root_view(bench: Bench, search: Search) -> int:
    if misfits := CONTRACT.misfits(reversed(bench.tree(search).walk())):
        kept = bench.habits.conventions
        raise Violation(
            f"W takes {kept[0]}" if kept and CONTRACT not in kept else str(misfits[0]),
            "Add the root player's outcome, from -1 to 1, to the whole path, root included.",
            node=misfits[0].node,
        )
    return 1
