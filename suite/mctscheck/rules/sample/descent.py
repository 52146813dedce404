"""Selection descends level by level, towards the better scores."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.infer.conventions import Convention
from mctscheck.infer.descent import Split, chosen_in, gained, is_flat, mean_of, passed_over, splits
from mctscheck.infer.subject import Subject
from mctscheck.observe import twins
from mctscheck.observe.failures import Unjudged
from mctscheck.observe.limit import OverLimit
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.sampled import USUAL_BUDGET
from mctscheck.questions import Question, Reading
from mctscheck.rules.registry import on_all
from mctscheck.rules.sample.shared import failure, root_at
from mctscheck_spec.needs import Need

_FEWEST_PASSED_OVER, _FEWEST_CHOICES = 3, 10
_FEWEST_SEARCHES, _FEWEST_EXPANDED = 4, 4
_LEAST_PREFERENCE = 1.25
"""UCT with c=10, on scores from 0 to 1, visits a sure win 1.7 times as often as a sure loss."""
_FEWEST_VISITS, _TELLING_VISITS = 15, 8


def _growth(subject: Subject, search: Search, budgets: Sequence[int]) -> Iterator[Change]:
    roots = (root_at(subject, search, budget) for budget in budgets if budget > 1)
    return filter(None, (twins.growth(before, after) for before, after in pairwise(roots)))


def _convention(subject: Subject, _: object) -> Convention | None:
    return subject.sampling.convention


def _scattered_scores(subject: Subject) -> list[Search]:
    searches = subject.sampling.probes.scattered(endless=subject.sampling.knows_no_end)
    return subject.harness.limit.fitting(searches)


def _chosen_nodes(subject: Subject, searches: Sequence[Search]) -> list[ObservedNode]:
    """Where each descent ended. One that draws again at the same node may not have chosen anew."""
    chosen = []
    for search in searches:
        ends = list(map(chosen_in, _growth(subject, search, range(search.iterations + 1))))
        chosen += [b for a, b in pairwise(ends) if b and b.parent and not (a and a.path == b.path)]
    if not chosen and not subject.habits.repeats:
        raise Unjudged(Need.STEPS.value)
    return chosen


@on_all("sample.levels", _scattered_scores, _chosen_nodes, _convention, shrinks=False)
def level_by_level(chosen: Sequence[ObservedNode], convention: Convention | None) -> int:
    if convention is None:
        raise Unjudged("cannot be judged while no way of keeping W fits")
    # Leaves in flight also make an engine pass over a better child, so that alone proves nothing.
    jumps = [(node, pair) for node in chosen if (pair := passed_over(node, convention))]
    enough = len(jumps) >= _FEWEST_PASSED_OVER and len(chosen) >= _FEWEST_CHOICES
    if enough and is_flat(chosen, convention):
        node, pair = jumps[0]
        taken, passed = (f"{n.action} (N={n.n:g}, mean {mean_of(n, convention):.2f})" for n in pair)
        raise failure(
            f"the search went on from {node.name}: on the way it took {taken} over {passed}",
            node,
            "best-of-all-descendants",
            seen=f"All {len(chosen)} descents ended at the best UCT score of the whole tree.",
        )
    return len(chosen)


class Shares(NamedTuple):
    splits: list[list[Split]]
    """For each search that showed any."""
    long_enough: bool
    """Whether any sound c would have shown a preference."""
    declared: bool
    """Whether the engine says that it selects by UCT or PUCT."""
    unmoved: ObservedNode | None = None
    """A tree that, like all that were tried, grew just the same with the opposite scores."""


def _contrasts(subject: Subject) -> list[Search]:
    return subject.harness.limit.fitting(subject.sampling.probes.contrasts())


def _shares(subject: Subject, searches: Sequence[Search]) -> Shares:
    convention, found, continued = subject.sampling.convention, [], False
    long_enough = searches[0].iterations >= USUAL_BUDGET
    for search in searches:
        budgets = [search.iterations // part for part in (8, 4, 2, 1)]
        steps = list(_growth(subject, search, budgets))
        continued |= bool(steps)
        found.append([split for step in steps for split in splits(step, convention)])
    visits = sum(split.visits for each in found for split in each)
    declared = subject.declared.selection is not None
    if visits < 4 * _FEWEST_VISITS:
        # A selection that ignores the scores may never put good and bad children side by side.
        if unmoved := _unmoved_by_scores(subject):
            return Shares([], long_enough, declared, unmoved)
        if not long_enough:
            raise OverLimit
    if not continued:
        raise Unjudged(Need.STEPS.value)
    return Shares(list(filter(None, found)), long_enough, declared)


def _unmoved_by_scores(subject: Subject) -> ObservedNode | None:
    def shape(root: ObservedNode) -> list[tuple[tuple[int, ...], float]]:
        return [(node.path, node.n) for node in root.walk()]

    searches = _scattered_scores(subject)
    for search in (replace(each, seed=each.seed ^ other) for other in (0, 1) for each in searches):
        opposite = subject.sampling.probes.with_opposite_scores(search)
        root, twin = map(subject.observer.root, (search, opposite))
        chose = sum(bool(node.children) for node in root.walk()) >= _FEWEST_EXPANDED
        if not chose or search.iterations < _FEWEST_CHOICES or shape(root) != shape(twin):
            return None
    return root


@on_all("sample.prefers", _contrasts, _shares, shrinks=False)
def prefers_better(shares: Shares) -> int:
    if shares.unmoved:
        summary = "with every score turned into its opposite, the search grows the very same tree"
        _require_scores_to_count(shares, summary, shares.unmoved, f"{summary.capitalize()}.")
    own, other = (
        [kept for each in shares.splits if (kept := [s for s in each if _is_own(s) == mine])]
        for mine in (True, False)
    )
    for searches, mistake in ((own, "lowest-score-preferred"), (other, "cooperative-opponent")):
        _require_preference(searches, mistake, shares)
    return sum(map(len, shares.splits))


def _is_own(split: Split) -> bool:
    return split.node.after.mover == split.node.after.tree.root.mover


def _require_preference(searches: list[list[Split]], if_reversed: str, shares: Shares) -> None:
    every = [split for each in searches for split in each]
    if len(searches) < _FEWEST_SEARCHES:
        return
    worst = max(every, key=lambda split: (split.backwards, gained(split.worse)))
    node = max(worst.worse, key=lambda change: change.visits).after
    summary = (
        f"{worst.node.after.name} gave {gained(worst.worse):g} more visits to children that had "
        f"only lost for the chooser, and {gained(worst.better):g} to those that had only won"
    )
    backwards, forwards = sum(s.backwards for s in every), sum(s.forwards for s in every)
    wrong_searches = sum(any(split.backwards for split in each) for each in searches)
    if backwards >= _FEWEST_VISITS and wrong_searches > 1:
        if any(all(split.all_went_to(place) for split in every) for place in (0, -1)):
            raise failure(summary, node, "always-the-same-place")
        if not forwards and wrong_searches >= _FEWEST_SEARCHES:
            raise failure(summary, node, if_reversed)
    telling = [
        s for s in every if shares.long_enough and s.is_steady and s.visits >= _TELLING_VISITS
    ]
    to_better = sum(gained(split.better) / len(split.better) for split in telling)
    to_worse = sum(gained(split.worse) / len(split.worse) for split in telling)
    if to_worse < 2 * _FEWEST_VISITS or to_better >= _LEAST_PREFERENCE * to_worse:
        return
    seen = (
        f"Children that had only won got {to_better:.0f} more visits, and those that had only "
        f"lost got {to_worse:.0f}."
    )
    _require_scores_to_count(shares, summary, node, seen)


def _require_scores_to_count(shares: Shares, summary: str, node: ObservedNode, seen: str) -> None:
    if shares.declared:
        raise failure(summary, node, "scores-do-not-steer", seen="" if shares.unmoved else seen)
    readings = (
        Reading('selection="uct"', "It is meant to follow the scores, and this is a bug."),
        Reading('selection="other"', "It is meant to spread its visits, and this is right."),
    )
    raise Unjudged(
        seen, question=Question(f"Selection does not follow the scores. {seen}", readings)
    )
