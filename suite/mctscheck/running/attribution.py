"""Giving the mistakes that were found in an engine to the failures that they explain."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from mctscheck.diagnose.causes import MOST_TIES, Diagnosis, Mistake, causes
from mctscheck.diagnose.order import root_causes_first
from mctscheck.diagnose.phases import can_break
from mctscheck.running.tasks import RuleFailure
from mctscheck_spec.rules import RULES


def attributed(
    broken: Mapping[str, RuleFailure], mistakes: Sequence[Mistake]
) -> dict[str, RuleFailure]:
    """Each mistake becomes the cause of one failure: that of its own rule, if that is broken."""
    explained: dict[str, RuleFailure] = {}
    overruled: set[str] = set()
    musts = [rule for rule in ranked(broken) if RULES[rule].level == "must"]
    for mistake in (
        each for each in (*mistakes, *_warned_of(broken)) if len(each.causes) <= MOST_TIES
    ):
        cause = causes()[mistake.causes[0]]
        breakable = (rule for rule in musts if can_break(cause.phase, rule))
        for rule in [*filter(musts.__contains__, cause.rules)] or breakable:
            if rule not in explained:
                explained[rule] = _caused_by(mistake, broken[rule])
                overruled.update(cause.rules)
                break
    # What fitted one failure alone is no second fault, where such a mistake explains that too.
    followers = {rule: replace(broken[rule], fitted=False) for rule in overruled & broken.keys()}
    return {**broken, **followers, **explained}


def _warned_of(broken: Mapping[str, RuleFailure]) -> Iterator[Mistake]:
    """The mistake behind a warning, where its cause lists a must-rule that is broken too."""
    for rule, found in broken.items():
        name = found.finding.cause_id
        if name and RULES[rule].level == "should" and causes()[name].rules[0] == rule:
            others = (other for other in causes()[name].rules if other in broken)
            if any(RULES[other].level == "must" for other in others):
                yield Mistake((name,), (f"Under {rule}, {found.finding.summary}.",))


def ranked(broken: Mapping[str, RuleFailure]) -> dict[str, str | None]:
    """The broken rules, the likeliest root cause first, each with the rule that it follows from."""
    return root_causes_first({rule: diagnosis_of(found) for rule, found in broken.items()})


def diagnosis_of(found: RuleFailure) -> Diagnosis:
    return Diagnosis(found.finding.cause_id, fitted=found.fitted)


def _caused_by(mistake: Mistake, found: RuleFailure) -> RuleFailure:
    first, *tied = (causes()[name] for name in mistake.causes)
    chooses = found.rule.startswith("select.")  # Only there can another formula be meant.
    # A mistake that fits the whole engine overrules one that fitted this failure alone.
    seen = (e for e in found.finding.evidence if not (found.fitted and e in found.reasons))
    finding = replace(
        found.finding,
        evidence=(*seen, *mistake.observed),
        cause=" Or, just as well: ".join(cause.text for cause in (first, *tied)),
        cause_id=mistake.causes[0],
        declaration=first.declaration or (found.finding.declaration if chooses else None),
    )
    return replace(found, finding=finding, fitted=True)
