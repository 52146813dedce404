"""The selection formulas that the suite knows: sound designs, and mistakes that people make.

A child's score is value + c * bonus. A `Formula` picks each part, and `fit` finds the c for which
it explains an engine's choices. Each variant is defined once, here.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, product
from math import floor, log, sqrt
from typing import Literal, NamedTuple

from mctscheck.infer.choices import Arm, Choice

Family = Literal["uct", "puct"]
Part = Callable[[Choice, Arm, float], float]
"""One part of an arm's score, at a count of the parent's visits."""

# Means are off by float32 error or by a small epsilon in the divisor.
_ROUNDING = 2e-3
SMALLEST_C = 0.02
_NEAR = 1.005


def _mean(_: Choice, arm: Arm, __: float) -> float:
    return arm.mean


def _uct(_: Choice, arm: Arm, parent: float) -> float:
    return sqrt(log(parent) / arm.visits)


def _puct(_: Choice, arm: Arm, parent: float) -> float:
    return arm.prior * sqrt(parent) / (1 + arm.visits)


class Growth(NamedTuple):
    """c gains weight * ln((N + base + 1) / base), for some base between the two."""

    weight: float
    bases: tuple[float, float]

    def at(self, parent: float, side: int) -> float:
        return self.weight * log(1 + (parent + 1) / self.bases[side])


class Formula(NamedTuple):
    family: Family
    bonus: Part
    value: Part = _mean
    notes: tuple[str, ...] = ()
    """How it differs from its family's plain formula, in words."""
    scaled_by: str | None = None
    """The field of `Ranges` by which the values are divided."""
    growth: Growth | None = None


class Fit(NamedTuple):
    """The c that explain some choices, and the choices that bound it."""

    least: float = SMALLEST_C
    greatest: float = math.inf
    floor: Choice | None = None
    ceiling: Choice | None = None

    @property
    def possible(self) -> bool:
        return self.least <= self.greatest * _NEAR


def fit(choices: Iterable[Choice], formula: Formula) -> Fit:
    """It stops at the first choice that leaves no c."""
    least, greatest, floor, ceiling = Fit()
    for choice in choices:
        gained, given_up = _trade(choice, formula)
        if given_up < 0:
            if gained / given_up > least:
                least, floor = gained / given_up, choice
        elif (bound := gained / max(given_up, 1e-12)) < greatest:
            greatest, ceiling = bound, choice
        if least > greatest * _NEAR:
            break
    return Fit(least, greatest, floor, ceiling)


def _trade(choice: Choice, formula: Formula) -> tuple[float, float]:
    """The value gained and the bonus given up: c times the second may not exceed the first.

    Whatever is not known exactly is taken so as to favour the engine.
    """
    value, bonus, taken, passed = formula.value, formula.bonus, choice.taken, choice.passed
    # In the plain formulas, a rival scores least when it has the most visits.
    is_plain = value is _mean and bonus in (_uct, _puct)
    rivals = (passed,) if is_plain else (passed, passed._replace(visits=passed.fewest))
    gained, given_up = -math.inf, math.inf
    for parent in choice.parent_visits:
        own_value, own_bonus = value(choice, taken, parent), bonus(choice, taken, parent)
        for rival in rivals:
            gained = max(gained, own_value - value(choice, rival, parent) + _ROUNDING)
            given_up = min(given_up, bonus(choice, rival, parent) - own_bonus)
    if formula.scaled_by:
        narrowest, widest = getattr(choice.ranges, formula.scaled_by)
        gained /= max(narrowest if gained > 0 else widest, gained, _ROUNDING)
    if formula.growth:
        side = given_up < 0
        gained -= given_up * formula.growth.at(choice.parent_visits[side], side)
    return gained, given_up


def _starting_at(start: Callable[[Choice, Arm], float]) -> Part:
    return lambda choice, arm, _: (arm.mean * arm.visits + start(choice, arm)) / (1 + arm.visits)


def _towards_the_best(share: float) -> Part:
    """The best outcome so far is a win if the mean is above a draw, and at least the mean."""

    def part(choice: Choice, arm: Arm, _: float) -> float:
        child = choice.node.child(arm.action)
        if arm.visits == 1 or (child and child.facts.constant(child.state) is not None):
            return arm.mean
        best = 1 if arm is choice.taken and arm.mean > -1 else math.ceil(arm.mean - _ROUNDING)
        return arm.mean + share * (best - arm.mean)

    return part


_PLAIN = {"uct": Formula("uct", _uct), "puct": Formula("puct", _puct)}
_OTHER_BONUSES: dict[Family, dict[str, Part]] = {
    "uct": {"1+N in the bonus": lambda _, arm, parent: sqrt(log(parent) / (1 + arm.visits))},
    "puct": {"no priors": lambda _, arm, parent: sqrt(parent) / (1 + arm.visits)},
}
_OTHER_VALUES = {
    "Q = W/(1+N)": _starting_at(lambda *_: 0.0),
    "Q = W/(1+N) on 0..1": _starting_at(lambda choice, _: choice.node.facts.values.least),
    **{
        f"{each:.0%} of the best outcome blended in": _towards_the_best(each)
        for each in (0.05, 0.1)
    },
}
# Where W is not shown, nothing says what its starting sample was.
_ANY_START = _starting_at(lambda choice, arm: 1.0 if arm is choice.taken else -1.0)
_RANGES = {
    "one_view": "values scaled by their range",
    "own_views": "values scaled by their range",
    "siblings": "values scaled by the siblings' range",
}
_BASES = (40_000, 15_000, 7000, 3500, 2000, 1200, 800, 550, 400, 280, 200, 140, 100)
_GROWTHS = [Growth(weight, bases) for bases in pairwise(_BASES) for weight in (1, 2, 4)]
_USUAL_GROWTH = Growth(2, (math.inf, 15_000))


def plain(family: Family) -> Formula:
    return _PLAIN[family]


def designs(family: Family, *, shows_totals: bool, has_priors: bool) -> list[Formula]:
    """The sound formulas of a family, the simplest first."""
    values = _OTHER_VALUES if shows_totals else _OTHER_VALUES | {"a starting sample": _ANY_START}
    bonuses = {} if family == "puct" and has_priors else _OTHER_BONUSES[family]
    found = []
    for growth, scaled_by, value, bonus in product(
        [None, *_GROWTHS], [None, *_RANGES], [None, *values], [None, *bonuses]
    ):
        # Every combination would together explain almost anything, so these are the ones in use.
        # A weight above 1 stands for a growth that was written for values on 0..1.
        if (value and scaled_by) or (growth and (bonus or (scaled_by and growth.weight > 1))):
            continue
        notes = bonus, value, scaled_by and _RANGES[scaled_by], growth and "c grows with ln N"
        found.append(
            Formula(
                family,
                bonuses[bonus] if bonus else _PLAIN[family].bonus,
                values[value] if value else _mean,
                tuple(note for note in notes if note),
                scaled_by,
                growth,
            )
        )
    return sorted(found, key=lambda formula: len(formula.notes))


def _opposed(choice: Choice) -> bool:
    return choice.node.mover != choice.node.tree.root.mover


def _signed(own: int, opposed: int) -> Part:
    return lambda choice, arm, _: arm.mean * (opposed if _opposed(choice) else own)


def _helped(where: Callable[[Choice], bool]) -> Part:
    """The opponent plays for the root player, at some of its nodes only."""
    return lambda choice, arm, _: -arm.mean if _opposed(choice) and where(choice) else arm.mean


def _floored(choice: Choice, arm: Arm, _: float) -> float:
    sign = -1 if _opposed(choice) else 1
    return sign * floor(sign * arm.mean + 1e-9)


def _is_latest(choice: Choice, parent: float) -> bool:
    """A part is tried at both ends of the parent's count, and may vary a doubt of its own too."""
    return parent == choice.parent_visits[1]


def _at_the_root(bonus: Part) -> Part:
    """The root's count when the choice was made is not known, but was at most its last one."""

    def part(choice: Choice, arm: Arm, parent: float) -> float:
        last = max(choice.node.tree.root.n, parent)
        return bonus(choice, arm, last if _is_latest(choice, parent) else max(parent, last / 4))

    return part


_MISTAKEN_VALUES: dict[str, Part] = {
    "cooperative-opponent": _signed(1, -1),
    "root-player-minimises": _signed(-1, 1),
    "both-minimise": _signed(-1, -1),
    "both-play-for-first-seat": lambda choice, arm, _: arm.mean * choice.node.mover,
    "first-seat-cooperates": _helped(lambda choice: choice.node.mover == 1),
    "second-seat-cooperates": _helped(lambda choice: choice.node.mover == -1),
    "cooperative-below-first-reply": _helped(lambda choice: len(choice.node.path) > 1),
    "both-play-for-second-seat": lambda choice, arm, _: -arm.mean * choice.node.mover,
    "wrong-in-one-seat": lambda choice, arm, _: arm.mean * choice.node.tree.root.mover,
    "own-moves-minimised": lambda c, arm, _: (
        arm.mean * (1 if _opposed(c) or not c.node.parent else -1)
    ),
    "values-ignored": lambda *_: 0.0,
    "mean-over-parent": lambda _, arm, parent: arm.mean * arm.visits / parent,
    "total-for-mean": lambda _, arm, __: arm.mean * arm.visits,
    "mean-rounded-down": _floored,
    "prior-scales-value": lambda _, arm, __: arm.mean * arm.prior,
}
_MISTAKEN_IN_OTHER_VIEWS: tuple[tuple[str, Part], ...] = (
    # On 0..1. Such a value is doubled, as c is for values on -1..1.
    ("mean-over-parent", lambda _, arm, parent: (arm.mean + 1) * arm.visits / parent),
    ("total-for-mean", lambda _, arm, __: (arm.mean + 1) * arm.visits),
    ("mean-rounded-down", lambda _, arm, __: 2 * floor((arm.mean + 1) / 2 + 1e-9)),
    ("mean-rounded-down", lambda _, arm, __: floor(arm.mean + 1e-9)),
    ("mean-rounded-down", lambda _, arm, __: -floor(-arm.mean + 1e-9)),
    ("mean-rounded-down", lambda _, arm, __: math.trunc(arm.mean * (1 + 1e-9))),
    (
        "mean-rounded-down",
        lambda c, arm, _: c.node.mover * floor(c.node.mover * arm.mean + 1e-9),
    ),
)
_MISTAKEN_BONUSES: dict[Family, dict[str, Part]] = {
    "uct": {
        "greedy-choices": lambda *_: 0.0,
        "bonus-subtracted": lambda choice, arm, parent: -_uct(choice, arm, parent),
        "sign-covers-bonus": lambda c, arm, n: _uct(c, arm, n) * (-1 if _opposed(c) else 1),
        "count-of-root": _at_the_root(_uct),
        "log-of-child": lambda choice, arm, n: _uct(
            choice, arm, arm.visits + _is_latest(choice, n)
        ),
        "counts-swapped": lambda choice, arm, n: sqrt(log(arm.visits + _is_latest(choice, n)) / n),
        "log-of-quotient": lambda _, arm, parent: sqrt(max(0, log(parent / arm.visits))),
        "bonus-times-visits": lambda _, arm, parent: sqrt(log(parent) * arm.visits),
        "no-logarithm": lambda _, arm, parent: sqrt(parent / arm.visits),
        "no-square-root": lambda _, arm, parent: log(parent) / arm.visits,
        "root-ends-early": lambda _, arm, parent: sqrt(log(parent)) / arm.visits,
    },
    "puct": {
        "count-of-root": _at_the_root(_puct),
        "greedy-choices": lambda *_: 0.0,
        "bonus-subtracted": lambda choice, arm, parent: -_puct(choice, arm, parent),
        "priors-ignored": _OTHER_BONUSES["puct"]["no priors"],
        "bonus-never-shrinks": lambda _, arm, parent: arm.prior * sqrt(parent),
        "sign-covers-bonus": lambda c, arm, n: _puct(c, arm, n) * (-1 if _opposed(c) else 1),
        "root-over-quotient": lambda _, arm, parent: arm.prior * sqrt(parent / (1 + arm.visits)),
        "root-dropped": lambda _, arm, parent: arm.prior * parent / (1 + arm.visits),
        "root-over-prior": lambda _, arm, parent: sqrt(arm.prior * parent) / (1 + arm.visits),
        "parent-count-dropped": lambda _, arm, __: arm.prior / (1 + arm.visits),
        "root-of-child": lambda _, arm, __: arm.prior / sqrt(1 + arm.visits),
        "log-for-root": lambda _, arm, parent: arm.prior * log(1 + parent) / (1 + arm.visits),
    },
}


def mistakes(family: Family) -> Iterator[tuple[str, Formula]]:
    """Each known mistake by the id of its cause, in an engine of each common design."""
    bases = [_PLAIN[family]]
    if family == "puct":
        bases += [bases[0]._replace(growth=_USUAL_GROWTH, scaled_by=s) for s in (None, "own_views")]
    for base in bases:
        values = (*_MISTAKEN_VALUES.items(), *_MISTAKEN_IN_OTHER_VIEWS)
        yield from ((cause, base._replace(value=part)) for cause, part in values)
        bonuses = _MISTAKEN_BONUSES[family]
        lowest = base._replace(value=_signed(-1, -1), bonus=bonuses["bonus-subtracted"])
        yield "lowest-score-chosen", lowest
        yield from ((c, base._replace(bonus=part)) for c, part in bonuses.items())
    # The root's count is common and does little harm, so it must not hide a wrong sign.
    counted = _PLAIN[family]._replace(bonus=_MISTAKEN_BONUSES[family]["count-of-root"])
    for cause in ("cooperative-opponent", "both-minimise", "both-play-for-first-seat"):
        yield cause, counted._replace(value=_MISTAKEN_VALUES[cause])
