"""What a worker does for each task."""

from collections import Counter

from msgspec.structs import replace

from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Digest
from mctscheck.observe.failures import RuleBroken, Unjudged
from mctscheck.observe.limit import OverLimit
from mctscheck.rules.registry import check_of
from mctscheck.running.findings import diagnosed
from mctscheck.running.judging import judge
from mctscheck.running.shrink import shrink
from mctscheck.running.tasks import (
    Compare,
    Digests,
    Drive,
    Explain,
    Judge,
    Outcome,
    Shrink,
    Survey,
    Task,
)

_NO_POSITION = "no position for it was found in the engine's own game"


def perform(subject: Subject, task: Task | Digests) -> Outcome | list[Digest]:
    harness = subject.harness
    harness.effects.clear()
    harness.risk.total = 0.0
    subject.trials.proof = task.proof if isinstance(task, Judge) else "full"
    cases: Counter[str] = Counter()
    outcome = Outcome()
    try:
        match task:
            case Judge(rule):
                _judge_rule(subject, rule, cases)
            case Drive() if subject.declared.sampled:
                pass  # Its steps are judged by rules that count on every action's being tried.
            case Compare() if subject.declared.sampled and not subject.options.game:
                pass
            case Drive(share, broken):
                from mctscheck.live.machine import drive

                drive(subject, share, cases, broken)
            case Survey():
                outcome = Outcome(inferred=subject.describe())
            case Compare():
                from mctscheck.running.convergence import compare

                outcome = Outcome(convergence=compare(subject))
            case Explain(broken):
                from mctscheck.diagnose.mistakes import mistakes_of

                return Outcome(mistakes=tuple(mistakes_of(subject, broken)))
            case Shrink(case):
                smallest = shrink(subject, case)
                return Outcome(failure=diagnosed(smallest, final=True) if smallest else None)
            case Digests(searches):
                # These are run as they are given: finding out how the engine plays would put
                # another search before them.
                return [harness.search(search).digest for search in searches]
    except Unjudged as reason:
        outcome = Outcome(skip=str(reason), question=reason.question)
    except RuleBroken as error:
        # A failure among digests goes back to the rule that asked for them.
        asks = not isinstance(task, Digests)
        if asks and (question := subject.question_behind(error.failure)):
            outcome = Outcome(skip=question.observed, question=question)
        else:
            outcome = Outcome(failure=diagnosed(error.failure))
            cases[error.failure.rule or ""] += 1
    return replace(
        outcome, cases=dict(cases), effects=dict(harness.effects), risk=harness.risk.total
    )


def _judge_rule(subject: Subject, rule: str, cases: Counter[str]) -> None:
    subject.require_for(rule)
    skipped = undecided = case = None
    for case in check_of(rule).cases(subject):
        try:
            cases[rule] += judge(subject, case)
        except Unjudged as reason:
            # An engine that shows nothing in one case must still meet the others.
            if reason.question:
                raise
            skipped = reason
            if isinstance(reason, OverLimit) and (case.steps or not check_of(rule).shrinks):
                undecided = reason
    if case is None and subject.declared.own_games:
        raise Unjudged(_NO_POSITION)
    if undecided:
        raise undecided  # A fault may hide in that case, whatever the others showed.
    if skipped and not cases[rule]:
        raise skipped
