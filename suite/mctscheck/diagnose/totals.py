"""Fitting W: which known mistake in the playout or the backup gives every total that was seen.

A node's own visits say how many iterations ended there, and the game says what each of those can
have scored. So a `Backup` bounds every W, and on most probes it fixes them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from math import isfinite
from typing import Any, Literal, NamedTuple

from mctscheck.diagnose.causes import Mistake
from mctscheck.infer.conventions import SUMS, Convention, tolerance, with_totals
from mctscheck.observe.trees import ObservedNode
from mctscheck_spec.table import Table

_TELLING_VISITS = 8
_AS_GOOD, _AGAINST = 0.1, 0.25


class Sample(NamedTuple):
    """One iteration's outcome, on its way up from `leaf`."""

    convention: Convention
    leaf: ObservedNode
    payoff: float
    """For player +1."""
    ender: int
    """Who would move next where the playout ended."""

    @property
    def seat(self) -> int:
        return self.leaf.tree.root.mover

    def kept(self, node: ObservedNode, payoff: float | None = None) -> float:
        """What a sound backup adds to `node`, as the engine keeps W."""
        value = (self.payoff if payoff is None else payoff) * self.convention.owner(node)
        return value if self.convention.scale == "-1..1" else (value + 1) / 2


Gain = Callable[[Sample, ObservedNode], float]
Ends = frozenset[tuple[float, int]]
"""Payoffs, each with its `ender`."""


class Backup(NamedTuple):
    cause: str
    gain: Gain = Sample.kept
    at_ends: bool = True
    at_other_leaves: bool = True
    """Where the mistake is made. Elsewhere the gain is the sound one."""
    start: Callable[[ObservedNode], ObservedNode] = lambda leaf: leaf
    """The node from which a leaf's playout starts."""
    payoffs: Callable[[float], tuple[float, ...]] = lambda payoff: (payoff,)
    """The extremes of what a payoff can be taken for."""
    keep: Callable[[ObservedNode, float, float], float] = lambda _, total, __: total
    """W, from the sum of the gains and from a single one."""

    def is_wrong_at(self, leaf: ObservedNode) -> bool:
        return self.at_other_leaves if leaf.actions else self.at_ends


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
    if not any(all(_within_bounds(Backup(""), each, root) for root in roots) for each in SUMS):
        built = all(isinstance(root.facts.game, Table) for root in roots)
        yield [
            *_views(),
            *(_by_the_ender() if built else ()),
            *_draws(),
            *_PATHS,
            *_SUMS,
            *_factors(largest),
        ]
    if scored in ("other states", "unseen"):
        yield [Backup("playout-from-parent", start=lambda leaf: leaf.parent or leaf)]
    # A batch that is backed up along the wrong paths also scores other states than it visits.
    strayed = ["outcome-of-another-leaf"] * (scored in ("its leaves", "unseen") or batches)
    strayed += ["playout-from-root"] * (scored in ("other states", "unseen"))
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


def _signed(sign: Callable[[Sample], int], factor: int) -> Gain:
    return lambda sample, node: sample.kept(node, sample.payoff * sign(sample) * factor)


def _views() -> Iterator[Backup]:
    """The outcome is taken for the wrong player. Each sign is tried both ways round."""
    signs: dict[str, Callable[[Sample], int]] = {
        "none": lambda _: 1,
        "leaf": lambda sample: sample.leaf.mover,
        "seat": lambda sample: sample.seat,
        "depth": lambda sample: sample.leaf.mover * sample.seat,
    }
    for (name, sign), factor in product(signs.items(), (1, -1)):
        gain = _signed(sign, factor)
        if (name, factor) != ("none", 1):
            yield Backup("leaf-value-in-wrong-view", gain, at_ends=False)
            yield Backup("end-in-wrong-view", gain, at_other_leaves=False)
    for factor in (1, -1):
        unchanged = partial(_as_at_the_leaf, _signed(signs["none"], factor))
        yield Backup("never-negated", _if_alternating(unchanged))
        # Flipping the leaf's value from the root down gives each node the same wrong sign.
        yield Backup("flipped-from-the-root-down", _if_alternating(_signed(signs["depth"], factor)))
        for name in ("leaf", "depth"):
            yield Backup("negated-from-fixed-view", _if_alternating(_signed(signs[name], factor)))
        yield Backup("wrong-in-one-seat", _if_alternating(_signed(signs["seat"], factor)))
    yield Backup("outcome-negated", _signed(signs["none"], -1))
    yield Backup("sign-of-outcome-lost", lambda s, node: s.kept(node, abs(s.payoff) * s.seat))
    yield Backup("sign-of-outcome-lost", lambda s, node: abs(s.kept(node)))


def _by_the_ender() -> Iterator[Backup]:
    """Only on built games is it known who ends each line, and that need not be the winner."""
    signs: tuple[Callable[[Sample], int], ...] = (
        lambda sample: sample.ender * sample.leaf.mover,
        lambda sample: sample.ender,
        lambda sample: sample.ender * sample.seat,
    )
    for factor in (1, -1):
        yield from (Backup("outcome-for-last-mover", _signed(sign, factor)) for sign in signs)
        yield Backup("last-mover-wins", partial(_by_last_mover, factor))
        yield Backup("draw-to-one-side", _draws_won_by(lambda sample, _: sample.ender, factor))


def _alternates(sample: Sample) -> bool:
    return sample.convention.view.startswith("the player")


def _if_alternating(gain: Gain) -> Gain:
    """With W in one fixed view, the same sign is another mistake, or none."""
    return lambda sample, node: gain(sample, node) if _alternates(sample) else float("nan")


def _if_fixed(gain: Gain) -> Gain:
    return lambda sample, node: float("nan") if _alternates(sample) else gain(sample, node)


def _as_at_the_leaf(gain: Gain, sample: Sample, _: ObservedNode) -> float:
    return gain(sample, sample.leaf)


def _by_last_mover(factor: int, sample: Sample, node: ObservedNode) -> float:
    return sample.kept(node, factor * sample.ender * abs(sample.payoff))


def _chooser(node: ObservedNode) -> int:
    return node.parent.mover if node.parent else 0


def _draws_won_by(winner: Callable[[Sample, ObservedNode], int], factor: int) -> Gain:
    return lambda s, node: s.kept(node, s.payoff or factor * winner(s, node))


def _draws() -> Iterator[Backup]:
    for cause, factor in (("draw-as-win", 1), ("draw-as-loss", -1)):
        yield Backup(cause, _draws_won_by(lambda s, _: s.seat, factor))
        yield Backup(cause, _draws_won_by(lambda _, node: _chooser(node), factor))
        yield Backup("draw-to-one-side", _draws_won_by(lambda *_: 1, factor))
        yield Backup("draw-to-one-side", _draws_won_by(lambda s, _: s.leaf.mover, factor))


def _plies_up(sample: Sample, node: ObservedNode) -> int:
    return len(sample.leaf.path) - len(node.path)


def _stepping(mirror: dict[str, int]) -> Gain:
    """At each level, the value is subtracted from the `mirror` of its scale."""

    def gain(sample: Sample, node: ObservedNode) -> float:
        value = sample.kept(sample.leaf)
        return mirror[sample.convention.scale] - value if _plies_up(sample, node) % 2 else value

    return gain


def _flipped_once(sample: Sample, node: ObservedNode) -> float:
    return sample.kept(node if node is sample.leaf else sample.leaf.parent or node)


def _only(reaches: Callable[[int, int], bool]) -> Gain:
    return lambda s, node: s.kept(node) * reaches(_plies_up(s, node), len(node.path))


_PATHS = (
    Backup("flipped-on-other-scale", _stepping({"0..1": 0, "-1..1": 1})),
    Backup("flipped-in-fixed-view", _if_fixed(_stepping({"0..1": 1, "-1..1": 0}))),
    Backup("flipped-only-once", _flipped_once),
    Backup("outcome-at-leaf-only", _only(lambda up, _: up == 0)),
    Backup("outcome-skips-leaf", _only(lambda up, _: up > 0)),
    Backup("outcome-at-every-other-level", _only(lambda _, depth: depth % 2 == 0)),
    Backup("outcome-at-every-other-level", _only(lambda _, depth: depth % 2 == 1)),
    Backup("outcome-at-every-other-level", _only(lambda up, _: up % 2 == 0)),
    Backup("outcome-never-added", lambda *_: 0.0),
    Backup("leaf-value-dropped", lambda s, node: s.kept(node, 0), at_ends=False),
    Backup("end-scored-as-draw", lambda s, node: s.kept(node, 0), at_other_leaves=False),
)
_SUMS = (
    Backup("total-overwritten-or-mean", keep=lambda _, __, one: one),
    Backup("ends-scored-once", lambda s, n: s.kept(n, s.payoff / s.leaf.n), at_other_leaves=False),
)


def _factors(largest: float) -> Iterator[Backup]:
    if largest > 1 + tolerance(1):
        scaled: Gain = lambda sample, node: sample.kept(node) * largest  # noqa: E731
        yield Backup("several-outcomes-a-visit", scaled)
        yield Backup("several-outcomes-a-visit", scaled, at_ends=False)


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
