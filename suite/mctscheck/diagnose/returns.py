"""Which mistake in adding up a line's rewards reproduces every W.

Where all paths below a leaf pay alike, each sample of a tree is known: it ends at a node, and is
worth what that node's line is. So each mistaken backup can be run on the engine's own samples.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from mctscheck.diagnose.causes import Diagnosis, Mistake
from mctscheck.infer.conventions import SUMS, tolerance
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules.tree import WrongTotals
from mctscheck_spec.table import Table

_USUAL_DISCOUNTS = (1, 0.999, 0.997, 0.995, 0.99, 0.98, 0.97, 0.95, 0.9)
_STEEP_DISCOUNTS = (0.8, 0.5)
"""Tried only for planners. In a board game, they would account for many a lost outcome."""
_HORIZONS = range(2, 15)


class Sample(NamedTuple):
    """One iteration's line. Rewards are for player +1, and the last one holds the payoff."""

    tree: list[float]
    """The rewards from the root to the leaf."""
    rest: list[float]
    movers: tuple[int, ...]
    """Of each move, and then of the end."""
    discount: float
    leaf_discount: float
    """That of a playout is the engine's, and that of an estimate the game's."""

    @property
    def leaf(self) -> float:
        return self.worth(self.rest)

    def worth(self, rewards: Sequence[float]) -> float:
        return sum(reward * self.leaf_discount**move for move, reward in enumerate(rewards))

    def climb(self, leaf: float | None = None) -> list[float]:
        """G = r + g*G': the return from each node of the path on, the root's first."""
        returns = [self.leaf if leaf is None else leaf]
        for reward in reversed(self.tree):
            returns.append(reward + self.discount * returns[-1])
        return returns[::-1]

    def weighted(self, weight: Callable[[int], float], *, rest: bool = False) -> Sample:
        """With the reward of each move of the tree, and perhaps of the rest, multiplied."""
        line = [reward * weight(move) for move, reward in enumerate([*self.tree, *self.rest])]
        depth = len(self.tree)
        return self._replace(tree=line[:depth], rest=line[depth:] if rest else self.rest)

    def for_the_leaf(self) -> Sample:
        """Each reward of the tree, as its mover earned it, goes to whoever moves at the leaf."""
        return self.weighted(lambda move: self.movers[move] * self.movers[len(self.tree)])

    def descend(self, *, counts_the_root: bool = True) -> list[float]:
        """The leaf's value starts at the root, and gains each node's reward on the way down."""
        returns = [self.leaf]
        for reward in [0.0] * counts_the_root + self.tree:
            returns.append(reward + self.discount * returns[-1])
        return returns

    def cut(self, moves: int) -> list[float]:
        return self.weighted(lambda move: move < moves, rest=True).climb()


Backup = Callable[[Sample], list[float]]

# These show with payoffs alone, too.
_OF_ANY_ENGINE: dict[str, list[Backup]] = {
    "backup-from-the-root-down": [
        Sample.descend,
        lambda s: s.descend()[1:],
        partial(Sample.descend, counts_the_root=False),
        lambda s: s.for_the_leaf().descend(),
    ],
    "rewards-go-to-the-leaf-player": [lambda s: s.for_the_leaf().climb()],
    "playout-stops-at-a-horizon": [
        *(partial(Sample.cut, moves=moves) for moves in _HORIZONS),
        *(lambda s, moves=moves: s.cut(len(s.tree) + moves) for moves in _HORIZONS),
    ],
}
_OF_A_LONE_AGENT: dict[str, list[Backup]] = {
    "last-reward-dropped": [
        lambda s: s.climb(s.worth(s.rest[:-1])),
        lambda s: s.cut(len(s.tree) + len(s.rest) - 1),
    ],
}
_WITH_REWARDS: dict[str, list[Backup]] = {
    "tree-rewards-dropped": [
        lambda s: s.weighted(lambda _: 0).climb(),
        lambda s: [s.leaf] * (len(s.tree) + 1),
    ],
    "playout-rewards-dropped": [lambda s: s.climb(0.0)],
    "playout-keeps-last-reward-only": [
        lambda s: s.climb(sum(s.rest[-1:])),
        lambda s: s.climb(s.leaf - s.worth(s.rest[:-1])),
    ],
    "playout-not-discounted": [lambda s: s.climb(sum(s.rest))],
    "playout-discounted-backwards": [lambda s: s.climb(s.worth(s.rest[::-1]))],
    "tree-not-discounted": [lambda s: s._replace(discount=1).climb()],
    "discount-covers-reward": [
        lambda s: s.weighted(lambda _: s.discount).climb(),
        lambda s: s.weighted(lambda _: s.discount, rest=True).climb(),
    ],
    "leaf-reward-counted-twice": [
        lambda s: s.climb(s.tree[-1] + s.leaf),
        lambda s: s.climb(s.tree[-1] + s.discount * s.leaf),
    ],
    "leaf-reward-at-every-level": [lambda s: s._replace(tree=s.tree[-1:] * len(s.tree)).climb()],
    "reward-in-wrong-view": [
        lambda s, rest=rest, weight=weight: s.weighted(partial(weight, s), rest=rest).climb()  # type: ignore[misc]
        for rest in (False, True)
        for weight in (
            lambda s, move: s.movers[move],
            lambda s, move: s.movers[move] * s.movers[0],
            lambda s, _: s.movers[0],
        )
    ],
}
_HELD: list[Callable[[Sample, list[float], int], float]] = [
    lambda _, returns, depth: returns[depth],
    lambda _, returns, depth: returns[depth - 1],
    lambda s, returns, depth: s.tree[depth - 1] + s.discount * returns[depth],
    lambda _, returns, __: returns[0],
]
"""What a node at some depth may keep of a sample, as in `conventions.Since`."""


class _Setting(NamedTuple):
    discount: float
    leaf_discount: float
    paid_late: bool


def explain(failure: WrongTotals) -> Diagnosis | None:
    mistake = fit_returns(failure.roots)
    return mistake and Diagnosis(mistake.causes[0], mistake.observed, fitted=True)


def fit_returns(roots: Sequence[ObservedNode]) -> Mistake | None:
    """None unless one mistake, and no sound backup, reproduces every tree that can be replayed."""
    trees = sorted(filter(_is_replayable, roots), key=lambda root: root.n)
    # An engine may grow unseen nodes below an end, and some mistakes depend on how many.
    shallow = [root for root in trees if all(n.actions or n.n <= 1 for n in root.walk())]
    for among in filter(None, (trees, shallow)):
        tables = [root.facts.game for root in among if isinstance(root.facts.game, Table)]
        mistakes = dict(_OF_ANY_ENGINE)
        if any(table.rewarded for table in tables):
            mistakes |= _OF_A_LONE_AGENT | _WITH_REWARDS
        elif all(row.player >= 0 for table in tables for row in table.states):
            mistakes |= _OF_A_LONE_AGENT
        settings = list(_settings(tables[0]))
        if _reproduces([Sample.climb], among, settings):
            return None
        found = [cause for cause, ways in mistakes.items() if _reproduces(ways, among, settings)]
        if len(found) == 1:
            nodes = sum(node.n > 0 for root in among for node in root.walk()[1:])
            seen = f"The cause below reproduces all {nodes:,} totals that can be replayed."
            return Mistake((found[0],), (seen,))
    return None


def _settings(table: Table) -> Iterator[_Setting]:
    """A fault can hide the discount that the engine did not declare."""
    plans = table.rewarded or all(row.player >= 0 for row in table.states)
    unknown = _USUAL_DISCOUNTS + _STEEP_DISCOUNTS * plans
    for discount in unknown if table.discount == 1 else (table.discount,):
        for leaf_discount in {discount, table.discount}:
            for late in (False, True)[: 1 if table.rewarded else 2]:
                yield _Setting(discount, leaf_discount, late)


def _reproduces(ways: list[Backup], trees: list[ObservedNode], settings: list[_Setting]) -> bool:
    for backup, setting in product(ways, settings):
        readings = list(product(range(len(_HELD)), SUMS))
        for root in trees:
            totals = _totals(root, backup, setting)
            readings = [
                (held, kept)
                for held, kept in readings
                if all(
                    abs((kept.total(node) or 0) - due[held]) <= tolerance(node.n)
                    for node, due in totals.items()
                )
            ]
            if not readings:
                break
        else:
            return True
    return False


def _totals(
    root: ObservedNode, backup: Backup, setting: _Setting
) -> dict[ObservedNode, list[float]]:
    """What each node would hold for player +1, in each way of `_HELD`."""
    totals: dict[ObservedNode, list[float]] = defaultdict(lambda: [0.0] * len(_HELD))
    assert isinstance(root.facts.game, Table)
    lines = _lines(root.facts.game)
    for leaf in (node for node in root.walk()[1:] if node.own > 0):
        path, node = list[ObservedNode](), leaf
        while node.parent:
            path.insert(0, node)
            node = node.parent
        above = list(zip([root, *path], path, strict=False))
        below = lines[leaf.state]
        rewards = [root.facts.values.reward(a.state, b.action) for a, b in above] + [*below.rewards]
        if setting.paid_late:
            rewards.append(0.0)
        rewards[-1] += below.payoff
        movers = (*(node.mover for node, _ in above), *below.movers)
        depth = len(path)
        if root.facts.game.states[leaf.state].value == 0:
            rewards[depth:] = [0.0] * len(rewards[depth:])  # The leaf is not looked beyond.
        sample = Sample(rewards[:depth], rewards[depth:], movers, *setting[:2])
        returns = backup(sample)
        for depth, node in enumerate(path, start=1):
            for index, held in enumerate(_HELD):
                totals[node][index] += leaf.own * held(sample, returns, depth)
    return totals


def _is_replayable(root: ObservedNode) -> bool:
    table = root.facts.game
    if not isinstance(table, Table) or not root.visited:
        return False
    # Beside rewards, a payoff may be treated as one of them or apart.
    if table.rewarded and any(row.payoff for row in table.states):
        return False
    return all(
        node.state in _lines(table)
        and node.w is not None
        and node.own >= 0
        and (node.children is not None or node.n <= 1)
        for node in root.walk()[1:]
        if node.n > 0
    )


class _Line(NamedTuple):
    rewards: tuple[float, ...]
    movers: tuple[int, ...]
    payoff: float


@lru_cache(maxsize=128)
def _lines(table: Table) -> dict[int, _Line]:
    """For each state below which all paths pay alike, what they pay."""
    lines: dict[int, _Line] = {}
    for state in table.bottom_up:
        row = table.states[state]
        below = {lines.get(successor) for successor in row.successors}
        if row.payoff is not None:
            lines[state] = _Line((), (row.player,), row.payoff)
        elif len(below) == 1 and len(set(row.rewards)) <= 1 and (line := below.pop()):
            rewards = (table.reward(state, row.actions[0]), *line.rewards)
            lines[state] = _Line(rewards, (row.player, *line.movers), line.payoff)
    return lines
