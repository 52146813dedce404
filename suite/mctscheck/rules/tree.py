"""tree.*: what every tree must be, whatever the search did."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mctscheck.cases import Search, Step
from mctscheck.infer.backups import LEAST_DISCOUNT, fitting_conventions
from mctscheck.infer.conventions import (
    CONTRACT,
    SUMS,
    Convention,
    nearest,
    with_totals,
)
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Failure, RuleBroken, Symptom, broken
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import Script, on_all, on_each
from mctscheck_spec.needs import Need

FEW_SAMPLES = 32
"""Engines that expand a node only after some visits wait for fewer than this."""
_ROUNDING = 1e-6


@dataclass(frozen=True, kw_only=True)
class WrongTotals(Failure):
    roots: Sequence[ObservedNode]
    """Of all the trees that were judged."""


def _with_meeting_lines(subject: Subject) -> list[Search]:
    return [*subject.probes.trees, subject.probes.diamond()[0]]


@on_each("tree.shape", _with_meeting_lines, observe.root)
def shape(root: ObservedNode) -> int:
    """observe/reading.py refuses a wrong shape, as no other rule could make sense of one."""
    return bool(root.children)


@on_each("tree.counts", probes.trees, observe.root, observe.spare_visits)
def counts(root: ObservedNode, spare: int = 0) -> int:
    for node in root.walk():
        # Some engines do not count the root's first visit.
        if node.own < -(node is root) - _ROUNDING:
            summary = f"{node.name} has N={node.n:g}, but its children have {node.passed_down:g}"
            raise broken(summary, Symptom.FEWER_VISITS_THAN_CHILDREN, node=node)
        if node.children and node.own > FEW_SAMPLES + spare and not node.provable:
            summary = (
                f"{node.name} has N={node.n:g}, but its children have only {node.passed_down:g}"
            )
            kept = Symptom.ROOT_KEEPS_VISITS if node is root else Symptom.VISITS_NOT_PASSED_DOWN
            raise broken(summary, kept, node=node)
    return bool(root.visited)


def _least_discount(subject: Subject, _: object) -> float:
    return subject.planning.least_discount


@on_all("tree.values", probes.trees, observe.roots, _least_discount)
def values(roots: Sequence[ObservedNode], least_discount: float = LEAST_DISCOUNT) -> int:
    require_values(roots, fitting_conventions(with_totals(roots), SUMS, least_discount) or SUMS)
    return len(roots)


def require_values(roots: Sequence[ObservedNode], among: Sequence[Convention]) -> None:
    nodes = with_totals(roots)
    for node in nodes:
        if node.n > 0 and not math.isfinite(node.w or 0):
            raise broken(f"{node.name} has W={node.w}", Symptom.TOTAL_NOT_FINITE, node=node)
    if any(convention.fits(nodes) for convention in among):
        return
    # A finished game's W involves no playout and no estimate, so it shows the view best.
    ends = [node for node in nodes if not node.actions]
    fitting = [convention for convention in among if convention.fits(ends)]
    convention, misfits = nearest(nodes, fitting or among)
    seen = (f"No way of keeping W fits every node. The nearest is {convention}.",)
    raise RuleBroken(WrongTotals(str(misfits[0]), details=seen, node=misfits[0].node, roots=roots))


def _searches_of_a_reused_tree(subject: Subject) -> Iterator[Script]:
    if Need.REUSE in subject.harness.engine.offers:
        steps = Step("search", 30), Step("play"), Step("search", 12), Step("search", 5)
        yield from ((search.position, steps) for search in subject.probes.noisy(2))


@on_each(
    "tree.conservation",
    probes.trees,
    observe.root,
    observe.budget,
    scripts=_searches_of_a_reused_tree,
)
def conservation(root: ObservedNode, budget: int) -> int:
    if root.tree.first_count:
        summary = "every N starts at 1, so the report shows each as one less"
        raise broken(summary, Symptom.COUNT_STARTS_AT_ONE, node=root)
    if not root.tree.counts_its_root:
        raise broken("the root's N stays 0, so the report shows its children's sum", node=root)
    if not root.n == root.passed_down == budget:
        raise broken(
            f"a budget of {budget} gave the root N={root.n:g}, and its children "
            f"{root.passed_down:g}",
            node=root,
        )
    for node in root.walk()[1:]:
        if node.actions and node.children is not None and node.n > 0 and node.own != 1:
            raise broken(f"{node.name} has {node.own:g} samples of its own, not 1", node=node)
    return 1


@on_each("tree.no-empty-child", probes.trees, observe.root)
def no_empty_child(root: ObservedNode) -> int:
    for node in root.walk()[1:]:
        if node.n == 0:
            raise broken(f"{node.name} has N=0", node=node)
    return 1


@on_each("tree.growth", probes.trees, observe.root, observe.budget)
def growth(root: ObservedNode, budget: int) -> int:
    nodes = root.walk()
    if len(nodes) - 1 > budget:
        summary = f"{budget} iterations added {len(nodes) - 1} nodes"
        raise broken(summary, Symptom.TOO_MANY_NODES, node=nodes[-1])
    for node in nodes:
        for child, lowest in zip(node.visited, node.actions, strict=False):
            if child.action != lowest:
                summary = f"{node.name} tried action {child.action} before {lowest}"
                raise broken(summary, Symptom.ORDER_OF_EXPANSION, node=child)
    return 1


@on_each("tree.root-view", probes.trees, observe.root, observe.conventions)
def root_view(root: ObservedNode, kept: Sequence[Convention]) -> int:
    if misfits := CONTRACT.misfits(reversed(root.walk())):
        summary = f"W takes {kept[0]}" if kept and CONTRACT not in kept else str(misfits[0])
        raise broken(summary, node=misfits[0].node)
    return 1
