"""From the tasks' outcomes to each rule's status, and from those to the verdict."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mctscheck.observe.limit import NEEDS_MORE
from mctscheck.observe.statistics import FALSE_ALARM_BOUND
from mctscheck.options import Options
from mctscheck.reports.outline import outcome
from mctscheck.reports.records import Finding, RuleResult, Verdict
from mctscheck.running.attribution import ranked
from mctscheck.running.tasks import Judge, Outcome, RuleFailure, Task
from mctscheck.text import counted
from mctscheck_spec.needs import Need
from mctscheck_spec.rules import LIVE_RULES, RULES

_NEVER_AROSE = "what it checks never came up, so nothing was judged"
_TOO_MANY_TESTS = "the run made so many statistical tests that this one may have failed by luck"
_SHORTEST_TELLING_GAME = 4


def rule_results(
    selected: Sequence[str],
    outcomes: Mapping[Task, Outcome],
    broken: Mapping[str, RuleFailure],
    waivers: Mapping[str, str],
    options: Options,
) -> tuple[list[RuleResult], str | None]:
    """A result for each rule that was selected or broken, and the rule to fix first."""
    cases: Counter[str] = Counter()
    effects: Counter[str] = Counter()
    for done in outcomes.values():
        cases.update(done.cases)
        effects.update(done.effects)
    results = {}
    for rule in RULES.values():
        if rule.id in selected or rule.id in broken:
            result = RuleResult(
                rule.id, rule.level, "pass", cases[rule.id], "", rule.statement, rule.theorems
            )
            if rule.id in LIVE_RULES and result.cases:
                result = replace(result, effects=dict(sorted(effects.items())))
            result = _judged(result, outcomes.get(Judge(rule.id)), broken, options.strict)
            if (
                risk_of(outcomes) > FALSE_ALARM_BOUND
                and rule.id in broken
                and broken[rule.id].statistical
            ):
                result = replace(result, status="error", message=_TOO_MANY_TESTS, finding=None)
            required = rule.id in options.required
            results[rule.id] = _held_to_terms(result, waivers.get(rule.id), required)
    failed = [rule for rule, result in results.items() if result.status == "fail"]
    follows = ranked({rule: broken[rule] for rule in failed if rule in broken})
    ordered = [
        _following(result, results.get(follows.get(rule) or "")) for rule, result in results.items()
    ]
    # What looks like an unknown design may only be the effect of a fault that has been found.
    if musts := [rule for rule in follows if RULES[rule].level == "must"]:
        waiting = f"cannot be judged while {musts[0]} is broken"
        ordered = [replace(r, question=None, message=waiting) if r.question else r for r in ordered]
    return ordered, next(iter([*follows, *failed]), None)


def _following(result: RuleResult, first: RuleResult | None) -> RuleResult:
    """Evidence that another fault has spoilt points to no cause but that fault's."""
    if not (first and first.finding and result.finding):
        return result
    told = first.finding
    finding = replace(result.finding, cause=told.cause, cause_id=told.cause_id, declaration=None)
    return replace(result, follows=first.id, finding=finding)


def risk_of(outcomes: Mapping[Task, Outcome]) -> float:
    """The chance that any statistical test of these tasks accuses a sound engine."""
    return sum(done.risk for done in outcomes.values())


def _judged(
    result: RuleResult,
    own: Outcome | None,
    broken: Mapping[str, RuleFailure],
    strict: bool,
) -> RuleResult:
    if found := broken.get(result.id):
        status = "fail" if strict or result.level == "must" else "warn"
        return replace(result, status=status, message=found.finding.summary, finding=found.finding)
    if own is None:
        return replace(result, status="error", message="the run stopped before this rule")
    if own.error:
        return replace(result, status="error", message=f"mctscheck itself failed: {own.error}")
    if own.question:
        return replace(result, status="error", message=own.question.observed, question=own.question)
    if other := own.failure.rule if own.failure else own.blocked_by:
        # A waiver of the other rule changes nothing here: this one is still unjudged.
        status = "skip" if result.level == RULES[other].level == "should" else "error"
        # Shrinking can show that the fault is of a third rule.
        other = other if other in broken or own.blocked_by else "another rule"
        return replace(result, status=status, message=f"cannot be judged while {other} is broken")
    if own.skip or not result.cases:
        return replace(result, status="skip", cases=0, message=own.skip or _NEVER_AROSE)
    return replace(result, message=f"held in {counted(result.cases, 'case')}")


def _held_to_terms(result: RuleResult, waiver: str | None, required: bool) -> RuleResult:
    """Apply the engine's waiver and --require."""

    def failing(summary: str, cause: str) -> RuleResult:
        finding = Finding(summary, cause=cause)
        return replace(result, status="fail", message=summary, finding=finding, waiver=waiver)

    if required and result.status == "skip":
        return failing(
            "the rule is required, but was skipped",
            f"It was skipped with this note: {result.message}.",
        )
    if waiver is None:
        return result
    if result.status == "pass":
        return failing(
            "the rule is waived, but holds", "The waiver is no longer needed. Remove it."
        )
    if result.finding is None:
        return result
    return replace(result, status="fail" if required else "skip", waiver=waiver)


def scope_of(results: Sequence[RuleResult], options: Options, horizon: int | None = None) -> str:
    """How much was checked, if that is less than a reader of "conforms" would take it to be."""
    limits = ["--only left others out"] if options.only else []
    if any(result.message == Need.TREE.value for result in results):
        limits.append("the engine shows only its move")
    if beyond := sum(result.message == NEEDS_MORE for result in results):
        limits.append(f"max_iterations is too low for {beyond}")
    if horizon and horizon < _SHORTEST_TELLING_GAME:
        limits.append(f"with horizon={horizon}, no game is longer than {counted(horizon, 'move')}")
    if waived := sum(result.waiver is not None for result in results):
        limits.append(f"{waived} waived")
    checked = sum(result.status in ("pass", "warn", "fail") for result in results)
    return f"{checked} of {len(RULES)} rules checked: {'; '.join(limits)}" if limits else ""


def verdict_of(
    results: Sequence[RuleResult], stopped: str | None, scope: str = ""
) -> tuple[Verdict, str]:
    """The verdict, and the same in a sentence. `stopped` says why the run ended early."""
    counts = Counter(result.status for result in results)
    extent = f" ({scope})" if scope else ""
    if counts["fail"]:
        return "fail", f"The engine breaks {counted(counts['fail'], 'rule')}{extent}."
    if stopped:
        return "error", f"No verdict: {stopped}."
    if questions := {result.question for result in results if result.question}:
        return "error", f"No verdict: answer {counted(len(questions), 'question')} in the adapter."
    if counts["error"]:
        return "error", f"No verdict: {counted(counts['error'], 'rule')} could not be judged."
    if not counts["pass"] + counts["warn"]:
        return "error", "No verdict: none of the selected rules could run on this engine."
    warned = sum(outcome(result) == "warn" for result in results)
    warnings = f", with {counted(warned, 'warning')}" if warned else ""
    return "pass", f"The engine conforms{warnings}{extent}."
