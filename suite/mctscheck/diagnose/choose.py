"""The one place in which a failure is given its cause."""

from mctscheck.cases import Position
from mctscheck.diagnose import moves, planners, returns, selection, totals
from mctscheck.diagnose.causes import Diagnosis, cause_of_symptom
from mctscheck.observe.failures import Failure, Symptom
from mctscheck.observe.trials import WrongMove
from mctscheck.rules.scale import WrongRange
from mctscheck.rules.select import UnexplainedChoices
from mctscheck.rules.tree import WrongTotals


def diagnose(failure: Failure) -> Diagnosis:
    assert failure.rule
    usual = Diagnosis(cause_of_symptom(failure.rule, failure.symptom))
    if failure.symptom is not Symptom.PLAIN:
        return usual
    match failure:
        case WrongMove():
            told = planners.wrong_proof(failure.misses) or moves.explain(
                failure.rule, failure.misses
            )
            return told or planners.explain(failure.rule, failure.misses) or usual
        case Failure(rule="play.strength", position=Position() as position):
            return moves.explain_weak_play(position)
        case WrongTotals(rule="tree.values"):
            return returns.explain(failure) or totals.explain(failure)
        case WrongTotals(rule="reward.backup"):
            return returns.explain(failure) or Diagnosis(None)
        case WrongRange(mistakes=mistakes):
            return Diagnosis(mistakes[0] if len(mistakes) == 1 else None)
        case WrongTotals(rule="evaluator.view"):
            return usual._replace(decisive=True)
        case UnexplainedChoices():
            return selection.explain(failure)
    return usual
