"""Whether an edited engine is mended, or only passes by doing less."""

from collections.abc import Sequence

from mctscheck.infer.conventions import View
from mctscheck.reports.outline import outcome
from mctscheck.reports.records import Report, RuleResult
from mctscheck_spec.needs import Need

# A mend can show that the formula is of the other family.
FORMULAS = {"select.formula", "select.puct"}
# An edit that switches a feature off gives these warnings, even where a crash had hidden the rule.
_SWITCHED_OFF = {"cancel.prompt", "rollout.uniform", "solver.climbs"}
_SHOWS = ("its move only", "the root's children", "its tree")
_BLEMISHES = {"warn": 2.5, "habit": 0.4}
_USUAL_VIEWS: tuple[View, ...] = (
    "the root player",
    "the player who moved into the node",
    "player +1",
)
_ODD_VIEW = 1.5
_BY_CONDUCT = {Need.TREE.value, Need.TOTALS.value, Need.STEPS.value}


def does_less(before: Report, after: Sequence[RuleResult]) -> bool:
    """Whether a rule that was judged is no longer, or one that held now gives a warning."""
    was = {result.id: outcome(result) for result in before.rules}
    now = {result.id: outcome(result) for result in after}
    judged = {rule for rule, status in now.items() if status in ("pass", "warn", "habit")}
    judged |= FORMULAS if judged & FORMULAS else set()
    return any(
        now.get(rule) in ("fail", "error", "question")
        or (status in ("pass", "fail") and rule not in judged)
        or (
            now.get(rule) == "warn"
            and (status == "pass" or rule in _SWITCHED_OFF)
            and status != "warn"
        )
        for rule, status in was.items()
    )


def blemish(before: Report, after: Sequence[RuleResult], view: View | None) -> float:
    """What to add to an edit's cost, for the warnings and the unjudged rules that it leaves."""
    blocked = {result.id for result in before.rules if result.status == "error"}
    # Only an engine's conduct closes these, where others are closed by its declarations.
    closed = sum(
        result.id in blocked and result.status == "skip" and result.message in _BY_CONDUCT
        for result in after
    )
    # What the engine did before the edit too is probably its own way.
    old = {result.id for result in before.rules if result.status == "warn"}
    # A wrong sign can be made up for elsewhere. That tends to leave W in a view that few choose.
    odd_view = 0.0 if view is None or view in _USUAL_VIEWS else _ODD_VIEW
    return (
        odd_view
        + min(closed, 2) * 1.5
        + sum(
            _BLEMISHES.get(outcome(result), 0.0) / (3 if result.id in old else 1)
            for result in after
        )
    )


def confirms(before: Report, after: Report) -> bool:
    def shows(report: Report) -> int:
        return _SHOWS.index(report.inferred.get("shows", _SHOWS[0]))

    return (
        after.verdict == "pass"
        and after.declared == before.declared
        and shows(after) >= shows(before)
        and not does_less(before, after.rules)
    )
