"""From the tasks' outcomes to each rule's status, and from those to the verdict."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mctscheck.options import Options
from mctscheck.reports.records import Finding, RuleResult, Verdict
from mctscheck.reports.text import counted
from mctscheck.running.diagnosis import diagnose
from mctscheck.running.tasks import Judge, Outcome, RuleFailure, Task
from mctscheck_spec.rules import LIVE_RULES, RULES

_NEVER_AROSE = "its situation never arose, so nothing was judged"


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
    for outcome in outcomes.values():
        cases.update(outcome.cases)
        effects.update(outcome.effects)
    results = {}
    for rule in RULES.values():
        if rule.id in selected or rule.id in broken:
            result = RuleResult(
                rule.id, rule.level, "pass", cases[rule.id], "", rule.statement, rule.theorems
            )
            if rule.id in LIVE_RULES and result.cases:
                result = replace(result, effects=dict(sorted(effects.items())))
            result = _judged(result, outcomes.get(Judge(rule.id)), broken, waivers, options.strict)
            required = rule.id in options.required
            results[rule.id] = _held_to_terms(result, waivers.get(rule.id), required)
    failed = [rule for rule, result in results.items() if result.status == "fail"]
    follows = diagnose({rule: broken[rule] for rule in failed if rule in broken})
    ordered = [replace(result, follows=follows.get(rule)) for rule, result in results.items()]
    return ordered, next(iter([*follows, *failed]), None)


def _judged(
    result: RuleResult,
    own: Outcome | None,
    broken: Mapping[str, RuleFailure],
    waivers: Mapping[str, str],
    strict: bool,
) -> RuleResult:
    if found := broken.get(result.id):
        status = "fail" if strict or result.level == "must" else "warn"
        return replace(result, status=status, message=found.finding.summary, finding=found.finding)
    if own is None:
        return replace(result, status="error", message="the run stopped before this rule")
    if own.error:
        return replace(result, status="error", message=f"mctscheck itself failed: {own.error}")
    if own.found:
        other = own.found.rule
        harmless = other in waivers or RULES[other].level == "should"
        status = "skip" if harmless else "error"
        # Shrinking can show that the fault is of a third rule.
        other = other if other in broken else "another rule"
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
        return failing("the rule is required, but was skipped", f"To open it: {result.message}.")
    if waiver is None:
        return result
    if result.status == "pass":
        return failing(
            "the rule is waived, but holds", "The waiver is no longer needed. Remove it."
        )
    if result.finding is None:
        return result
    return replace(result, status="fail" if required else "skip", waiver=waiver)


def verdict_of(results: Sequence[RuleResult], stopped: str | None) -> tuple[Verdict, str]:
    """The verdict, and the same in a sentence. `stopped` says why the run ended early."""
    counts = Counter(result.status for result in results)
    if counts["fail"]:
        return "fail", f"The engine breaks {counted(counts['fail'], 'rule')}."
    if stopped or counts["error"]:
        return "error", f"No verdict: {stopped or 'some rules could not be judged'}."
    if not counts["pass"] + counts["warn"]:
        return "error", "No verdict: none of the selected rules could run on this engine."
    warnings = f", with {counted(counts['warn'], 'warning')}" if counts["warn"] else ""
    return "pass", f"The engine conforms{warnings}."
