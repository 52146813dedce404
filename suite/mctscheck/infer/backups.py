"""Recognising the backup: the simplest conventions that account for every W."""

from collections.abc import Iterator, Sequence

from mctscheck.infer.conventions import SUMS, Convention
from mctscheck.observe.trees import ObservedNode

_BLENDS = (0.05, 0.1, 0.25)
_LEAST_DISCOUNT = 0.8
_TELLING_NODES = 4


def fitting_conventions(
    nodes: Sequence[ObservedNode], sums: Sequence[Convention] = SUMS
) -> list[Convention]:
    """Those of the simplest kind that fit `nodes`, with the views and scales of `sums`."""
    for kind in _kinds(nodes, sums):
        if fitting := [convention for convention in kind if convention.fits(nodes)]:
            return fitting
    return []


def _kinds(nodes: Sequence[ObservedNode], sums: Sequence[Convention]) -> Iterator[list[Convention]]:
    yield list(sums)
    yield [plain._replace(starts=True) for plain in sums]
    yield [plain._replace(discount=each) for plain in sums for each in _discounts(nodes, plain)]
    for share in _BLENDS:
        yield [
            plain._replace(blend=share, blends_for_mover=for_mover)
            for plain in sums
            for for_mover in (False, True)
        ]


def _discounts(nodes: Sequence[ObservedNode], plain: Convention) -> list[float]:
    """What the discount would be, by the best visited nodes whose lines all pay the same."""
    telling = [node for node in nodes if node.actions and node.facts.constant(node.state)]
    found: list[float] = []
    for node in sorted(telling, key=lambda node: -node.n)[:_TELLING_NODES]:
        payoff, _, height, _ = node.facts.below(node.state)
        total, passed_up = plain.total(node), sum(plain.total(c) or 0 for c in node.visited)
        if total and total / payoff > 0 and node.n > 0:
            # Every ply is discounted; the payoff's own step is too; or only the tree's levels are.
            found += [(total / node.n / payoff) ** (1 / plies) for plies in (height, height + 1)]
            found += [(total - node.own * payoff) / passed_up] if passed_up else []
    return list(dict.fromkeys(round(each, 6) for each in found if _LEAST_DISCOUNT <= each < 1))
