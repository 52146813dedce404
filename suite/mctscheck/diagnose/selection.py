"""Why UCT does not explain an engine's choices: the mistaken formula that does."""

from math import log, sqrt

from mctscheck.diagnose.causes import Diagnosis
from mctscheck.infer.choices import Choice, Score, fit, uct
from mctscheck.rules.select import UnexplainedChoices, allows


def _signed(own: int, opposed: int) -> Score:
    """UCT, with the means multiplied by `own` at the root player's nodes, else by `opposed`."""

    def sign(choice: Choice) -> int:
        return own if choice.node.mover == choice.node.tree.root.mover else opposed

    return lambda choice, arm, parent: (arm.mean * sign(choice), uct(choice, arm, parent)[1])


_MISTAKES: dict[str, Score] = {
    "cooperative-opponent": _signed(1, -1),
    "root-player-minimises": _signed(-1, 1),
    "both-minimise": _signed(-1, -1),
    "both-play-for-first-seat": lambda c, arm, n: (arm.mean * c.node.mover, uct(c, arm, n)[1]),
    "log-of-root": lambda choice, arm, _: uct(choice, arm, max(choice.node.tree.root.n, 1)),
    "log-of-child": lambda _, arm, __: (arm.mean, sqrt(log(arm.visits + 1) / arm.visits)),
    "mean-over-parent": lambda c, arm, n: (arm.mean * arm.visits / n, uct(c, arm, n)[1]),
    "total-for-mean": lambda choice, arm, n: (arm.mean * arm.visits, uct(choice, arm, n)[1]),
    "no-logarithm": lambda _, arm, parent: (arm.mean, sqrt(parent / arm.visits)),
    "no-square-root": lambda _, arm, parent: (arm.mean, log(parent) / arm.visits),
    "follows-puct": lambda _, arm, parent: (arm.mean, sqrt(parent) / (1 + arm.visits)),
}


def explain(failure: UnexplainedChoices) -> Diagnosis:
    fits = {cause: fit(failure.choices, score) for cause, score in _MISTAKES.items()}
    if failure.declared:
        fitting = [cause for cause, found in fits.items() if allows(found, failure.declared)]
        return Diagnosis(fitting[0] if len(fitting) == 1 else "another-c")
    fitting = [cause for cause, found in fits.items() if found.possible]
    if len(fitting) == 1 or "cooperative-opponent" in fitting:
        return Diagnosis(fitting[0])
    greedy = all(choice.taken.mean >= choice.passed.mean for choice in failure.choices)
    return Diagnosis("greedy-choices" if greedy else None)
