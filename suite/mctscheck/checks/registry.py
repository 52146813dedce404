"""Ties each rule to the cases that it runs and the judge that reads them."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple, TypeVar

from mctscheck.cases import Case, Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.violation import Violation
from mctscheck_spec.rules import LIVE_RULES, RULES

Judge = Callable[[Bench, Case], int]
"""Raises a Violation, or says how many situations it really judged."""
Searches = Callable[[Bench], Iterable[Search]]
Function = TypeVar("Function", bound=Callable[..., int])


class Check(NamedTuple):
    cases: Callable[[Bench], Iterable[Case]]
    judge: Judge
    shrinks: bool
    """A statistical check holds only on its calibrated probes, so they are not shrunk."""


_CHECKS: dict[str, Check] = {}


def check_of(rule: str) -> Check:
    """A rule's check stands in the module that its prefix names."""
    import_module(f"{__package__}.{rule.partition('.')[0]}")
    return _CHECKS[rule]


def load_checks() -> None:
    for rule in RULES:
        check_of(rule)


def judge(bench: Bench, case: Case) -> int:
    """Judge any case. A violation comes out with its rule, and the case that shows it."""
    try:
        if case.searches:
            case = Case(case.rule, tuple(map(bench.suited, case.searches)), case.steps)
        if case.steps and case.rule not in LIVE_RULES:
            from mctscheck.checks.live.rules import judge_steps

            return judge_steps(bench, case)
        return check_of(case.rule).judge(bench, case)
    except Violation as violation:
        violation.rule = violation.rule or case.rule
        violation.case = violation.case or Case(violation.rule, case.searches, case.steps)
        raise


def shrinks(case: Case) -> bool:
    return (bool(case.steps) and case.rule not in LIVE_RULES) or check_of(case.rule).shrinks


def on_cases(
    rule: str, cases: Callable[[Bench], Iterable[Case]], *, shrinks: bool = True
) -> Callable[[Judge], Judge]:
    def register(judge: Judge) -> Judge:
        _CHECKS[rule] = Check(cases, judge, shrinks)
        return judge

    return register


def on_each(
    rule: str, searches: Searches, *, shrinks: bool = True
) -> Callable[[Function], Function]:
    """Register `judge(bench, search)`."""

    def register(judge: Function) -> Function:
        on_cases(rule, lambda bench: (Case(rule, (s,)) for s in searches(bench)), shrinks=shrinks)(
            lambda bench, case: sum(judge(bench, search) for search in case.searches)
        )
        return judge

    return register


def on_all(
    rule: str, searches: Searches, *, shrinks: bool = True
) -> Callable[[Function], Function]:
    """Register `judge(bench, searches)`, where one explanation must fit them all."""

    def register(judge: Function) -> Function:
        on_cases(rule, lambda bench: [Case(rule, tuple(searches(bench)))], shrinks=shrinks)(
            lambda bench, case: judge(bench, case.searches)
        )
        return judge

    return register
