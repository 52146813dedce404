"""The known mistakes in scoring a leaf and in backing that score up. Each is defined once, here."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from mctscheck.infer.conventions import Convention, tolerance
from mctscheck.observe.trees import ObservedNode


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


def exact_mistakes(largest: float, *, built: bool) -> list[Backup]:
    """Those that fix each W. `largest` is the greatest mean seen, and `built` is of the games."""
    by_the_ender = _by_the_ender() if built else ()
    return [*_views(), *by_the_ender, *_draws(), *_PATHS, *_SUMS, *_factors(largest)]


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
