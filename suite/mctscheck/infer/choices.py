"""Reading an engine's choices off its trees.

Below a node whose lines all pay the same, the mean never moves. So the visit counts of such
children say, for each of them, how its last choice must have compared with the others. Two trees
of one search say the same of any children, since W gives the means: a child that gained visits
from one to the other was preferred to every child that gained none.

Only visited children are compared. What an unvisited one scores differs from engine to engine,
and select.untried-first judges that by its effect.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import permutations
from typing import NamedTuple

from mctscheck.infer.conventions import CONTRACT, Convention, Span, means
from mctscheck.observe.trees import ObservedNode

# The parent's count may be off by this much either way: ln(N+1), or a root that starts at 1.
_SLACK = 2
_MOST_IN_FLIGHT = 96
"""Virtual losses on one child: a batch of 32, with three for each leaf."""


class Arm(NamedTuple):
    """A child as its parent's mover saw it."""

    action: int
    mean: float
    """On the game's own scale. Where it is not known exactly, it favours the choice made."""
    visits: float
    fewest: float
    """The visits may have been as few as this."""
    prior: float


class Ranges:
    """How far apart the least and the greatest mean can have been when a choice was made.

    At least as far as the means that were already there, and no further than the game allows.
    """

    def __init__(
        self,
        old: ObservedNode | None,
        new: ObservedNode,
        spans: list[Span],
        convention: Convention | None,
    ) -> None:
        self._old, self._new, self._spans, self._convention = old, new, spans, convention

    @cached_property
    def siblings(self) -> Span:
        least, greatest, _, _ = self._new.facts.below(self._new.state)
        apart = max(low for low, _ in self._spans) - min(high for _, high in self._spans)
        return max(0.0, apart), greatest - least

    @cached_property
    def one_view(self) -> Span:
        """Over the whole tree, with every mean taken for one player."""
        least, greatest, _, _ = self._new.facts.below(self._new.tree.state)
        return max(self.siblings[0], self._seen()[0]), greatest - least

    @cached_property
    def own_views(self) -> Span:
        """Over the whole tree, with each mean taken for the player who chose its node."""
        least, greatest, _, _ = self._new.facts.below(self._new.tree.state)
        return max(self.siblings[0], self._seen()[1]), 2 * max(greatest, -least)

    def _seen(self) -> tuple[float, float]:
        return _spreads(self._old.tree.root, self._convention) if self._old else (0.0, 0.0)


class Choice(NamedTuple):
    """At `node`, `taken` scored at least as high as `passed`."""

    node: ObservedNode
    taken: Arm
    passed: Arm
    parent_visits: Span
    ranges: Ranges

    def __str__(self) -> str:
        taken, passed = (
            f"{arm.action} (N={arm.visits:g}, mean {arm.mean + 0.0:.3g})"
            for arm in (self.taken, self.passed)
        )
        return f"{self.node.name} chose {taken} over {passed}"

    def with_leaves_in_flight(self) -> Choice:
        """The same choice, allowing for virtual losses that made `passed` look worse."""
        passed, (earliest, latest) = self.passed, self.parent_visits
        # A much visited child may hold a whole batch. One that is seldom chosen holds few.
        losses = _MOST_IN_FLIGHT if passed.mean > self.taken.mean else _SLACK
        visits = passed.visits + losses
        loss = self.node.facts.values.least
        mean = passed.mean + (loss - passed.mean) * min(1, losses / passed.fewest)
        return self._replace(
            taken=self.taken._replace(visits=max(1, self.taken.visits - _SLACK)),
            passed=passed._replace(mean=mean, visits=visits),
            parent_visits=(earliest, latest + _MOST_IN_FLIGHT),
        )


def choices_between(
    before: ObservedNode | None, after: ObservedNode, convention: Convention | None, *, exact: bool
) -> Iterator[Choice]:
    """The last choice of each child that gained visits from the tree `before` to `after`.

    `exact` says that `after` continues the very search of `before`, playouts and all. Without
    `before`, the engine must be one that tries every action before it compares any.
    """
    pairs = [(before, after)]
    for old, new in pairs:
        for child in new.visited:
            earlier = old.child(child.action) if old else None
            if child.n > max(1, earlier.n if earlier else 0) and (earlier or not before):
                pairs.append((earlier, child))
        if new.mover and not new.provable and len(new.visited) > 1:
            yield from _choices_at(old, new, convention, exact=exact)
            if exact and old and new.passed_down - old.passed_down > 1:
                yield from _first_choices(old, new, convention)


def _first_choices(
    old: ObservedNode, new: ObservedNode, convention: Convention | None
) -> Iterator[Choice]:
    """Until its first further visit, each child was as `old` shows it."""
    known, priors = means(old, convention), new.facts.priors(new.state)
    arms: dict[bool, list[Arm]] = {True: [], False: []}
    for child in old.visited:
        later = new.child(child.action)
        if later and child.action in known and not later.provable:
            arm = Arm(child.action, known[child.action], child.n, child.n, priors[child.action])
            arms[later.n > child.n].append(arm)
    parent_visits = max(1, old.passed_down - _SLACK), max(new.n, new.passed_down) + _SLACK
    for taken in arms[True]:
        ranges = Ranges(old, new, [(a.mean, a.mean) for a in (taken, *arms[False])], convention)
        yield from (Choice(new, taken, passed, parent_visits, ranges) for passed in arms[False])


def _choices_at(
    old: ObservedNode | None, new: ObservedNode, convention: Convention | None, *, exact: bool
) -> Iterator[Choice]:
    earlier = {c.action: c.n for c in old.visited} if old else {c.action: 1.0 for c in new.visited}
    children = [c for c in new.visited if c.action in earlier and not c.provable]
    one_step = exact and old is not None and new.passed_down - old.passed_down == 1
    known = means(old, convention) if old and one_step else {}
    priors = new.facts.priors(new.state)

    def span(child: ObservedNode, visits: float) -> Span | None:
        if child.action in known:
            return known[child.action], known[child.action]
        return _constant_mean(child, visits, convention)

    spans = {c.action: both for c in children if (both := span(c, earlier[c.action]))}
    if len(spans) < 2:
        return
    ranges = Ranges(old, new, list(spans.values()), convention)
    for taken, passed in permutations([c for c in children if c.action in spans], 2):
        if taken.n <= earlier[taken.action]:
            continue
        # The rival had at most its final visits then, and so at least its final bonus.
        least = min(spans[passed.action][0], (span(passed, passed.n) or spans[passed.action])[0])
        most = (span(taken, taken.n - 1) or spans[taken.action])[1]
        earliest = sum(earlier.values()) - earlier[taken.action] + taken.n - 1
        yield Choice(
            new,
            Arm(taken.action, most, taken.n - 1, taken.n - 1, priors[taken.action]),
            Arm(passed.action, least, passed.n, earlier[passed.action], priors[passed.action]),
            (max(1, earliest - _SLACK), max(new.n, new.passed_down) - one_step + _SLACK),
            ranges,
        )


def _constant_mean(
    child: ObservedNode, visits: float, convention: Convention | None
) -> Span | None:
    """The mean after so many visits, for whoever chose `child`, if its lines all pay the same."""
    payoff, parent, values = child.facts.constant(child.state), child.parent, child.facts.values
    if payoff is None or parent is None:
        return None
    ends = convention.returns(child) if convention else (payoff, payoff)
    if convention and convention.starts:
        start = (convention.total(child) or 0) - child.n * payoff
        ends = ((start + visits * payoff) / (visits + 1),) * 2
    least, greatest = sorted(
        values.for_player(parent.mover, (convention or CONTRACT).worth(child, end)) for end in ends
    )
    return least, greatest


@lru_cache(maxsize=512)
def _spreads(root: ObservedNode, convention: Convention | None) -> tuple[float, float]:
    """The range of the tree's means in one view, and in their own views."""
    for_player = root.facts.values.for_player
    seen = [(node.mover, mean) for node in root.walk() for mean in means(node, convention).values()]
    views = [for_player(mover, mean) for mover, mean in seen], [mean for _, mean in seen]
    one_view, own_views = (max(each, default=0) - min(each, default=0) for each in views)
    return one_view, own_views
