"""Which failure is the root cause, and which merely follow from it."""

from collections.abc import Mapping

from mctscheck.running.tasks import RuleFailure
from mctscheck_spec.rules import RULES

# Each of these, when broken, can break all that come after it; the reverse is rare. A signature
# is evidence so specific that it moves its rule forward.
_CORE = (
    ("replay.isolated", None),
    ("rollout.restores", None),
    ("rollout.legal", None),
    ("tree.shape", None),
    ("move.legal", None),
    ("engine.answers", None),
    ("parallel.settled", None),
    ("tree.counts", None),
    ("budget.iterations", None),
    ("play.draw", "draw"),
    ("tree.values", "ends"),
    ("evaluator.view", "view"),
    ("tree.values", None),
    ("backup.path", None),
    ("select.untried-first", None),
    ("play.opponent", "cooperative"),
    ("select.formula", None),
    ("move.final", None),
    ("play.win", None),
    ("play.explore", "greedy"),
    ("play.opponent", None),
    ("play.lookahead", None),
    ("play.explore", None),
    ("play.draw", None),
    ("play.converge", None),
)
# Under --strict: these should-rules are more often broken by mistake than by design.
_SELDOM_MEANT = (
    "replay.seed",
    "select.puct",
    "cancel.prompt",
    "reroot.release",
    "budget.long-game",
    "rollout.uniform",
)
# Within a family the first explains the rest, and no family explains another.
_FAMILIES = (
    ("game.pure", "game.markov", "game.finite"),
    ("chance.weights", "chance.expectation"),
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


def diagnose(failures: Mapping[str, RuleFailure]) -> dict[str, str | None]:
    """Each failed rule, the likeliest root cause first, with the rule that it follows from."""
    signatures = {rule: found.signature for rule, found in failures.items()}
    # An engine that prefers a loss to a win has more wrong with it than its draws.
    if signatures.get("play.win", "draw") != "draw" and "play.draw" in signatures:
        signatures["play.draw"] = None
    # An engine that only counts on its opponent's help still takes a win in one.
    if signatures.get("play.win") == "inverted" and "play.opponent" in signatures:
        signatures["play.opponent"] = None
    core = [rule for rule, sign in _CORE if rule in failures and sign in (None, signatures[rule])]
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
