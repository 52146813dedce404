"""Fitting W: which known mistake in the playout or the backup gives every total that was seen.

A node's own visits say how many iterations ended there, and the game says what each of those can
have scored. So a `Backup` bounds every W, and on most probes it fixes them.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import isfinite
from typing import Any, Literal

from mctscheck.diagnose.backups import Backup, Sample, exact_mistakes
from mctscheck.diagnose.causes import Mistake
from mctscheck.infer.conventions import SUMS, Convention, tolerance, with_totals
from mctscheck.observe.trees import ObservedNode
from mctscheck_spec.table import Table

_TELLING_VISITS = 8
_AS_GOOD, _AGAINST = 0.1, 0.25


Ends = frozenset[tuple[float, int]]
"""Payoffs, each with its `ender`."""
Scored = Literal["its leaves", "other states", "too few", "unseen"]
"""The states whose results the engine was seen to ask the game for."""


def fit_totals(roots: Sequence[ObservedNode], scored: Scored, *, batches: bool) -> Mistake | None:
    """`roots` are trees whose W no sound convention explains, the smallest first."""
    if not all(isfinite(node.w or 0) or not node.n for node in with_totals(roots)):
        return None
    if _score_one_outcome(roots):
        seen = f"In each of {len(roots)} trees, every iteration scored the same result."
        return Mistake(("first-outcome-repeats",), (seen,))
    for backups in _by_boldness(roots, scored, batches):
        fitting = [
            (backup, convention)
            for backup, convention in product(backups, SUMS)
            if all(_reproduces(backup, convention, root) for root in roots)
        ]
        if fitting:
            # Wrong ends in one view look like wrong playouts in the other. The choices tell which.
            followed = {c: _followed(c, roots) for c in {c for _, c in fitting}}
            best = [
                pair for pair in fitting if followed[pair[1]] >= max(followed.values()) - _AS_GOOD
            ]
            fits = [f"The cause below reproduces every W of {len(roots)} trees."]
            found = tuple(dict.fromkeys(backup.cause for backup, _ in best))
            # Draws alone cannot make selection go against the view that fits wins and losses.
            if found[0].startswith("draw") and max(followed.values()) < _AGAINST:
                found = ("winner-test-inverted",)
            return Mistake(found, tuple(fits))
    if batches:
        return None
    seen = "The moves below which results were asked for are not those that gained the visits."
    elsewhere = Mistake(("another-state-is-scored",), (seen,))
    return _later_updates(roots) or (elsewhere if scored == "other states" else None)


def _later_updates(roots: Sequence[ObservedNode]) -> Mistake | None:
    """A finished game gains the same outcome at every visit, with no playout and no child."""
    nodes = with_totals(roots)
    once = [node for node in nodes if node.n == 1]
    twice = [node for node in nodes if 1 < node.n < _TELLING_VISITS and not node.actions]
    right = [convention for convention in SUMS if convention.fits(once)]
    if right and not any(convention.fits(twice) for convention in right):
        seen = "Every W is right after one visit. That of a finished game goes wrong after more."
        return Mistake(("later-updates-wrong",), (seen,))
    return None


def _score_one_outcome(roots: Sequence[ObservedNode]) -> bool:
    """Whether the root's children share one mean, but for its sign, that differs among trees."""
    shared = set()
    for root in roots:
        means = {round(abs(child.w or 0) / child.n, 3) for child in root.visited}
        if len(means) > 1:
            return False
        shared |= means
    return len(shared) > 1


def _by_boldness(
    roots: Sequence[ObservedNode], scored: Scored, batches: bool
) -> Iterator[list[Backup]]:
    """A mistake that predicts more is tried before one that would also allow what it predicts."""
    tips = [node for node in with_totals(roots) if node.n and not node.visited]
    largest = max((abs(node.w or 0) / node.n for node in tips), default=0)
    # Where the bounds allow a sound backup too, they say nothing for a mistake.
    built = all(isinstance(root.facts.game, Table) for root in roots)
    if not any(all(_within_bounds(Backup(""), each, root) for root in roots) for each in SUMS):
        yield exact_mistakes(largest, built=built)
    if scored == "other states" or (scored == "unseen" and built):
        yield [Backup("playout-from-parent", start=lambda leaf: leaf.parent or leaf)]
    # A batch that is backed up along the wrong paths also scores other states than it visits.
    # These allow almost any W, so they need the game calls to speak for them too.
    strayed = ["outcome-of-another-leaf"] * (scored == "its leaves" or batches)
    strayed += ["playout-from-root"] * (scored == "other states")
    yield [Backup(cause, start=lambda leaf: leaf.tree.root) for cause in strayed]
    if batches or scored == "too few":
        return  # A virtual loss, or a result that was not asked for, can spoil any leaf.
    few = [node for node in tips if node.n < _TELLING_VISITS]
    if any(convention.fits(few) for convention in SUMS):
        return  # A wrong value shows at once, so this goes wrong only as the totals grow.
    yield [Backup("playout-cut-short", at_ends=False, payoffs=lambda payoff: (payoff, 0))]
    anything = (-2 * largest - 1, 2 * largest + 1)
    yield [Backup("draw-not-halfway", payoffs=lambda payoff: (payoff,) if payoff else anything)]
    yield [
        Backup("leaf-value-wrong", at_ends=False, payoffs=lambda _: anything),
        Backup("end-value-wrong", at_other_leaves=False, payoffs=lambda _: anything),
    ]


def _reproduces(backup: Backup, convention: Convention, root: ObservedNode) -> bool:
    sound = Backup("")
    only_leaves_are_wrong = (backup.gain, backup.keep) == (sound.gain, sound.keep)
    return _within_bounds(backup, convention, root) and (
        not only_leaves_are_wrong or all(_adds_up(backup, convention, n) for n in root.walk()[1:])
    )


def _adds_up(backup: Backup, convention: Convention, node: ObservedNode) -> bool:
    """Whether W is the children's, and a possible outcome for each of the node's own visits."""
    if not node.visited or (total := convention.total(node)) is None:
        return True
    own = total - sum(convention.total(child) or 0 for child in node.visited)
    payoffs = [sample.payoff for sample in _samples(backup, convention, node)]
    slack = 2 * tolerance(node.n)
    return node.own * min(payoffs) - slack <= own <= node.own * max(payoffs) + slack


def _samples(backup: Backup, convention: Convention, leaf: ObservedNode) -> list[Sample]:
    """The extremes of what an iteration that ends at `leaf` can score."""
    if not backup.is_wrong_at(leaf):
        backup = Backup("")
    return [
        Sample(convention, leaf, payoff, ender)
        for end, ender in _ends(backup.start(leaf))
        for payoff in backup.payoffs(end)
    ]


def _within_bounds(backup: Backup, convention: Convention, root: ObservedNode) -> bool:
    """Sums the least and the greatest gain of each iteration, and keeps the extreme single ones."""
    bounds = {node: [0.0, 0.0, float("inf"), -float("inf")] for node in root.walk()[1:] if node.n}
    for leaf in reversed(bounds):
        if leaf.own > 0:
            gain = backup.gain if backup.is_wrong_at(leaf) else Sample.kept
            samples = _samples(backup, convention, leaf)
            node: ObservedNode | None = leaf
            while node and node in bounds:
                gains = [gain(each, node) for each in samples]
                low, high, least, greatest = bounds[node]
                low, high = low + leaf.own * min(gains), high + leaf.own * max(gains)
                bounds[node] = [low, high, min(least, *gains), max(greatest, *gains)]
                node = node.parent
        low, high, least, greatest = bounds[leaf]
        slack = tolerance(leaf.n)
        low, high = backup.keep(leaf, low, least), backup.keep(leaf, high, greatest)
        if leaf.w is not None and not low - slack <= leaf.w <= high + slack:
            return False
    return True


def _ends(node: ObservedNode) -> Ends:
    game = node.facts.game
    if not node.actions:
        return frozenset({(game.payoff(node.state), node.mover)})
    if isinstance(game, Table):
        return _ends_below(game)[node.state]
    least, greatest, _, _ = node.facts.below(node.state)
    return frozenset(product({least, greatest, *[0.0] * (least < 0 < greatest)}, (1, -1)))


@lru_cache(maxsize=256)
def _ends_below(table: Table) -> dict[Any, Ends]:
    """The suite's usual estimate is the mean of these, so they bound that too."""
    below: dict[int, Ends] = {}
    for state in table.bottom_up:
        row = table.states[state]
        ends = frozenset().union(*(below[successor] for successor in row.successors))
        if row.payoff is not None:
            ends = frozenset({(row.payoff, row.player)})
        below[state] = ends
    return below


def _followed(convention: Convention, roots: Sequence[ObservedNode]) -> float:
    """How often the most visited child is also the best one, if W is read in this view."""
    agreements = []
    for node in (node for root in roots for node in root.walk()):
        if node.n >= _TELLING_VISITS and node.mover and len(node.visited) > 1:
            means = {c: node.mover * (convention.total(c) or 0) / c.n for c in node.visited}
            if max(means.values()) - min(means.values()) > _AS_GOOD:
                agreements.append(
                    max(means, key=lambda c: c.n) is max(means, key=means.__getitem__)
                )
    return sum(agreements) / max(len(agreements), 1)
