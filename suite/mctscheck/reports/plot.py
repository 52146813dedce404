"""The geometry of a convergence plot, in SVG units."""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

from mctscheck.reports.records import Convergence, Rate

WIDTH, HEIGHT = 360, 220
LEFT, RIGHT, TOP, BOTTOM = 44, 350, 12, 176

_Z = 1.96
_INSET = 20
_SIDE_STEP = 3
"""Keeps the two engines' marks apart where their rates are equal."""
_LABEL_ROOM = 40


class Point(NamedTuple):
    x: float
    y: float
    low: float
    high: float
    rate: Rate


class Plot(NamedTuple):
    engine: list[Point]
    reference: list[Point]
    budgets: list[tuple[float, int]]
    """The x and the iterations of each label."""
    shares: list[tuple[float, int]]
    """The y and the percentage of each grid line."""


def interval(rate: Rate) -> tuple[float, float]:
    """Wilson's 95% interval, which keeps its width where every move, or none, was optimal."""
    hits, trials = rate.optimal, rate.trials
    centre = hits + _Z**2 / 2
    reach = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    return (centre - reach) / (trials + _Z**2), (centre + reach) / (trials + _Z**2)


def lay_out(curve: Convergence) -> Plot:
    """Budgets are on a logarithmic scale."""
    budgets = sorted({rate.iterations for rate in (*curve.engine, *curve.reference)})
    logs = {budget: log(max(budget, 1)) for budget in budgets}
    least, most = min(logs.values(), default=0.0), max(logs.values(), default=0.0)

    def x(budget: int) -> float:
        along = (logs[budget] - least) / (most - least) if most > least else 0.5
        return round(LEFT + _INSET + along * (RIGHT - LEFT - 2 * _INSET), 1)

    def points(rates: Sequence[Rate], shift: int) -> list[Point]:
        return sorted(
            (
                Point(x(r.iterations) + shift, _y(r.optimal / r.trials), _y(low), _y(high), r)
                for r in rates
                if r.trials
                for low, high in [interval(r)]
            ),
            key=lambda point: point.x,
        )

    labels: list[tuple[float, int]] = []
    for budget in budgets:
        if not labels or x(budget) - labels[-1][0] >= _LABEL_ROOM:
            labels.append((x(budget), budget))
    return Plot(
        points(curve.engine, -_SIDE_STEP),
        points(curve.reference, _SIDE_STEP),
        labels,
        [(_y(percent / 100), percent) for percent in range(0, 101, 25)],
    )


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)
