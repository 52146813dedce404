"""Fitting an engine whose tree tells nothing: by its moves, its calls and the state it leaves."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from functools import cache

from mctscheck.adapters.rulebook import rulebook_of
from mctscheck.cases import Position, Search
from mctscheck.diagnose.beliefs import fit_beliefs
from mctscheck.diagnose.causes import Mistake
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import RuleBroken
from mctscheck.probes import telling
from mctscheck.probes.facts import facts_of
from mctscheck.subgames import Subgame

_SPREAD_ODDLY = (
    *("last-action-left-out", "first-action-left-out", "action-zero-left-out"),
    *("never-negated", "negated-from-fixed-view"),
)
_SHORT, _LONG = 30, 600
_LOPSIDED = 20
_SEEDS = range(6)
_EARLY, _LATE = 100, 1500


def fit_conduct(subject: Subject, broken: Collection[str]) -> Mistake | None:
    explores = not any(rule.endswith(".explore") for rule in broken)
    found = None if explores else _never_tries_again(subject)
    if found or not any(rule.startswith("play.") for rule in broken):
        return found
    observer = subject.observer

    def as_played(positions: list[Position]) -> list[Position]:
        return [observer.as_played(Search(position, 0, 0)).position for position in positions]

    @cache
    def play(position: Position, budget: int) -> int | None:
        return observer.run(Search(position, budget, 0)).action

    tiny = as_played(telling.small_games(subject.probes))
    large = as_played(telling.large_games(subject.probes))
    found = fit_beliefs(tiny, large, play, ends_are_right=subject.habits.shows_totals)
    # These beliefs account for an odd spread of visits. The rest take a sound one for granted.
    if not (found and found.causes[0] in _SPREAD_ODDLY):
        found = _spreads_wrongly(subject) or found
    # An engine that takes every win in one has its signs and its final rule right.
    # On the suite's games, the game calls have already told more than this can.
    unseen = subject.declared.own_games and not (
        subject.habits.shows_tree or explores or "play.win" in broken
    )
    return found or (_early_luck_decides(subject) if unseen else None)


def scored_by_arm(
    subject: Subject, payoffs: tuple[int, ...], budget: int
) -> tuple[Answer, list[int]]:
    """How many states the engine scored below each root action, whose lines pay `payoffs`."""
    search, arm_of = telling.separate_arms(subject.built, payoffs, budget)
    scored: Counter[int | None] = Counter()

    def note(method: str, state: int) -> None:
        scored[arm_of.get(state)] += method in ("payoff", "evaluate")

    answer = subject.observer.run(search, hook=note)
    return answer, [scored[action] for action in search.position.actions]


def _never_tries_again(subject: Subject) -> Mistake | None:
    declared = subject.declared
    if declared.own_games or (subject.habits.shows_tree and declared.selection != "other"):
        return None
    both = [scored_by_arm(subject, payoffs, _LONG)[1] for payoffs in ((0, 1), (1, 0))]
    if all(
        max(scored) >= _LONG - 2 and 0 < min(scored) * (_LONG - 2) <= 2 * max(scored)
        for scored in both
    ):
        favourites = [scored.index(max(scored)) for scored in both]
        seen = f"Of two moves, one was tried once and then no more in {_LONG} iterations"
        if favourites == [1, 0]:
            # A total grows with its visits only where it wins. A missing bonus knows no such thing.
            winning, losing = (scored_by_arm(subject, (z, z), _LONG)[1] for z in (1, -1))
            sums = min(winning) < max(winning) / _LOPSIDED and min(losing) > max(losing) / 2
            cause = "total-for-mean" if sums else "no-exploration"
            return Mistake((cause,), (f"{seen}: the worse one.",))
        # The one result of the other move may have been the root's own playout.
        if favourites[0] == favourites[1] and all(scored_by_arm(subject, (1, 1, 1), _SHORT)[1]):
            return Mistake(("scores-not-compared",), (f"{seen}, be it the better or the worse.",))
    return None


def _spreads_wrongly(subject: Subject) -> Mistake | None:
    """From the game calls of an engine that shows no tree, on moves whose results never vary."""
    declared = subject.declared
    if declared.own_games or declared.selection == "other" or subject.habits.shows_tree:
        return None
    for payoff in (1, 0, -1):
        _, scored = scored_by_arm(subject, (payoff,) * 3, _LONG)
        # One more result may be the root's own.
        if sum(scored) >= _LONG - 1 and sum(sorted(scored)[:2]) <= 1:
            seen = f"Of three equal moves, only one was tried in {_LONG} iterations."
            return Mistake(("one-child-only",), (seen,))
    for payoffs in (1, -1), (-1, 1):
        answer, scored = scored_by_arm(subject, payoffs, _LONG)
        seen = f"Of a sure win and a sure loss, the win got {scored[payoffs.index(1)]} playouts"
        seen += f" of {sum(scored)}"
        if sum(scored) < _LONG - 1:
            break
        if min(scored) > sum(scored) / 4:
            return Mistake(("values-barely-count",), (f"{seen}.",))
        won = answer.position.actions[payoffs.index(1)]
        if scored[payoffs.index(1)] == max(scored) and answer.action != won:
            return Mistake(("final-move-contradicts-search",), (f"{seen}, and was not played.",))
    return None


def _early_luck_decides(subject: Subject) -> Mistake | None:
    """Whether the seed decides between right and wrong, and a longer search changes nothing."""

    def moves(position: Position, budget: int) -> list[int | None]:
        return [subject.observer.run(Search(position, budget, seed)).action for seed in _SEEDS]

    for position in subject.probes.play("play.explore"):
        best, early = facts_of(position.game).best(position.state), moves(position, _EARLY)
        if 1 < sum(move not in best for move in early) < len(early):
            seen = f"Seeds that go wrong at {_EARLY} iterations keep that very move at {_LATE:,}."
            return (
                Mistake(("no-exploration",), (seen,)) if moves(position, _LATE) == early else None
            )
    return None


def plays_on_the_root(subject: Subject) -> Mistake | None:
    """An engine may play its move on the state. One that ends the game there made no copy."""
    search = subject.probes.noisy(1)[0] if subject.declared.own_games else None
    if not (search and isinstance(game := search.position.game, Subgame)):
        return None
    book = rulebook_of(game)
    book.handed = None
    with suppress(RuleBroken):
        subject.observer.run(search)
    with subject.harness.asking_the_game():
        ended = book.handed is not None and not list(book.game.actions(book.handed))
    seen = "After a search, the state that it was given is a finished game."
    return Mistake(("plays-on-the-root-state",), (seen,)) if ended else None
