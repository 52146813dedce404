"""Why the expected formula does not explain an engine's choices: what does."""

from collections.abc import Sequence

from mctscheck.diagnose.causes import MOST_TIES, Diagnosis, Mistake
from mctscheck.infer.conventions import means
from mctscheck.infer.selection import Recognised
from mctscheck.infer.subject import Subject
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules.select import UnexplainedChoices

# Twice as far out as the sound engines that the play rules were calibrated on.
_SMALLEST_C, _LARGEST_C = 0.35, {"uct": 8, "puct": 20}
_MANY_VISITS = 16
_OTHER = 'selection="other", if you mean it to follow a formula of its own'


def fit_selection(subject: Subject) -> Mistake | None:
    if not subject.habits.shows_tree or subject.declared.selection == "other":
        return None
    _, design, found = subject.design.selection
    if not found:
        return design and _extreme_c(design)
    if len(found) > MOST_TIES:
        # Each of these two says what a whole family of mistakes has in common.
        common = "values-outweighed" if "values-ignored" in found else "bonus-favours-the-visited"
        found = (common,) if {"values-ignored", "bonus-subtracted"} & {*found} else found
    seen = [f"W is kept in {kept}." for kept in subject.habits.conventions[:1]]
    seen += ["The cause below reproduces every choice in the trees, also on further games."]
    return Mistake(found, tuple(seen))


def fit_fixed_choice(roots: Sequence[ObservedNode]) -> Mistake | None:
    """Whether each node keeps to one child, be that its best or its worst."""
    is_best = []
    for node in (node for root in roots for node in root.walk()):
        known = means(node, None)
        if node.n >= _MANY_VISITS and len(known) == len(node.actions) > 1 and not node.provable:
            if len(again := [child for child in node.visited if child.n > 1]) != 1:
                return None
            if len(set(known.values())) > 1:
                is_best.append(known[again[0].action] == max(known.values()))
    seen = f"Each of {len(is_best)} nodes kept to one child, whether that was its best or not."
    mixed = min(is_best.count(True), is_best.count(False)) > 1
    return Mistake(("scores-not-compared",), (seen,)) if mixed else None


def _extreme_c(design: Recognised) -> Mistake | None:
    seen = (f"The choices follow {design.describe(1)}, for values on -1..1.",)
    if design.formula.notes or not (design.fit.floor or design.fit.ceiling):
        return None
    if design.fit.least > _LARGEST_C[design.formula.family]:
        return Mistake(("c-too-large",), seen)
    return Mistake(("no-exploration",), seen) if design.fit.greatest < _SMALLEST_C else None


def explain(failure: UnexplainedChoices) -> Diagnosis:
    """A mistake that reproduces the choices is named by `fit_selection`."""
    _, design, mistakes = failure.selection
    if mistakes:
        return Diagnosis("somewhere-in-selection", declaration=_OTHER)
    if design is None:
        batches = 'supports={"parallel"}, if it searches several leaves at once'
        return Diagnosis("somewhere-in-selection", declaration=f"{_OTHER}; or {batches}")
    seen = (f"The choices follow {design.describe(1)}, for values on -1..1.",)
    if design.formula.family != failure.family:
        meant = f'selection="{design.formula.family}", if that is what you meant'
        return Diagnosis("another-family", seen, declaration=meant)
    c = (design.fit.least + min(design.fit.greatest, 2 * design.fit.least)) / 2
    return Diagnosis("another-c", seen, declaration=f"c={c:.3g}, if that is what you meant")
