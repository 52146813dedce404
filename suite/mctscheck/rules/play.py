"""play.*: the engine's moves, beside the oracle's. probes/sketches.py has the games."""

from functools import partial

from mctscheck.cases import Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.trials import require_no_misses
from mctscheck.probes.facts import facts_of
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each


def finds_best(rule: str, screen: int = 1) -> None:
    """Register `rule`: on its probes the move must be optimal, in each of `screen` first seeds."""

    def positions_to_solve(subject: Subject) -> list[Search]:
        searches = probes.to_solve(subject, rule, subject.probes.play(rule))
        # A probe that loses its opponent may no longer be one that sound engines solve.
        if subject.habits.plays_alone and rule.startswith("play."):
            return [search for search in searches if _ends_at_once(search)]
        return searches

    misses = partial(observe.misses, screen=screen)
    on_each(rule, positions_to_solve, misses, shrinks=False)(require_no_misses)


def _ends_at_once(search: Search) -> bool:
    return facts_of(search.position.game).below(search.position.state).height <= 1


finds_best("play.win")
finds_best("play.opponent")
finds_best("play.draw")
finds_best("play.lookahead", screen=2)
finds_best("play.explore", screen=6)
finds_best("play.converge")
finds_best("play.extra-turn")
finds_best("play.graded")
