"""Recognising the backup: the simplest conventions that account for every W."""

from collections.abc import Iterator, Sequence

from mctscheck.infer.conventions import SUMS, Best, Convention, Discounted
from mctscheck.observe.trees import ObservedNode

_BLENDS: tuple[tuple[Best, tuple[float, ...]], ...] = (
    ("child", (0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9)),
    # These two are only bounds on the share, so a large one would account for almost any W.
    ("outcome", (0.05, 0.1, 0.25, 0.5)),
    ("value below", (0.05, 0.1, 0.25)),
)
_LEAST_DISCOUNT = 0.8
_TELLING_NODES = 4
_SAME_SHARE = 1e-3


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
    # A starting sample leaves much room where outcomes differ. But it also shows wherever a node's
    # lines all pay the same and its parent's do not, so it is ruled out if it does not show there.
    constant = list(filter(_is_constant, nodes))
    would_show = any(not _is_constant(node.parent) for node in constant)
    if not (would_show and any(plain.fits(constant) for plain in sums)):
        yield [p._replace(starts=True, shown_as_mean=each) for each in (False, True) for p in sums]
    yield [plain._replace(discount=each) for plain in sums for each in _discounts(nodes, plain)]
    places: list[Discounted] = ["in playouts", "from the root"]
    # Either is only a bound, and the first can stand in for the second on a few shallow trees.
    if any(_ends_fade_with_depth(nodes, plain) for plain in sums):
        places.reverse()
    for where in places:
        steepest = ((plain, _steepest_discount(nodes, plain, where)) for plain in sums)
        yield [p._replace(discount=each, discounted=where) for p, each in steepest if each]
    for best, shares in _BLENDS:
        yield from ([plain._replace(blend=share, best=best) for plain in sums] for share in shares)


def _is_constant(node: ObservedNode | None) -> bool:
    return node is not None and node.facts.constant(node.state) is not None


def _ends_fade_with_depth(nodes: Sequence[ObservedNode], plain: Convention) -> bool:
    """A discount in playouts leaves the same share of its payoff to every finished game."""
    shares = [
        total / node.n / payoff
        for node in nodes
        if node.n > 0 and not node.actions
        if (payoff := node.facts.constant(node.state)) and (total := plain.total(node))
    ]
    return bool(shares) and min(shares) > 0 and max(shares) - min(shares) > _SAME_SHARE


def _steepest_discount(
    nodes: Sequence[ObservedNode], plain: Convention, where: Discounted
) -> float | None:
    """The mildest discount that lets every mean fall as far short of its payoff as it does."""
    found = 1.0
    for node in nodes:
        payoff, total = node.facts.constant(node.state), plain.total(node)
        plies = node.facts.below(node.state).height + len(node.path) * (where == "from the root")
        if payoff and total and plies and node.n > 0:
            found = min(found, max(0, total / node.n / payoff) ** (1 / plies))
    return round(found, 6) if _LEAST_DISCOUNT <= found < 1 else None


def _discounts(nodes: Sequence[ObservedNode], plain: Convention) -> list[float]:
    """A discount at each level, by the best visited nodes whose lines all pay the same."""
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
