"""The cause that one failure shows by itself. A mistake that fits the whole engine overrules it."""

from mctscheck.cases import Position
from mctscheck.diagnose import moves, planners, returns, samplers, selection
from mctscheck.diagnose.causes import Diagnosis, cause_of_symptom
from mctscheck.observe.failures import Failure, Symptom
from mctscheck.observe.trials import WrongMove
from mctscheck.probes.facts import facts_of
from mctscheck.rules.sample.shared import SamplerFailure
from mctscheck.rules.scale import WrongRange
from mctscheck.rules.select import UnexplainedChoices
from mctscheck.rules.tree import WrongTotals

_BEYOND_A_SMALL_TREE = 10


def diagnose(failure: Failure) -> Diagnosis:
    rule = failure.rule
    assert rule
    # Under commit.legal, the illegal action is the suite's own.
    usual = cause_of_symptom(rule, Symptom.PLAIN if rule == "commit.legal" else failure.symptom)
    match failure:
        case WrongMove(symptom=Symptom.PLAIN, misses=misses):
            told = planners.wrong_proof(misses) or moves.never_tried(misses)
            return told or planners.explain(rule, misses) or moves.explain(rule, misses, usual)
        case Failure(rule="play.strength", position=Position() as position):
            far = facts_of(position.game).below(position.state).height > _BEYOND_A_SMALL_TREE
            return Diagnosis("leaf-values-mislead" if far else "slow-to-refute")
        case WrongTotals(rule="tree.values" | "reward.backup"):
            return returns.explain(failure) or Diagnosis(usual)
        case WrongRange(mistakes=mistakes):
            return Diagnosis(mistakes[0] if len(mistakes) == 1 else None)
        case SamplerFailure():
            return samplers.explain(failure)
        case UnexplainedChoices():
            return selection.explain(failure)
    return Diagnosis(usual)
