"""The cases on which some version has failed. An edit meets the cheapest killers first."""

import time
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from mctscheck.cases import Case
from mctscheck.infer.selection import FAMILIES, sound_design
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Digest
from mctscheck.observe.failures import RuleBroken, Unjudged
from mctscheck.rules.registry import check_of
from mctscheck.running.judging import judge
from mctscheck.suggest.acceptance import FORMULAS
from mctscheck.suggest.watchdog import TooSlow
from mctscheck_spec.rules import RULES

_CHEAP_RULES = ("engine.answers", "tree.counts", "tree.values", "play.opponent", "play.explore")
_MOST_HURDLES = 16
_SAMPLED_SEARCHES = 4


@dataclass
class _Hurdle:
    case: Case
    seconds: float = 0.0
    kills: int = 0
    failed_with: set[object] = field(default_factory=set)
    """The samples of versions that have failed here."""

    def sample(self, subject: Subject) -> tuple[Digest, ...] | None:
        """A formula is dear to judge, and shows in the answers to a few searches."""
        searches = self.case.searches
        if self.case.rule not in FORMULAS or len(searches) <= _SAMPLED_SEARCHES:
            return None
        longest = sorted(searches, key=lambda search: search.iterations)[-_SAMPLED_SEARCHES:]
        return tuple(subject.observer.answer(search).digest for search in longest)

    @property
    def price(self) -> float:
        """The seconds that it takes to weed out one edit."""
        return self.seconds / (self.kills + 0.5)


class Hurdles:
    def __init__(self, original: Subject) -> None:
        self._original = original
        self._hurdles: list[_Hurdle] = []

    @property
    def cases(self) -> list[Case]:
        return [hurdle.case for hurdle in self._hurdles]

    def add(self, case: Case) -> None:
        if all(case != hurdle.case for hurdle in self._hurdles):
            if len(self._hurdles) >= _MOST_HURDLES:
                self._hurdles.remove(max(self._hurdles, key=lambda hurdle: hurdle.price))
            self._hurdles.append(_Hurdle(case))

    def add_cheap_ones(self) -> None:
        """Most edits break something plain, which shows sooner than the engine's own fault."""
        with suppress(TooSlow):
            for rule in filter(self.is_fatal, _CHEAP_RULES):
                with suppress(RuleBroken, Unjudged):
                    self._original.require(RULES[rule].needs)
                    for case in islice(check_of(rule).cases(self._original), 1):
                        self.add(case)

    def is_fatal(self, rule: str) -> bool:
        is_must = self._original.options.strict or RULES[rule].level == "must"
        return is_must and rule not in self._original.declared.waive

    def are_cleared_by(self, subject: Subject, patient: bool) -> bool:
        """Unless `patient`, it raises TooSlow where a sure answer would take long."""
        subject.trials.proof = "brief" if patient else "screen"
        for hurdle in sorted(self._hurdles, key=lambda hurdle: hurdle.price):
            started, cleared = time.perf_counter(), False
            try:
                sample = None if patient else hurdle.sample(subject)
                if sample in hurdle.failed_with:
                    raise TooSlow  # It most likely fails as its twin did.
                cleared = self._clears(subject, hurdle.case)
                hurdle.failed_with.update([sample] if sample and not cleared else [])
            finally:
                hurdle.seconds += time.perf_counter() - started
                hurdle.kills += not cleared
            if not cleared:
                return False
        return True

    def _clears(self, subject: Subject, case: Case) -> bool:
        try:
            if case.rule in FORMULAS and _fits_no_formula(subject, case):
                return False
            subject = self._with_known_design(subject) if case.steps else subject
            subject.require(RULES[case.rule].needs)
            judge(subject, case)
        except Unjudged as reason:
            return reason.question is None
        except RuleBroken as error:
            if error.failure.tentative:
                raise TooSlow from None  # It may only need more iterations.
            return not self.is_fatal(error.failure.rule or case.rule)
        return True

    def _with_known_design(self, subject: Subject) -> Subject:
        """Live steps need the design, which is dear to infer. Most edits leave searches alone."""
        if self._usual is None or _answers(subject) != self._usual:
            return subject
        known = copy(subject)
        known.habits, known.design = self._original.habits, self._original.design
        return known

    @cached_property
    def _usual(self) -> list[Digest] | None:
        with suppress(RuleBroken, TooSlow):
            return _answers(self._original)
        return None


def _answers(subject: Subject) -> list[Digest]:
    return [subject.observer.answer(search).digest for search in subject.probes.noisy(2)]


def _fits_no_formula(subject: Subject, case: Case) -> bool:
    """The rule itself would go on to tell which mistake it is, and that takes long searches."""
    design = subject.design
    return any(
        sound_design(design.choices(searches), FAMILIES, design.claim) is None
        for searches in (subject.probes.bandits, case.searches)
    )
