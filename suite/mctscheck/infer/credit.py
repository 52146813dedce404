"""Where a sampler's scores went: the backups that explain its trees, sound and mistaken."""

from collections.abc import Callable, Sequence
from functools import partial

from mctscheck.infer.conventions import SUMS, Convention, tolerance
from mctscheck.observe.trees import ObservedNode
from mctscheck_spec.table import Table

_SAME = 2e-4
_FEWEST_INNER_NODES = 3
_Takes = Callable[[ObservedNode], Sequence[ObservedNode]]


def leans_to_best(nodes: Sequence[ObservedNode], convention: Convention) -> bool:
    """Whether each leaf holds its own score, and each other node a value that lies towards its best
    child: a maximum, or a blend with it, as in MCTSr.
    """
    return all(_leans(n, convention) if n.visited else not convention.misfit(n) for n in nodes)


def _leans(node: ObservedNode, convention: Convention) -> bool:
    if not node.mover or node.n <= 0:
        return True
    for_mover = partial(node.facts.values.for_player, node.mover)
    least, greatest = sorted(map(for_mover, convention.returns(node)))
    below = (convention.passed_up(c, (convention.total(c) or 0) / c.n) for c in node.visited)
    half_way = (least + max(map(for_mover, below))) / 2
    mean = for_mover(convention.total(node) or 0) / node.n
    return half_way - tolerance(1) <= mean <= greatest + tolerance(1)


class _Ledger:
    """Trees in which each node is scored once, by the evaluator, read in one view and scale.

    A revisit adds a score that the tree does not tell, so a finished game and the nodes above it
    are left out. Values are for player +1.
    """

    def __init__(self, roots: Sequence[ObservedNode], convention: Convention) -> None:
        self._convention = convention
        self.trees = [
            [node for node in root.walk()[1:] if all(each.actions for each in node.walk())]
            for root in roots
        ]
        self.nodes = [node for tree in self.trees for node in tree]
        self.inner = [node for node in self.nodes if node.children]

    def total(self, node: ObservedNode) -> float:
        return self._convention.total(node) or 0.0

    def mean(self, node: ObservedNode) -> float:
        return self.total(node) / (node.n or 1)

    def as_one_score(self, node: ObservedNode) -> float:
        """W, if it held a single score whatever N says."""
        values, w = node.facts.values, node.w or 0.0
        kept = w if self._convention.scale == "-1..1" else values.from_unit(w)
        return values.for_player(self._convention.owner(node) or 1, kept)

    def own(self, node: ObservedNode) -> float:
        return self.total(node) - sum(map(self.total, node.children or ()))

    def unlike(self, takes: _Takes) -> list[ObservedNode]:
        """The nodes that do not hold just the scores of those that they are said to take."""
        return [
            node
            for node in self.nodes
            if node.n != len(takes(node))
            or not _same(self.total(node), sum(map(_score, takes(node))))
        ]

    def holds(self, takes: _Takes) -> bool:
        return not self.unlike(takes)

    @property
    def counts_are_right(self) -> bool:
        return all(node.n == len(node.walk()) for node in self.nodes)

    @property
    def leaves_are_right(self) -> bool:
        leaves = (node for node in self.nodes if not node.children)
        return self.counts_are_right and all(_same(self.total(n), _score(n)) for n in leaves)


def _score(node: ObservedNode | None) -> float:
    assert node
    table = node.facts.game
    assert isinstance(table, Table)
    row = table.states[node.state]
    return (row.value if row.actions else row.payoff) or 0.0


def _same(first: float, second: float) -> bool:
    return abs(first - second) < _SAME


def _permuted(ledger: _Ledger) -> bool:
    whole = [
        tree for tree in ledger.trees if tree and len(tree) == len(tree[0].tree.root.walk()) - 1
    ]
    moved = any(not _same(ledger.own(node), _score(node)) for tree in whole for node in tree)
    kept = all(
        all(map(_same, sorted(map(ledger.own, tree)), sorted(map(_score, tree)))) for tree in whole
    )
    return ledger.counts_are_right and moved and kept


def _one_for_all(ledger: _Ledger) -> bool:
    def has_a_shared_score(node: ObservedNode) -> bool:
        assert node.parent
        siblings = node.parent.children or ()
        alike = (_same(ledger.own(node), ledger.own(s)) for s in siblings if s in known)
        return all(alike) and any(_same(ledger.own(node), _score(s)) for s in siblings)

    known = set(ledger.nodes)
    return ledger.counts_are_right and all(map(has_a_shared_score, ledger.nodes))


def _of_the_parent(ledger: _Ledger) -> bool:
    return ledger.counts_are_right and all(
        _same(ledger.own(node), _score(node.parent)) for node in ledger.nodes
    )


def _count_alone(ledger: _Ledger) -> bool:
    return ledger.leaves_are_right and any(
        all(_same(value(node), _score(node)) for node in ledger.inner)
        for value in (ledger.as_one_score, ledger.mean)
    )


def _overwritten(ledger: _Ledger) -> bool:
    """The best child's value in place of a mean is a design, and is told apart here."""

    def is_a_childs(value: Callable[[ObservedNode], float]) -> bool:
        return all(any(_same(value(n), value(c)) for c in n.visited) for n in ledger.inner)

    def is_the_best(node: ObservedNode) -> bool:
        lead = (ledger.mean(child) - ledger.mean(node) for child in node.visited)
        return all(node.facts.values.for_player(node.mover, each) < _SAME for each in lead)

    as_mean = is_a_childs(ledger.mean) and not all(map(is_the_best, ledger.inner))
    return ledger.leaves_are_right and (as_mean or is_a_childs(ledger.as_one_score))


def _negated(ledger: _Ledger) -> bool:
    alone = all(node.mover == 1 for node in ledger.nodes)
    return (alone and ledger.leaves_are_right) and all(
        _same(ledger.total(node) + sum(map(ledger.total, node.visited)), _score(node))
        for node in ledger.inner
    )


def _last_of_each_batch(ledger: _Ledger) -> bool:
    """A sound engine may try its last child first, but scores each before it expands that."""

    def is_last(node: ObservedNode) -> bool:
        return bool(node.parent and node.parent.children and node.parent.children[-1] is node)

    expanded_unscored = not all(map(is_last, ledger.inner))
    return expanded_unscored and ledger.holds(lambda node: list(filter(is_last, node.walk())))


def _rounded(ledger: _Ledger) -> bool:
    """To marks out of 10 or 5. Marks out of 100 lose nothing of the suite's scores."""
    return ledger.counts_are_right and any(
        all(
            _same(own / step, round(own / step)) and abs(own - _score(node)) < step + _SAME
            for node in ledger.nodes
            for own in [ledger.own(node)]
        )
        for step in (0.1, 0.2, 0.4, 0.5)
    )


_MISTAKES: dict[str, Callable[[_Ledger], bool]] = {
    "score-stays-at-its-node": lambda ledger: ledger.holds(lambda node: [node]),
    "score-stops-at-the-parent": lambda ledger: ledger.holds(lambda n: [n, *(n.children or ())]),
    "score-skips-its-node": lambda ledger: ledger.holds(lambda node: node.walk()[1:]),
    "score-twice-at-its-node": lambda ledger: ledger.holds(lambda node: [node, *node.walk()]),
    "only-the-last-score-climbs": _last_of_each_batch,
    "scores-in-order-of-arrival": _permuted,
    "one-score-for-all-siblings": _one_for_all,
    "parent-is-scored": _of_the_parent,
    "count-climbs-without-score": _count_alone,
    "score-overwrites-ancestors": _overwritten,
    "score-negated-for-one-agent": _negated,
    "adapter-rounds-scores": _rounded,
}


def mistakes(roots: Sequence[ObservedNode]) -> list[str]:
    """The known mistakes that give every N and W of these trees, unless a sound backup does."""
    scored = [root for root in roots if _has_scores(root)]
    ledgers = [_Ledger(scored, convention) for convention in SUMS]
    if len(ledgers[0].inner) < _FEWEST_INNER_NODES:
        return []
    if any(ledger.holds(ObservedNode.walk) for ledger in ledgers):
        return []
    return [name for name, reproduces in _MISTAKES.items() if any(map(reproduces, ledgers))]


def _has_scores(root: ObservedNode) -> bool:
    table = root.facts.game
    return isinstance(table, Table) and not table.rewarded and table.states[0].value is not None


def first_misplaced(roots: Sequence[ObservedNode]) -> tuple[ObservedNode, list[float]]:
    """Where a mistake shows in the smallest subtree, and the scores that belong there."""
    scored = [root for root in roots if _has_scores(root)]
    wrong = min((_Ledger(scored, each).unlike(ObservedNode.walk) for each in SUMS), key=len)
    node = min(wrong, key=lambda node: len(node.walk()))
    return node, list(map(_score, node.walk()))


def worth(node: ObservedNode) -> float:
    """The evaluator's score of a node, for whoever chose it."""
    assert node.parent
    return node.facts.values.for_player(node.parent.mover, _score(node))
