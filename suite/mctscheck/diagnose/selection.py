"""Why the expected formula does not explain an engine's choices: what does."""

from mctscheck.diagnose.causes import Diagnosis, causes
from mctscheck.rules.select import UnexplainedChoices

_OTHER = 'selection="other", if you mean it to follow a formula of its own'


def explain(failure: UnexplainedChoices) -> Diagnosis:
    _, design, mistakes = failure.selection
    # A helpful opponent in both seats also fits "both play for the first seat" in one of them.
    if len(mistakes) == 1 or "cooperative-opponent" in mistakes:
        return Diagnosis(mistakes[0], declaration=_OTHER)
    if mistakes:
        tied = (f"This would reproduce every choice: {causes()[name].text}" for name in mistakes)
        return Diagnosis(None, tuple(tied), declaration=_OTHER)
    if design is None:
        batches = 'supports={"parallel"}, if it has several leaves in flight'
        return Diagnosis(None, declaration=f"{_OTHER}; or {batches}")
    seen = (f"The choices follow {design.describe(1)}, for values on -1..1.",)
    if design.formula.family != failure.family:
        meant = f'selection="{design.formula.family}", if that is what you meant'
        return Diagnosis("another-family", seen, declaration=meant)
    c = (design.fit.least + min(design.fit.greatest, 2 * design.fit.least)) / 2
    return Diagnosis("another-c", seen, declaration=f"c={c:.3g}, if that is what you meant")
