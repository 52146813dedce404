"""The line that a sampler returns, and what its reported value may be."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, product
from typing import Any

from mctscheck.infer.conventions import Span
from mctscheck.observe.answers import Answer
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.facts import facts_of

_ROUNDING = 2e-3


class Line:
    """Values are for player +1."""

    def __init__(self, answer: Answer, actions: Sequence[int], discount: float) -> None:
        self.answer, self.actions = answer, tuple(actions)
        self._facts, self.discount = facts_of(answer.position.game), discount

    @property
    def starts_with_the_move(self) -> bool:
        return self.actions[:1] == (self.answer.action,)

    @cached_property
    def is_legal(self) -> bool:
        position = self.answer.position
        for action in self.actions:
            if action not in position.actions:
                return False
            position = position.after(action)
        return True

    @cached_property
    def states(self) -> list[Any]:
        position = self.answer.position
        start: Any = position.state
        return list(accumulate(self.actions, position.rules.apply, initial=start))

    @cached_property
    def nodes(self) -> list[ObservedNode]:
        """Those at which the line ends in the engine's tree."""
        nodes = [self.answer.root] if self.answer.root else []
        for action in self.actions:
            nodes = [c for node in nodes for c in node.children or () if c.action == action]
        return nodes

    @property
    def was_generated(self) -> bool:
        """A line may leave the tree, as a playout does. Then only the calls can refute it."""
        if not self.is_legal or self.nodes:
            return self.is_legal
        transcript = self.answer.transcript
        if not (transcript and (met := transcript.met)):
            return True
        # An engine that shows no tree may have made the last move, and not looked at its state.
        unseen_end = self.answer.root is None and self.states[-2] in transcript.draws
        return met.issuperset(self.states[1 : len(self.states) - unseen_end])

    @cached_property
    def steps(self) -> list[float]:
        """What each move pays, with the payoff in the move that ends the game."""
        paid = list(map(self._facts.values.reward, self.states, self.actions))
        if not self._facts.game.actions(self.states[-1]):
            paid[-1] += self._facts.game.payoff(self.states[-1])
        return paid

    def sum_of(self, steps: Sequence[float]) -> float:
        return sum(step * self.discount**index for index, step in enumerate(steps))

    @property
    def worths(self) -> list[Span]:
        """What the line may be said to be worth.

        An unfinished one is worth its rewards, with or without a score of what can follow. With a
        discount, its last score may count for any step from the first on.
        """
        last, length = self.states[-1], len(self.actions)
        rewards = self.sum_of(list(map(self._facts.values.reward, self.states, self.actions)))
        least, greatest, height, _ = self._facts.below(last)
        fades = (1.0, self.discount ** (length + height))
        if self._facts.values.rewarded:
            fades = (self.discount ** (length - 1), self.discount**length)
        ends = [rewards + fade * score for fade in fades for score in (least, greatest)]
        return [(min(ends), max(ends))] + [(rewards, rewards)] * (height > 0)


def wrong_orders(returned: Sequence[Line]) -> list[str]:
    """The known mistake, if any, whose undoing would make every line a generated one."""
    backwards = (Line(line.answer, line.actions[::-1], line.discount) for line in returned)
    mended = all(line.starts_with_the_move and line.was_generated for line in backwards)
    return ["line-is-reversed"] * mended


Claim = tuple[Line, float]
"""A line with its reported value."""


def misvalued(claims: Sequence[Claim], worths: Callable[[Line], list[Span]]) -> list[Claim]:
    """The claims that `worths` refutes, in the view and scale that refute the fewest."""

    def refuted(claim: Claim, on_unit_scale: bool, for_the_root: bool) -> bool:
        line, value = claim
        position = line.answer.position
        values = facts_of(position.game).values
        value = values.from_unit(value) if on_unit_scale else value
        value = values.for_player(position.mover, value) if for_the_root else value
        return not any(low - _ROUNDING <= value <= high + _ROUNDING for low, high in worths(line))

    readings = product((False, True), repeat=2)
    return min(([c for c in claims if refuted(c, *reading)] for reading in readings), key=len)


def _best_score(line: Line) -> list[Span]:
    """Of any line that ends in the tree."""
    nodes = line.answer.root.walk()[1:] if line.answer.root else []
    others = (Line(line.answer, n.path, line.discount) for n in nodes if n.n and not n.actions)
    return (
        _exactly(max((other.sum_of(other.steps) for other in others), default=None)) or line.worths
    )


def _exactly(value: float | None) -> list[Span]:
    return [] if value is None else [(value, value)]


_MISTAKES: dict[str, Callable[[Line], list[Span]]] = {
    "value-of-the-first-step": lambda line: _exactly(line.steps[0]),
    "value-of-the-last-step": lambda line: _exactly(line.steps[-1]),
    "value-without-the-last-step": lambda line: _exactly(line.sum_of(line.steps[:-1])),
    "value-of-another-line": _best_score,
}


def mistakes(claims: Sequence[Claim]) -> list[str]:
    """The known mistakes that give every reported value."""
    return [name for name, worths in _MISTAKES.items() if not misvalued(claims, worths)]
