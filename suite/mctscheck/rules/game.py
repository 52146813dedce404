"""game.*: the user's own game."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, wraps

from mctscheck.adapters.tracebacks import quote
from mctscheck.cases import Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import RuleBroken, Symptom, broken
from mctscheck.observe.game_walk import Visit, walk, walk_twice
from mctscheck.observe.payoffs import one_sidedness
from mctscheck.observe.reading import describe
from mctscheck.observe.timed_game import TimedGame, in_words
from mctscheck.rules.registry import on_all
from mctscheck.subgames import name_of
from mctscheck_spec.game import CHANCE
from mctscheck_spec.validity import row_fault

_STATES = 3_000
_OWN_STATES = 900
_Judge = Callable[[list[Visit]], int]


def _no_search(_: Subject) -> list[Search]:
    return []


@lru_cache(maxsize=1)
def _walks(subject: Subject, _: Sequence[Search]) -> list[list[Visit]]:
    """One for the engine's own game and one for --game, as their states may look alike."""
    harness, scaled, rng = subject.harness, subject.options.scaled, subject.probes.rng("own game")
    walks = []
    if subject.declared.game:
        [book] = harness.engine.books
        walks.append(walk_twice(TimedGame(harness, book.game), rng, scaled(_OWN_STATES)))
    if subject.options.game:
        walks.append(walk(TimedGame(harness), rng, scaled(_STATES)))
    return walks


def _on_each_walk(rule: str) -> Callable[[_Judge], _Judge]:
    def register(judge: _Judge) -> _Judge:
        @wraps(judge)
        def judge_all(walks: list[list[Visit]]) -> int:
            return sum(map(judge, walks))

        on_all(rule, _no_search, _walks, shrinks=False)(judge_all)
        return judge

    return register


@_on_each_walk("game.pure")
def pure(visits: list[Visit]) -> int:
    _require_whole_walk(visits[-1])
    return len(visits)


def _no_contest(subject: Subject, searches: Sequence[Search]) -> str | None:
    """Random play may always favour one player, but then some move can still throw the win away."""
    if not subject.declared.game:
        return None
    visits = _walks(subject, searches)[0]
    signs = {visit.row.payoff > 0 for visit in visits if visit.row.payoff}
    if len(signs) != 1 or visits[-1].row.payoff in (None, 0):
        return None
    seen = one_sidedness(subject.harness, subject.probes.rng("payoffs"))
    return seen if seen and not subject.probes.play("play.win") else None


@on_all("game.finite", _no_search, _walks, _no_contest, shrinks=False)
def finite(walks: list[list[Visit]], no_contest: str | None = None) -> int:
    judged = sum(map(_require_valid_states, walks))
    if no_contest:
        raise broken(f"{no_contest}, and no move was found to matter", Symptom.ONE_SIDED_PAYOFF)
    return judged


def _require_valid_states(visits: list[Visit]) -> int:
    for visit in visits:
        fault = row_fault(visit.row)
        if visit.row.player not in (1, -1, CHANCE):
            fault = f"has the player {visit.row.player!r}, not +1, -1 or 0"
        if fault:
            raise _at(visit, f"the state {quote(repr(visit.state))} {fault}", Symptom.INVALID_STATE)
    _require_whole_walk(visits[-1])
    return len(visits)


@_on_each_walk("game.markov")
def markov(visits: list[Visit]) -> int:
    _require_whole_walk(visits[-1])
    known: dict[Hashable, Visit] = {}
    for visit in visits:
        first = known.setdefault(visit.state, visit)
        for (name, earlier), later in zip(
            _traits(first).items(), _traits(visit).values(), strict=True
        ):
            if earlier != later and first.line == visit.line:
                summary = (
                    f"the same moves gave two states that differ in their {name}: "
                    f"{quote(repr(earlier))} and {quote(repr(later))}"
                )
                raise _at(visit, summary, rule="game.markov")
            if earlier != later:
                summary = (
                    f"equal states differ in their {name}: {quote(repr(earlier))} and "
                    f"{quote(repr(later))}"
                )
                details = (
                    f"They are reached by {in_words(first.line)}, and by {in_words(visit.line)}.",
                )
                raise broken(summary, details=details)
    return len(visits)


def _traits(visit: Visit) -> dict[str, object]:
    row = visit.row
    return {
        "player": row.player,
        "actions": tuple(map(name_of, row.actions)),
        "payoff": repr(row.payoff),
        "probabilities": row.chance,
        "successors": visit.successors,
    }


def _require_whole_walk(last: Visit) -> None:
    """What cuts the walk short breaks its own rule, and keeps the others from being judged."""
    if not last.hashable:
        summary = f"the state {describe(last.state)} is not hashable"
        raise _at(last, summary, Symptom.UNHASHABLE_STATE, "game.pure")
    if last.changed_by is not None:
        summary = f"applying {last.changed_by} changed the state that it was given"
        raise _at(last, summary, rule="game.pure")
    if last.repeated:
        raise _at(last, f"the state {quote(repr(last.state))} comes back, so a game need never end")
    if last.endless:
        raise _at(last, f"a game has not ended after {last.ply:,} moves")


def _at(
    visit: Visit, summary: str, symptom: Symptom = Symptom.PLAIN, rule: str = "game.finite"
) -> RuleBroken:
    return broken(
        summary, symptom, details=(f"It is reached by {in_words(visit.line)}.",), rule=rule
    )
