"""What a report says and in which order, whatever the format."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mctscheck.questions import Question
from mctscheck.reports.records import Convergence, Finding, Proof, Rate, Report, RuleResult
from mctscheck.text import counted
from mctscheck_spec.needs import Need
from mctscheck_spec.rules import RULES, SECTIONS

if TYPE_CHECKING:
    from mctscheck_spec.proofs import Proof as FullProof


NO_CAUSE = "The evidence does not single out one cause."
HELP_LEAD = "The rule, with an example of the mistake:"
INCOMPLETE = "This report is incomplete: the run stopped before every rule was checked."

OUTCOMES = {
    "fail": "failed",
    "question": "in question",
    "error": "not judged",
    "warn": "warned",
    "habit": "harmless",
    "waived": "waived",
    "pass": "passed",
    "skip": "skipped",
}
"""How a rule can end, gravest first, and the word for counting it."""


SYMBOLS = {
    "habit": "~",
    "fail": "✗",
    "question": "?",
    "error": "?",
    "warn": "!",
    "waived": "~",
    "pass": "✓",
    "skip": "-",
}
"""Shown beside the word, so that colour is never the only sign."""

_ADDITIONS = {need.value for need in Need if not need.value.startswith("applies to")}

SUMMARY_HEADINGS = ("Engine", "Verdict", "Pass", "Fail", "Warn", "Skip", "Fix first")
HEADLINES = {"pass": "Conforms", "fail": "Does not conform", "error": "No verdict"}


def outcome(result: RuleResult) -> str:
    """The status, with questions, habits and waivers set apart. An overruled waiver fails."""
    if result.question:
        return "question"
    if result.waiver is not None and result.status in ("warn", "skip"):
        return "waived"
    return "habit" if result.status == "warn" and finding_of(result).habit else result.status


def finding_of(result: RuleResult) -> Finding:
    return result.finding or Finding(result.message)


def cause_of(finding: Finding) -> str:
    return NO_CAUSE if finding.cause is None else f"Likely cause: {finding.cause}"


def declaration_of(finding: Finding) -> str:
    return f"Or declare {finding.declaration}." if finding.declaration else ""


def help_for(result: RuleResult) -> str:
    """The command that explains the rule. A report of another version may have one that we lack."""
    return f"mctscheck rules {result.id}" if result.id in RULES else ""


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


def by_section[Item](by_id: Mapping[str, Item]) -> dict[str, list[Item]]:
    """In the specification's order. A report of another version may have rules that we lack."""
    sections = {
        title: [by_id[rule.id] for rule in rules if rule.id in by_id]
        for title, rules in SECTIONS.items()
    }
    sections["Other rules"] = [item for id, item in by_id.items() if id not in RULES]
    return {title: items for title, items in sections.items() if items}


def tally_of(results: Iterable[RuleResult]) -> str:
    counts = Counter(map(outcome, results))
    parts = [f"{counts[name]} {word}" for name, word in OUTCOMES.items() if counts[name]]
    return ", ".join(parts) or "no rules"


def summary_of(report: Report, label: str) -> list[str]:
    """One engine's row, under SUMMARY_HEADINGS."""
    counts = Counter(result.status for result in report.rules)
    verdict = report.verdict.upper() + ("" if report.complete else " (incomplete)")
    numbers = counts["pass"], counts["fail"], counts["warn"], counts["skip"] + counts["error"]
    return [label, verdict, *map(str, numbers), report.fix_first or ""]


def proof_tally(theorems: Sequence[Proof | FullProof]) -> str:
    proved = [theorem for theorem in theorems if theorem.status == "proved"]
    line = (
        f"{len(proved)} of {counted(len(theorems), 'theorem')} proved, "
        f"{sum(not theorem.bounded for theorem in proved)} of them unbounded"
    )
    others = [f"{t.name} is {t.status}" for t in theorems if t.status != "proved"]
    return "; ".join([line, *others])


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

    @property
    def headline(self) -> str:
        scope = self.report.scope
        return HEADLINES[self.report.verdict] + (f" ({scope})" if scope else "")

    @property
    def questions(self) -> dict[Question, list[str]]:
        """Each question, with the rules that wait for its answer."""
        waiting: dict[Question, list[str]] = {}
        for result in self.report.rules:
            if result.question:
                waiting.setdefault(result.question, []).append(result.id)
        return waiting

    @property
    def sections(self) -> dict[str, list[RuleResult]]:
        return by_section({result.id: result for result in self.report.rules})

    @property
    def reproduction(self) -> dict[str, str]:
        """What the run depended on, beside its command."""
        run = self.report.run
        strict = "yes" if run.strict else "no"
        return {"seed": str(run.seed), "effort": run.effort, "strict": strict, **run.versions}

    def followers(self, cause: RuleResult) -> list[RuleResult]:
        told = {result.id for result in self.root_causes}
        return [r for r in self.having("fail") if r.follows == cause.id and r.id not in told]

    def followers_lead(self, cause: RuleResult) -> str:
        number = len(self.followers(cause))
        verb = "fails" if number == 1 else "fail"
        return f"{counted(number, 'more rule')} {verb}, which this fault alone can explain"

    @property
    def skips(self) -> dict[str, list[str]]:
        """Skipped rules by what would open them."""
        return ids_by_message(self.having("skip"))

    @property
    def openings(self) -> list[tuple[str, int]]:
        """What the engine's author could add, with how many rules it would open, the most first."""
        useful = _ADDITIONS
        if "sampled" in self.report.declared.get("supports", ""):
            useful = useful - {Need.BOARD.value, Need.OWN_GAME.value}  # A model has neither.
        found = [(m, len(ids)) for m, ids in self.skips.items() if m in useful]
        return sorted(found, key=lambda pair: -pair[1])

    @property
    def unjudged(self) -> dict[str, list[str]]:
        return ids_by_message(self.having("error"))

    @property
    def counts(self) -> dict[str, int]:
        """How many rules ended each way, in the order of OUTCOMES."""
        return {name: len(self.having(name)) for name in OUTCOMES}

    @property
    def tally(self) -> str:
        return f"{tally_of(self.report.rules)}; {self.work}"

    @property
    def work(self) -> str:
        cases = counted(sum(result.cases for result in self.report.rules), "case")
        return f"{cases} in {self.report.run.seconds:.1f} s"

    @property
    def facts(self) -> dict[str, Mapping[str, object]]:
        """What is known of the engine, by where it comes from."""
        known: dict[str, Mapping[str, object]] = {
            "Declared": self.report.declared,
            "Inferred": self.report.inferred,
            "Live": self.effects,
        }
        told = {
            source: {name: value for name, value in values.items() if value != ""}
            for source, values in known.items()
        }
        return {source: values for source, values in told.items() if values}

    @property
    def effects(self) -> dict[str, int]:
        """How often each live operation took effect. Rules share runs, so counts do not add."""
        most: Counter[str] = Counter()
        for result in self.report.rules:
            most |= Counter(result.effects)
        return dict(most)

    @property
    def proofs(self) -> str:
        return proof_tally(self.report.theorems)
