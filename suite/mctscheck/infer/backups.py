"""Recognising the backup: the simplest conventions that account for every W."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mctscheck.infer.conventions import SUMS, Best, Convention, Payoff, Since
from mctscheck.observe.trees import ObservedNode
from mctscheck_spec.table import Table

_BLENDS: tuple[tuple[Best, tuple[float, ...]], ...] = (
    ("child", (0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9)),
    # These two are only bounds on the share, so a large one would account for almost any W.
    ("outcome", (0.05, 0.1, 0.25, 0.5)),
    ("value below", (0.05, 0.1, 0.25)),
)
LEAST_DISCOUNT = 0.8
"""Unless an engine says that it plans, a steeper discount is likelier to be a lost outcome."""
_TELLING_NODES = 4
_SAME_SHARE = 1e-3
LINES: tuple[tuple[Since, Payoff], ...] = (
    ("the move into the node", "with the last move"),
    ("the node", "as the last reward"),
    ("the node", "with the last move"),
    ("the node", "one step later"),
    ("the move into the node", "one step later"),
    ("the root", "with the last move"),
    ("the root", "one step later"),
)
"""Which part of a line W may hold. Games without rewards tell only the first three apart."""


def fitting_conventions(
    nodes: Sequence[ObservedNode],
    sums: Sequence[Convention] = SUMS,
    least_discount: float = LEAST_DISCOUNT,
) -> list[Convention]:
    """Those of the simplest kind that fit `nodes`, with the views and scales of `sums`."""
    for kind in _kinds(nodes, sums, least_discount):
        if fitting := [convention for convention in kind if convention.fits(nodes)]:
            return fitting
    return []


def _kinds(
    nodes: Sequence[ObservedNode], sums: Sequence[Convention], least_discount: float
) -> Iterator[list[Convention]]:
    yield list(sums)
    # A starting sample leaves much room where outcomes differ. But it also shows wherever a node's
    # lines all pay the same and its parent's do not, so it is ruled out if it does not show there.
    constant = list(filter(_is_constant, nodes))
    would_show = any(not _is_constant(node.parent) for node in constant)
    if not (would_show and any(plain.fits(constant) for plain in sums)):
        yield [p._replace(starts=True, shown_as_mean=each) for each in (False, True) for p in sums]
    yield [plain._replace(since="the node", payoff="as the last reward") for plain in sums]
    if least_discount < 1:
        for kind in _discounted(nodes, sums):
            yield [each for each in kind if least_discount <= each.discount < 1]
    for best, shares in _BLENDS:
        yield from ([plain._replace(blend=share, best=best) for plain in sums] for share in shares)


def _discounted(
    nodes: Sequence[ObservedNode], sums: Sequence[Convention]
) -> Iterator[list[Convention]]:
    shares = {plain: _shares(nodes, plain) for plain in sums}
    found = [
        plain._replace(discount=each)
        for plain in sums
        for each in _at_each_level(shares[plain]) + _above_empty_leaves(nodes, plain)
    ]
    for since, payoff in LINES[:3]:
        yield [each._replace(since=since, payoff=payoff) for each in found]
    in_playouts = [p._replace(discount=_mildest(shares[p]), in_playouts_only=True) for p in sums]
    from_the_root = [_from_the_root(shares[plain], plain) for plain in sums]
    # Either is only a bound, and the first can stand in for the second on a few shallow trees.
    yield [each for each, p in zip(from_the_root, sums, strict=True) if _fades_by_line(shares[p])]
    yield in_playouts
    yield from_the_root


def _is_constant(node: ObservedNode | None) -> bool:
    return node is not None and node.facts.constant(node.state) is not None


def _shares(nodes: Sequence[ObservedNode], plain: Convention) -> dict[ObservedNode, float]:
    """Each mean as a share of the payoff, for the nodes whose lines all pay the same."""
    return {
        node: share
        for node in nodes
        if node.n > 0 and (payoff := node.facts.constant(node.state))
        if (share := (plain.total(node) or 0) / node.n / payoff) > 0
    }


def _height(node: ObservedNode) -> float:
    return node.facts.below(node.state).height


def _fades_by_line(shares: dict[ObservedNode, float]) -> bool:
    """A discount in playouts fades all finished games alike, and a parent more than its child."""
    of_ends = [share for node, share in shares.items() if not node.actions]
    gains = [share - shares[node.parent] for node, share in shares.items() if node.parent in shares]
    return (bool(of_ends) and max(of_ends) - min(of_ends) > _SAME_SHARE) or (
        bool(gains) and max(gains) < _SAME_SHARE
    )


def _mildest(shares: dict[ObservedNode, float], *, above: int | None = None) -> float:
    """The mildest discount that lets every mean fall as far short of its payoff as it does.

    With `above`, the moves from the root to a node count too, and that many more.
    """
    found = 1.0
    for node, share in shares.items():
        if plies := _height(node) + (0 if above is None else len(node.path) + above):
            found = min(found, share ** (1 / plies))
    return round(found, 6)


def _from_the_root(shares: dict[ObservedNode, float], plain: Convention) -> Convention:
    """A game that ends with the first move shows whether the payoff's own step is discounted."""
    at_once = [share for node, share in shares.items() if not node.actions and len(node.path) == 1]
    late = not at_once or min(at_once) < 1 - 1e-6
    return plain._replace(
        discount=_mildest(shares, above=late - 1),
        since="the root",
        payoff="one step later" if late and at_once else "with the last move",
    )


def _at_each_level(shares: dict[ObservedNode, float]) -> list[float]:
    """The discounts that the best visited nodes point to, with the most agreed on first."""
    found: list[float] = []
    inner = sorted((node for node in shares if node.actions), key=lambda node: -node.n)
    for node in inner[:_TELLING_NODES]:
        share, height = shares[node], _height(node)
        # Every ply is discounted, with or without the last one or the payoff's own step.
        found += [share ** (1 / plies) for plies in (height, height + 1, height - 1) if plies]
        # Only the tree's levels are, with or without the step to the node's own samples.
        if passed_up := sum(child.n * shares.get(child, 0) for child in node.visited):
            found += [(node.n * share - node.own) / passed_up]
            found += [node.n * share / (node.own + passed_up)]
    return [each for each, _ in Counter(round(each, 6) for each in found).most_common()]


def _above_empty_leaves(nodes: Sequence[ObservedNode], plain: Convention) -> list[float]:
    """Where a node's own sample counts as 0, its total is its children's times the discount."""
    ratios = Counter(
        round((plain.total(node) or 0) / passed_up, 6)
        for node in nodes
        if isinstance(table := node.facts.game, Table) and table.states[node.state].value == 0
        if (passed_up := sum(plain.total(child) or 0 for child in node.visited))
    )
    return [ratio for ratio, _ in ratios.most_common(2)]
