"""Mistakes of the adapter around an engine that plays by its own rules.

Such an engine never asks the adapter's game anything, so the two can disagree about who has won.
"""

from mctscheck.diagnose.causes import Mistake
from mctscheck.infer.subject import Subject
from mctscheck.observe.payoffs import one_sidedness


def plays_by_its_own_rules(subject: Subject) -> bool:
    if not subject.declared.game:
        return False
    game = subject.harness.watch(subject.observer.run(subject.probes.survey[0]).position.game)
    return not game.paid


def fit_payoffs(subject: Subject) -> Mistake | None:
    seen = one_sidedness(subject.harness, subject.probes.rng("payoffs"))
    return Mistake(("adapter-payoff-one-sided",), (f"{seen.capitalize()}.",)) if seen else None


def with_the_adapter_in_doubt(mistake: Mistake) -> Mistake:
    """An engine that wins by its own rules loses by an adapter that has the players mixed up."""
    for cause in ("both-minimise", "outcome-negated"):
        if cause in mistake.causes:
            return mistake._replace(causes=("adapter-payoff-reversed", cause))
    return mistake
