"""Recognising the selection: the simplest known formula that explains an engine's choices."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mctscheck.infer.choices import Choice
from mctscheck.infer.formulas import SMALLEST_C, Family, Fit, Formula, designs, fit, mistakes

FAMILIES: tuple[Family, ...] = ("uct", "puct")
# A declared 1.41 stands for the square root of 2.
_DECLARED_WITHIN = 1.01
_EVEN_WITHIN = 2


class Claim(NamedTuple):
    """What a formula must agree with, beside the choices."""

    c: float | None
    """As declared. It may be for values on -1..1 or on 0..1, whatever the scale of W."""
    shows_totals: bool
    has_priors: bool

    def allows(self, formula: Formula, found: Fit) -> bool:
        if not found.possible or self.c is None:
            return found.possible
        scales = (1, 0.5) if formula.scaled_by else (1, 2)
        least, greatest = found.least / _DECLARED_WITHIN, found.greatest * _DECLARED_WITHIN
        return any(least <= self.c * scale <= greatest for scale in scales)


class Recognised(NamedTuple):
    formula: Formula
    fit: Fit

    def describe(self, scale: float) -> str:
        """`scale` turns a c for values on -1..1 into one for the engine's W."""
        parts = [self.formula.family.upper()]
        if self.fit.floor and self.fit.ceiling:
            factor = 1 if self.formula.scaled_by else scale
            least, greatest = sorted(factor * c for c in (self.fit.least, self.fit.greatest))
            parts.append(f"c from {least:.3g} to {greatest:.3g}")
        parts += self.formula.notes
        if growth := self.formula.growth:
            parts.append(f"with a base near {sum(growth.bases) / 2:,.0f}")
        return ", ".join(parts)


class Selection(NamedTuple):
    """What is known of how an engine chooses."""

    family: Family | None
    """None where neither a design nor a mistake explains the choices."""
    design: Recognised | None = None
    """The sound formula that does. Its family and its c need not be the declared ones."""
    mistakes: tuple[str, ...] = ()
    """The ids of the known mistakes that reproduce every choice, on fresh cases too."""


def sound_design(
    choices: Sequence[Choice], families: Iterable[Family], claim: Claim
) -> Recognised | None:
    formulas = [
        f
        for family in families
        for f in designs(family, shows_totals=claim.shows_totals, has_priors=claim.has_priors)
    ]
    # Most formulas are refuted by the very choices that refuted an earlier one, so those go first.
    telling: list[Choice] = []
    for formula in sorted(formulas, key=lambda formula: len(formula.notes)):
        if claim.allows(formula, fit(telling, formula)):
            found = fit(choices, formula)
            if claim.allows(formula, found):
                return Recognised(formula, found)
            telling += filter(None, (found.floor, found.ceiling))
    return None


def recognise(
    choices: Sequence[Choice],
    fresh: Callable[[], Sequence[Choice]],
    declared: Family | None,
    claim: Claim,
) -> Selection:
    """`fresh` gives choices from other games. It is called only if no expected design fits."""
    families = (declared,) if declared else FAMILIES
    if design := sound_design(choices, families, claim):
        return Selection(design.formula.family, design)
    # A design that was not the declared one must hold on the fresh games, as a mistake must.
    everything, loose = [*choices, *fresh()], claim._replace(c=None)
    design = sound_design(everything, FAMILIES, loose)
    # Where the same design fits with another c, only a mistake that has the declared c says more.
    terms = claim if design and claim.c else loose
    confirmed = [
        (cause, formula)
        for family in families
        for cause, formula in mistakes(family)
        if terms.allows(formula, fit(everything, formula))
        if claim.c or not design or design.formula.notes or design.formula.family != family
        if cause != "values-ignored" or not any(map(_favours_a_child, everything))
    ]
    formulas = [formula for _, formula in confirmed] + ([design.formula] if design else [])
    family = declared or next((formula.family for formula in formulas), None)
    return Selection(family, design, tuple(dict.fromkeys(cause for cause, _ in confirmed)))


def _favours_a_child(choice: Choice) -> bool:
    """Whether a node's visits are less even, for their priors, than a bonus alone leaves them."""
    node = choice.node
    taken, passed = (node.child(arm.action) for arm in (choice.taken, choice.passed))
    if not (taken and passed) or choice.taken.prior != choice.passed.prior:
        return False
    return abs(taken.n - passed.n) > _EVEN_WITHIN + taken.n / 10


def contradiction(found: Fit) -> tuple[str, ...]:
    """The choices that bound c, as sentences. c is for values on -1..1."""
    lines = []
    if found.ceiling:
        need = f"needs c <= {found.greatest:.3g}" if found.greatest > SMALLEST_C else "no c allows"
        lines.append(f"{found.ceiling}, which {need}")
    if found.floor and found.greatest > SMALLEST_C:
        lines.append(f"{found.floor}, which needs c >= {found.least:.3g}")
    return tuple(f"{line[0].upper()}{line[1:]}." for line in lines)
