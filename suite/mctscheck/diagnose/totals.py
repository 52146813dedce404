"""Why no view and scale accounts for every W."""

from math import isclose

from mctscheck.diagnose.causes import Diagnosis
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules.tree import WrongTotals

_ROUNDING = 1e-6


def explain(failure: WrongTotals) -> Diagnosis:
    # A wrong W at the end of the game involves neither playouts nor an evaluator.
    return Diagnosis(_cause(failure), decisive=failure.ends_fit is False)


def _cause(failure: WrongTotals) -> str | None:
    """Read the mistake from the nodes whose W the game fixes exactly."""
    misfits, draw = failure.misfits, 0.0 if failure.convention.scale == "-1..1" else 0.5
    exact = [
        ((m.node.w or 0) / m.node.n - draw, m.least / m.node.n - draw)
        for m in misfits
        if m.least == m.greatest and m.node.n > 0 and not m.node.visited
    ]
    if not exact:
        if all(_takes_children(m.node, 1) for m in misfits):
            return "never-negated"
        if draw and all(_takes_children(m.node, -1) for m in misfits):
            return "negated-on-unit-scale"
        return "not-a-sum"
    if all(due == 0 for _, due in exact):
        return "draw-not-halfway"
    if all(isclose(kept, -due) for kept, due in exact):
        return "outcome-in-wrong-view"
    if all(kept * due > due * due > 0 for kept, due in exact):
        return "several-outcomes-a-visit"
    if failure.ends_fit:
        return "lost-above-the-end"
    if all(0 <= kept * due < due * due for kept, due in exact):
        return "fewer-outcomes-than-visits"
    return None


def _takes_children(node: ObservedNode, sign: int) -> bool:
    """Whether its W is its children's times `sign`, but for its own samples."""
    passed_up = sum(child.w or 0 for child in node.visited)
    return bool(node.visited) and abs((node.w or 0) - sign * passed_up) <= node.own + _ROUNDING
