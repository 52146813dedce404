"""Which failures are root causes, and which can follow from one."""

from collections.abc import Mapping

from mctscheck.diagnose.causes import Diagnosis, causes
from mctscheck.diagnose.phases import Phase, can_break, phase_of
from mctscheck_spec.rules import RULES

# A search that breaks one of these leaves no evidence that a mistake could be fitted to.
_SPOILING = (
    "replay.isolated",
    "rollout.restores",
    "rollout.legal",
    "tree.shape",
    "move.legal",
    "engine.answers",
)
# Each of these, when broken, can break those after it; the reverse is rare.
_CORE = (
    *_SPOILING,
    "sample.credit",
    "sample.once",
    "sample.levels",
    "sample.prefers",
    "sample.deepens",
    "sample.answer",
    "sample.line",
    "parallel.settled",
    "tree.counts",
    "budget.iterations",
    "plan.horizon",
    "plan.discount",
    "reward.backup",
    "tree.values",
    "backup.path",
    "solver.values",
    "solver.move",
    "select.untried-first",
    "parallel.spread",
    "noise.root",
    "scale.range",
    "select.formula",
    "select.puct",
    "move.final",
    "evaluator.view",
    "play.win",
    "play.opponent",
    "play.lookahead",
    "play.explore",
    "play.draw",
    "play.converge",
    "solo.no-flip",
    "solo.lookahead",
    "solo.explore",
    "solo.deepens",
    "solo.converge",
    "play.strength",
    "sample.informed",
    "reward.sum",
    "reward.owner",
    "reward.now-or-later",
    "scale.alike",
)
# Under --strict: these should-rules are more often broken by mistake than by design.
_SELDOM_MEANT = (
    "replay.seed",
    "evaluator.normalised",
    "evaluator.no-weight",
    "evaluator.first-descent",
    "solver.climbs",
    "cancel.prompt",
    "reroot.release",
    "budget.long-game",
    "rollout.uniform",
)
# Within a family the first explains the rest, and no family explains another.
_FAMILIES = (
    ("game.pure", "game.markov", "game.finite"),
    ("env.copies", "chance.weights", "chance.expectation"),
    ("hidden.no-peek", "hidden.no-fusion", "hidden.weights"),
    ("commit.stale", "commit.legal", "commit.once"),
    (
        "reroot.keep",
        "reroot.count",
        "reroot.view",
        "reroot.mismatch",
        "cancel.quiescent",
        "cancel.atomic",
        "cancel.answer",
        "budget.deadline",
    ),
)


def root_causes_first(failures: Mapping[str, Diagnosis]) -> dict[str, str | None]:
    """Each failed rule, the likeliest root cause first, with the rule that it can follow from."""
    families = [rule for family in _FAMILIES for rule in family]
    usual = [*_FAMILIES[0], *_CORE, *families]
    usual += sorted(RULES, key=lambda rule: (RULES[rule].level, rule not in _SELDOM_MEANT))

    def place(rule: str) -> tuple[bool, bool, int]:
        leads = rule in (*_FAMILIES[0], *_SPOILING)
        return not leads, not (leads or failures[rule].fitted), usual.index(rule)

    follows: dict[str, str | None] = {}
    for rule in sorted(failures, key=place):
        heads = [head for head, earlier in follows.items() if earlier is None]
        explaining = (head for head in heads if can_explain(head, failures[head], rule))
        if failures[rule].fitted:
            explaining = (head for head in heads if failures[head].cause == failures[rule].cause)
        follows[rule] = next(explaining, None)
    return follows


def can_explain(broken: str, diagnosis: Diagnosis, rule: str) -> bool:
    """Whether what is wrong under the rule `broken` can break `rule` too."""
    if any(broken in family and rule in family for family in _FAMILIES):
        return True
    musts = RULES[broken].level == RULES[rule].level == "must"
    return musts and can_break(_phase(broken, diagnosis), rule)


def _phase(rule: str, diagnosis: Diagnosis) -> Phase:
    fitted = causes()[diagnosis.cause].phase if diagnosis.fitted and diagnosis.cause else "other"
    return phase_of(rule) if fitted == "other" else fitted
