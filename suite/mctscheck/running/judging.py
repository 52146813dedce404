"""Judging one case: observe the engine, and hand what was seen to the rule's judge."""

from mctscheck.cases import EXPLORING, Case
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import RuleBroken
from mctscheck.rules.registry import check_of
from mctscheck_spec.rules import LIVE_RULES


def judge(subject: Subject, case: Case) -> int:
    """Returns how many situations were judged. A failure comes out with its rule and its case."""
    try:
        case = _as_played(subject, case)
        if case.steps:
            from mctscheck.live.scripted import judge_steps

            return judge_steps(subject, case)
        check = check_of(case.rule)
        assert check.judge
        assert check.observe
        return sum(check.judge(*observed) for observed in check.observe(subject, case))
    except RuleBroken as error:
        rule = error.failure.rule or case.rule
        shown_by = error.failure.case or Case(rule, case.searches, case.steps)
        raise error.amended(rule=rule, case=shown_by) from None


def _as_played(subject: Subject, case: Case) -> Case:
    """A rule whose cases can be shrunk holds at any budget, so it is fitted to max_iterations."""
    searches, steps, limit = case.searches, case.steps, subject.harness.limit
    if subject.declared.max_iterations and check_of(case.rule).shrinks:
        searches, steps = tuple(limit.fitting(searches)), tuple(map(limit.shortened_step, steps))
    return Case(case.rule, tuple(map(subject.observer.as_played, searches)), steps)


def shrinks(case: Case) -> bool:
    if any(step.operation in EXPLORING for step in case.steps):
        return False  # Its schedule already has the fewest preemptions.
    return (bool(case.steps) and case.rule not in LIVE_RULES) or check_of(case.rule).shrinks
