"""What a report says and in which order, whatever the format."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mctscheck.reports.records import Convergence, Finding, Rate, Report, RuleResult
from mctscheck.reports.text import counted

NO_CAUSE = "The evidence does not single out one cause."
INCOMPLETE = "This report is incomplete: the run stopped before every rule was checked."

OUTCOMES = {
    "fail": "failed",
    "error": "not judged",
    "warn": "warned",
    "waived": "waived",
    "pass": "passed",
    "skip": "skipped",
}
"""How a rule can end, gravest first, and the word for counting it."""


def outcome(result: RuleResult) -> str:
    """The status, with waived rules set apart. A waiver that was overruled is a failure."""
    waived = result.waiver is not None and result.status in ("warn", "skip")
    return "waived" if waived else result.status


def finding_of(result: RuleResult) -> Finding:
    return result.finding or Finding(result.message)


def cause_of(finding: Finding) -> str:
    return NO_CAUSE if finding.cause is None else f"Likely cause: {finding.cause}"


def pairs(values: Mapping[str, object]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in values.items())


def share(rate: Rate | None) -> str:
    return "" if rate is None else f"{rate.optimal}/{rate.trials}"


def by_budget(curve: Convergence) -> list[tuple[int, Rate | None, Rate | None]]:
    """Each budget with the engine's rate and the reference engine's, where measured."""
    engine = {rate.iterations: rate for rate in curve.engine}
    reference = {rate.iterations: rate for rate in curve.reference}
    return [(n, engine.get(n), reference.get(n)) for n in sorted(engine | reference)]


def ids_by_message(results: Iterable[RuleResult]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for result in results:
        groups.setdefault(result.message, []).append(result.id)
    return groups


@dataclass(frozen=True)
class Outline:
    report: Report

    def having(self, wanted: str) -> list[RuleResult]:
        return [result for result in self.report.rules if outcome(result) == wanted]

    @property
    def root_causes(self) -> list[RuleResult]:
        """The failures that are told in full, the one to fix first at the head."""
        failed = sorted(self.having("fail"), key=lambda result: result.id != self.report.fix_first)
        heads = {r.id for r in failed if r.follows is None or r.id == self.report.fix_first}
        return [r for r in failed if r.id in heads or r.follows not in heads]

    def followers(self, cause: RuleResult) -> list[RuleResult]:
        told = {result.id for result in self.root_causes}
        return [r for r in self.having("fail") if r.follows == cause.id and r.id not in told]

    def followers_lead(self, cause: RuleResult) -> str:
        number = len(self.followers(cause))
        verb = "fails" if number == 1 else "fail"
        return f"{counted(number, 'more rule')} {verb}, probably for the same reason"

    @property
    def skips(self) -> dict[str, list[str]]:
        """Skipped rules by what would open them."""
        return ids_by_message(self.having("skip"))

    @property
    def unjudged(self) -> dict[str, list[str]]:
        return ids_by_message(self.having("error"))

    @property
    def counts(self) -> dict[str, int]:
        """How many rules ended each way, in the order of OUTCOMES."""
        return {name: len(self.having(name)) for name in OUTCOMES}

    @property
    def tally(self) -> str:
        parts = [f"{number} {OUTCOMES[name]}" for name, number in self.counts.items() if number]
        cases = counted(sum(result.cases for result in self.report.rules), "case")
        return f"{', '.join(parts) or 'no rules'}; {cases} in {self.report.run.seconds:.1f} s"

    @property
    def effects(self) -> dict[str, int]:
        """How often each live operation took effect. Rules share runs, so counts do not add."""
        most: Counter[str] = Counter()
        for result in self.report.rules:
            most |= Counter(result.effects)
        return dict(most)

    @property
    def proofs(self) -> str:
        theorems = self.report.theorems
        proved = [theorem for theorem in theorems if theorem.status == "proved"]
        line = (
            f"{len(proved)} of {counted(len(theorems), 'theorem')} proved, "
            f"{sum(not theorem.bounded for theorem in proved)} of them unbounded"
        )
        others = [f"{t.name} is {t.status}" for t in theorems if t.status != "proved"]
        return "; ".join([line, *others])
