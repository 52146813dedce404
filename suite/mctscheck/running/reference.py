"""The check of the reference engine: each of its configurations, and the proofs."""

import time
from contextlib import closing
from importlib.util import find_spec

from msgspec.structs import replace

from mctscheck.adapters.engines import Source
from mctscheck.options import Options, matching
from mctscheck.reports.records import Proof, Report, RuleResult
from mctscheck.running.examination import Examination, run_record
from mctscheck.running.progress import Progress
from mctscheck.running.verdict import scope_of, verdict_of

_SEARCH = ("engine.*", "move.*", "play.*", "tree.*", "select.*", "backup.*", "budget.iterations")
# The adapters of adapters/reference.py, each with the rules that its parts bear on.
_CONFIGURATIONS = {
    "Live": ("*",),
    "alphazero": (*_SEARCH, "evaluator.*", "chance.*", "solo.*"),
    "alphago": ("play.*", "evaluator.*"),
    "capped": ("play.*", "evaluator.*"),
    "heavy": ("play.*", "tree.values"),
    "sampling": ("play.*",),
    "batched": ("play.*", "evaluator.*", "parallel.*"),
    "threaded": ("play.*", "parallel.*"),
    "Planner": ("reward.*", "plan.discount", "reroot.view"),
    "scaled": ("reward.backup", "scale.*", "solo.*"),
    "compiled": (*_SEARCH, "chance.*", "solo.*", "rollout.uniform"),
}
_GRAVITY = ("skip", "pass", "warn", "error", "fail")


def check_reference(options: Options, progress: Progress | None = None) -> tuple[Report, bool]:
    """The report, and whether the run was interrupted."""
    started = time.monotonic()
    options = replace(options, strict=True)
    reports: list[Report] = []
    for name, globs in _CONFIGURATIONS.items():
        rules = [rule for rule in matching(globs) if rule in options.selected]
        if not rules or (name == "compiled" and not find_spec("numba")):
            continue
        source = Source("named", f"mctscheck.adapters.reference:{name}")
        with closing(Examination(source, replace(options, require=()), progress)) as examination:
            reports.append(examination.report(rules, measure=not reports))
        if examination.interrupted:
            break
    proofs = () if options.only or examination.interrupted else _proofs()
    results = [_merged(result.id, reports) for result in reports[0].rules]
    for index, result in enumerate(results):
        if result.status == "skip" and result.id in options.required:
            results[index] = replace(result, status="fail", message=f"required: {result.message}")
    stopped = next(
        (r.message.removeprefix("No verdict: ")[:-1] for r in reports if not r.complete), None
    )
    scope = scope_of(results, options)
    verdict, message = verdict_of(results, stopped, scope)
    if unproved := [proof.name for proof in proofs if proof.status != "proved"]:
        verdict, message = "fail", f"Not proved: {', '.join(unproved)}."
    checked = ", ".join(report.engine.rpartition(":")[2].lower() for report in reports)
    report = replace(
        reports[0],
        verdict=verdict,
        engine="the reference engine",
        complete=stopped is None,
        message=message,
        scope=scope,
        fix_first=next((report.fix_first for report in reports if report.fix_first), None),
        rules=tuple(results),
        declared=reports[0].declared | {"configurations": checked},
        theorems=proofs,
        run=run_record([], options, time.monotonic() - started),
    )
    return report, examination.interrupted


def _merged(rule: str, reports: list[Report]) -> RuleResult:
    """The gravest result among the configurations, with all their cases."""
    results = [(r.engine, result) for r in reports for result in r.rules if result.id == rule]
    engine, gravest = max(results, key=lambda pair: _GRAVITY.index(pair[1].status))
    cases = sum(result.cases for _, result in results)
    if gravest.status == "pass":
        return replace(gravest, cases=cases, message=f"held in {cases:,} cases")
    if finding := gravest.finding:
        finding = replace(finding, evidence=(*finding.evidence, f"The adapter is {engine}."))
    return replace(gravest, cases=cases, finding=finding)


def _proofs() -> tuple[Proof, ...]:
    from mctscheck_spec.proofs import prove_all

    return tuple(
        Proof(p.name, p.status, p.bounded, p.broken_variants_refuted, p.statement)
        for p in prove_all()
    )
