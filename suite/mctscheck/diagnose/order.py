"""Which failure is the root cause, and which merely follow from it."""

from collections.abc import Mapping

from mctscheck.diagnose.causes import Diagnosis
from mctscheck_spec.rules import RULES

# Each of these, when broken, can break all that come after it; the reverse is rare. A rule with
# "!" takes that earlier place only if its diagnosis is decisive.
_CORE = (
    "replay.isolated",
    "rollout.restores",
    "rollout.legal",
    "tree.shape",
    "move.legal",
    "engine.answers",
    "parallel.settled",
    "tree.counts",
    "budget.iterations",
    "plan.horizon",
    "plan.discount",
    "reward.backup!",
    "play.draw!",
    "tree.values!",
    "evaluator.view!",
    "tree.values",
    "reward.backup",
    "backup.path",
    "solver.values",
    "solo.no-flip!",
    "solver.move",
    "parallel.spread",
    "select.untried-first",
    "play.opponent!",
    "scale.range",
    "select.formula",
    "select.puct",
    "move.final",
    "play.win",
    "play.explore!",
    "play.opponent",
    "play.lookahead",
    "play.explore",
    "play.draw",
    "play.converge",
    "solo.explore!",
    "solo.no-flip",
    "solo.lookahead",
    "solo.explore",
    "solo.deepens",
    "solo.converge",
    "play.strength",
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


def may_explain(rule: str, other: str) -> bool:
    """Whether a break of `rule` can be why `other` is broken."""
    return rule in _CORE or any(rule in family and other in family for family in _FAMILIES)


def root_causes_first(failures: Mapping[str, Diagnosis]) -> dict[str, str | None]:
    """Each failed rule, the likeliest root cause first, with the rule that it follows from."""
    decisive = {rule for rule, diagnosis in failures.items() if diagnosis.decisive}
    missed_win = failures["play.win"].cause if "play.win" in failures else "win-as-draw"
    # An engine that prefers a loss to a win has more wrong with it than its draws.
    if missed_win != "win-as-draw":
        decisive.discard("play.draw")
    # An engine that only counts on its opponent's help still takes a win in one.
    if missed_win in ("sign-or-final-move", "wrong-in-second-seat"):
        decisive.discard("play.opponent")
    places = {*failures, *(f"{rule}!" for rule in decisive)}
    core = [place.removesuffix("!") for place in _CORE if place in places]
    families = [[rule for rule in family if rule in failures] for family in _FAMILIES]
    of_game = families[0]
    ranked = [*of_game, *core, *(rule for family in families for rule in family)]
    ranked += sorted(
        filter(failures.__contains__, RULES), key=lambda r: (RULES[r].level, r not in _SELDOM_MEANT)
    )
    heads = {rule: family[0] for family in families for rule in family}
    if core:
        musts = (rule for rule in failures if RULES[rule].level == "must" and rule not in of_game)
        heads |= dict.fromkeys(musts, core[0])
    return {rule: heads[rule] if heads.get(rule, rule) != rule else None for rule in ranked}
