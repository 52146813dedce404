"""Replaying a selection that scales its values by a range, as MuZero's does.

The trees of budgets 1, 2, 3... give each iteration's path, and every mean before and after it. So
the range that each known way of tracking it would have held is known exactly, at every choice.
Only its width matters, since only visited children are compared.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import Literal, NamedTuple, get_args

from mctscheck.adapters.estimates import estimates
from mctscheck.infer.choices import Arm, Choice, Ranges
from mctscheck.infer.conventions import Convention, means
from mctscheck.infer.formulas import Fit, fit, plain
from mctscheck.infer.selection import FAMILIES
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode
from mctscheck_spec.table import Table

_EMPTY = 1e-5
_TELLING_CHOICES = 60


class Move(NamedTuple):
    """A node's statistics, for the player who chose it."""

    chooser: int
    reward: float
    """The last one holds the payoff."""
    worth: float
    """The mean return, from that reward on."""
    value: float
    """The mean return of what follows it."""


class Iteration(NamedTuple):
    path: list[ObservedNode]
    """In the tree after it, from the root on."""
    earlier: list[ObservedNode]
    """The same nodes in the tree before it, as far as they were there."""


class Replay:
    """One search, at each budget from 1 on."""

    def __init__(self, roots: Sequence[ObservedNode], convention: Convention) -> None:
        self.discount = convention.discount
        self.iterations = []
        for before, after in pairwise([None, *roots]):
            assert after
            path = Change(before, after).path()
            earlier = [change.before for change in path if change.before]
            self.iterations.append(Iteration([change.after for change in path], earlier))
        self.moves: dict[ObservedNode, Move] = {}
        for node in (node for root in roots for node in root.walk()):
            known = means(node, convention)
            for child in (child for child in node.visited if child.action in known):
                self.moves[child] = self._move(node, child, known[child.action])

    def own_value(self, node: ObservedNode, *, estimated: bool) -> float:
        """For its mover: its children's mean worth, with or without its own estimate."""
        total, samples = sum(c.n * self.moves[c].worth for c in node.visited), node.passed_down
        if estimated and isinstance(table := node.facts.game, Table):
            total += node.facts.values.for_player(node.mover, estimates(table)[node.state].value)
            samples += 1
        return total / samples if samples else 0.0

    def into_root(self, root: ObservedNode, *, estimated: bool) -> Move:
        """Many engines treat the root as one more node, reached by a move that pays nothing."""
        chooser = root.visited[0].mover if root.visited else root.mover
        value = self.own_value(root, estimated=estimated) * chooser * root.mover
        return Move(chooser, 0.0, self.discount * value, value)

    def _move(self, node: ObservedNode, child: ObservedNode, worth: float) -> Move:
        values = node.facts.values
        paid = values.reward(node.state, child.action)
        paid += 0 if child.actions else node.facts.game.payoff(child.state)
        reward = values.for_player(node.mover, paid)
        return Move(node.mover, reward, worth, (worth - reward) / self.discount)


Score = Callable[[Move, float, float], float]
"""The value part of a move's score, given the discount and the width of the range."""


def _scaled_worth(move: Move, _: float, width: float) -> float:
    return move.worth / width


Root = Literal["backed up", "estimated", "left out"]
"""How the root's own mean goes into the range: without or with its own estimate, or not at all."""


class Model(NamedTuple):
    over: Literal["worth", "value", "returns", "siblings", "family", "nothing"]
    """The first three are tracked at every backup. A family is the siblings and their parent."""
    score: Score = _scaled_worth
    one_view: bool = False
    root: Root = "left out"
    starts: tuple[float, ...] = ()
    absorbs: bool = False
    """It keeps nodes worth 0 below the end of the game."""

    def choices(self, replay: Replay) -> Iterator[Choice]:
        seen = list(self.starts)
        for path, earlier in replay.iterations:
            for node, reached in zip(earlier, path[1:], strict=False):
                width = self._width(replay, node, seen)
                if width > _EMPTY and (taken := node.child(reached.action)) in replay.moves:
                    assert taken
                    yield from self._choices_at(replay, node, taken, width)
            seen += self._tracked(replay, Iteration(path, earlier))
            seen = [min(seen), max(seen)] if seen else []

    def _width(self, replay: Replay, node: ObservedNode, seen: list[float]) -> float:
        if self.over == "nothing":
            return 1.0
        if self.over in ("siblings", "family"):
            seen = [replay.moves[child].worth for child in node.visited]
            seen += [replay.own_value(node, estimated=True)] * (self.over == "family")
        return max(seen, default=0) - min(seen, default=0)

    def _tracked(self, replay: Replay, iteration: Iteration) -> Iterator[float]:
        path, before = iteration.path, dict(enumerate(iteration.earlier))
        moves = [replay.moves[node] for node in path[1:]]
        if self.over == "returns":
            for depth, (node, move) in enumerate(zip(path[1:], moves, strict=True), start=1):
                old = before.get(depth)
                held = old.n * replay.moves[old].worth if old and old.n else 0.0
                moves[depth - 1] = move._replace(worth=node.n * move.worth - held)
        if self.root != "left out":
            moves.append(replay.into_root(path[0], estimated=self.root == "estimated"))
        for move in moves:
            tracked = move.value if self.over == "value" else move.worth
            yield tracked * (move.chooser if self.one_view else 1)
        if self.absorbs and path[-1].n > 1 and not path[-1].actions:
            yield 0.0

    def _choices_at(
        self, replay: Replay, node: ObservedNode, taken: ObservedNode, width: float
    ) -> Iterator[Choice]:
        priors = node.facts.priors(node.state)

        def arm(child: ObservedNode) -> Arm:
            score = self.score(replay.moves[child], replay.discount, width)
            return Arm(child.action, score, child.n, child.n, priors[child.action])

        count = node.passed_down, max(node.n, node.passed_down + 1)
        for passed in node.visited:
            if passed is not taken:
                yield Choice(node, arm(taken), arm(passed), count, Ranges(None, node, [], None))


def _tracking(
    over: Literal["worth", "value", "returns"], score: Score = _scaled_worth
) -> list[Model]:
    starts_and_ends = (((), False), ((), True), ((0.0,), False), ((-1.0, 1.0), False))
    return [
        Model(over, score, one_view, root, starts, absorbs)
        for (starts, absorbs), one_view in product(starts_and_ends, (False, True))
        for root in get_args(Root)
    ]


_SOUND = [
    Model("nothing"),
    *_tracking("worth"),
    *_tracking("returns"),
    Model("siblings"),
    Model("family"),
]
_MISTAKES = {
    "range-without-reward": _tracking("value"),
    "reward-outside-the-range": _tracking(
        "value", lambda move, discount, width: move.reward + discount * move.value / width
    ),
    "reward-left-out-of-score": [
        *_tracking("value", lambda move, _, width: move.value / width),
        Model("nothing", lambda move, _, __: move.value),
    ],
}


class Replayed(NamedTuple):
    choices: int
    """How many a sound range, or else each of `mistakes`, reproduces. 0 where none does."""
    mistakes: tuple[str, ...] = ()
    """By the ids of their causes."""
    nearest: Fit | None = None
    """How MuZero's own range fails."""


def replay_ranges(
    replays: Sequence[Replay], fresh: Callable[[], Sequence[Replay]], *, noisy_root: bool
) -> Replayed:
    """`fresh` gives replays of other games. It is called only where a mistake fits."""

    def choices(model: Model, among: Sequence[Replay]) -> Iterator[Choice]:
        found = (choice for replay in among for choice in model.choices(replay))
        return (choice for choice in found if choice.node.parent or not noisy_root)

    def fitting(models: Iterable[Model], among: Sequence[Replay]) -> int:
        for model, family in product(models, FAMILIES):
            possible = fit(choices(model, among), plain(family)).possible
            if possible and (count := sum(1 for _ in choices(model, among))):
                return count
        return 0

    suspects = [cause for cause, models in _MISTAKES.items() if fitting(models, replays)]
    everything = [*replays, *(fresh() if suspects else ())]
    if count := fitting(_SOUND, everything):
        return Replayed(count)
    counts = {cause: fitting(_MISTAKES[cause], everything) for cause in suspects}
    confirmed = tuple(cause for cause, count in counts.items() if count >= _TELLING_CHOICES)
    if not confirmed:
        return Replayed(0)
    nearest = fit(choices(_SOUND[1], everything), plain("puct"))
    return Replayed(counts[confirmed[0]], confirmed, nearest)
