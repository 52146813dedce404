"""What a worker does for each task."""

from collections import Counter

from mctscheck.checks.bench import Bench, Digest
from mctscheck.checks.registry import check_of, judge
from mctscheck.checks.violation import Unjudged, Violation
from mctscheck.running.findings import found_from
from mctscheck.running.shrink import shrink
from mctscheck.running.tasks import Compare, Digests, Drive, Judge, Outcome, Shrink, Survey, Task
from mctscheck_spec.rules import RULES


def perform(bench: Bench, task: Task | Digests) -> Outcome | list[Digest]:
    bench.effects.clear()
    cases: Counter[str] = Counter()
    found = None
    try:
        match task:
            case Judge(rule):
                _judge_rule(bench, rule, cases)
            case Drive(share):
                from mctscheck.checks.live.machine import drive

                drive(bench, share, cases)
            case Survey():
                return Outcome(inferred=_survey(bench))
            case Compare():
                from mctscheck.checks.convergence import compare

                return Outcome(convergence=compare(bench))
            case Shrink(case):
                smallest = shrink(bench, case)
                return Outcome(found=found_from(smallest, final=True) if smallest else None)
            case Digests(searches):
                # Suiting a search to the engine would run another before it.
                return [bench.search_as_given(search).digest for search in searches]
    except Unjudged as reason:
        if not cases.total():
            return Outcome(skip=str(reason))
    except Violation as violation:
        found = found_from(violation)
        cases[found.rule] += 1
    return Outcome(cases=dict(cases), effects=dict(bench.effects), found=found)


def _judge_rule(bench: Bench, rule: str, cases: Counter[str]) -> None:
    if need := bench.lacks(RULES[rule].needs):
        raise Unjudged(need.value)
    for case in check_of(rule).cases(bench):
        cases[rule] += judge(bench, case)


def _survey(bench: Bench) -> dict[str, str]:
    from mctscheck.checks.select import inferred_c

    inferred = bench.habits.describe()
    if not bench.lacks(RULES["select.formula"].needs) and (c := inferred_c(bench)):
        inferred["c"] = c
    return inferred
