"""The phases of a search, and which rules a mistake in each can break."""

from typing import Literal

Phase = Literal["state", "expansion", "playout", "backup", "selection", "final", "other"]
"""`state` is all that a search keeps or calls wrongly, so that nothing else can be trusted."""

_MOVES = (
    *("play.", "solo.", "chance.expectation", "hidden.", "reroot.view"),
    *("evaluator.view", "evaluator.prior", "solver.move", "sample.informed"),
    *("reward.sum", "reward.owner", "reward.now-or-later", "scale.alike"),
)
_DESCENT = ("sample.levels", "sample.prefers", "sample.deepens")
_CHOICES = (*_MOVES, "select.", "noise.", "parallel.spread", "scale.", *_DESCENT)
_TREES = (
    *_CHOICES,
    *("tree.", "backup.", "budget.", "move.", "engine.", "parallel.", "solver.", "chance."),
    *(
        "reroot.",
        "cancel.atomic",
        "reward.",
        "plan.",
        "sample.credit",
        "sample.once",
        "sample.answer",
    ),
)
_BREAKS: dict[Phase, tuple[str, ...]] = {
    "state": (*_TREES, "rollout.", "replay.", "cancel."),
    "expansion": (*_TREES, "rollout.legal"),
    "playout": _TREES,
    "backup": _TREES,
    "selection": _CHOICES,
    "final": (*_MOVES, "move."),
    "other": (),
}
_PHASES: dict[tuple[str, ...], Phase] = {
    ("replay.isolated", "rollout.restores", "rollout.legal", "engine.answers"): "state",
    ("tree.shape",): "expansion",
    ("evaluator.view",): "playout",
    ("tree.", "backup.", "budget.iterations", "parallel.settled", "solver.values"): "backup",
    ("plan.", "reward.backup", "sample.credit", "sample.once"): "backup",
    ("solo.", "reward.", "scale.", *_DESCENT): "selection",
    ("select.", "play.", "noise.", "parallel.spread"): "selection",
    ("move.", "solver.move", "sample.answer"): "final",
}


def phase_of(rule: str) -> Phase:
    """Where the mistake usually lies when `rule` is broken."""
    return next((phase for starts, phase in _PHASES.items() if rule.startswith(starts)), "other")


def can_break(phase: Phase, rule: str) -> bool:
    return rule.startswith(_BREAKS[phase])
