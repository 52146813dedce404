"""replay.*: what a result may depend on."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Digest
from mctscheck.observe.failures import Failure, RuleBroken, Symptom, broken
from mctscheck.observe.generators import global_generators
from mctscheck.probes import dealt
from mctscheck.probes.facts import facts_of
from mctscheck.probes.source import SEEDS
from mctscheck.rules.registry import on_all, on_groups

_EASY_SEARCHES = 12
_EASY_BUDGET = 12
_HEAVY_BUDGET = 100
_FAINT_BUDGET = 300
_INVERTED_BUDGET = 600
_REPEATS = 2


def _sensitive(subject: Subject) -> list[Search]:
    """Searches in which any unseeded draw, even to break a tie, shows in the answers."""
    found = subject.options.thinned(subject.probes.noisy(6) + subject.probes.tied())
    if "hidden" in subject.declared.supports:
        found += [Search(dealt.guessing(1)[0], 30, seed) for seed in range(12)]
    return subject.harness.limit.fitting(found)


def _easy_then_sensitive(subject: Subject) -> list[Search]:
    # Some games have none. A position where no move is known to be wrong has no misses.
    easy = (subject.probes.easy() or [subject.probes.survey[0].position])[0]
    budget = max(_EASY_BUDGET, len(easy.actions) + 1)
    searches = [Search(easy, budget, n) for n in range(_EASY_SEARCHES)]
    return subject.harness.limit.fitting(searches) + _sensitive(subject)


def _in_this_process(subject: Subject, searches: Sequence[Search]) -> list[Digest]:
    return [subject.observer.run(search).digest for search in searches]


@lru_cache(maxsize=1)
def _in_new_process(subject: Subject, searches: Sequence[Search]) -> list[Digest]:
    return subject.harness.host.afresh(searches, hash_seed=1)


class Repetitions(NamedTuple):
    rounds: list[list[Digest]]
    """Two in this process and, if those agree, one in a new process."""
    missing_seeds: list[str]
    """The calls that would seed the global generators which ran on from round to round."""


def _repetitions(subject: Subject, searches: Sequence[Search]) -> Repetitions:
    first, between = _in_this_process(subject, searches), global_generators()
    second, after = _in_this_process(subject, searches), global_generators()
    afresh = [_in_new_process(subject, searches)] if first == second else []
    missing = [call for call, state in between.items() if after[call] != state]
    return Repetitions([first, second, *afresh], missing)


@on_all("replay.seed", _easy_then_sensitive, _repetitions, shrinks=False)
def seed(repetitions: Repetitions) -> int:
    rounds, missing_seeds = repetitions
    if rounds[1] != rounds[0]:
        summary = "the same search, with the same seed, gave two different results"
        if missing_seeds:
            summary += f", for lack of {' and '.join(missing_seeds)}"
        raise broken(summary, Symptom.GLOBAL_GENERATOR if missing_seeds else Symptom.PLAIN)
    if rounds[-1] != rounds[0]:
        summary = "the same search, with the same seed, gave another result in a new process"
        raise broken(summary, Symptom.DIFFERS_IN_NEW_PROCESS)
    return len(rounds[0])


class History(NamedTuple):
    """The same searches in two new processes: at once, and after unrelated work."""

    first: Search
    clean: list[Digest]
    later: list[Digest]
    misses_to_fail: float
    luck_is_ruled_out: bool
    """Whether a difference cannot come from a generator that ignores the seed and runs on."""


def _first_in_a_process(subject: Subject) -> Iterator[list[Search]]:
    try:
        searches = _easy_then_sensitive(subject)
    except RuleBroken as error:
        # Choosing those searches takes others, and a leak can already spoil these.
        searches = [
            *subject.probes.survey,
            *(error.failure.case.searches if error.failure.case else ()),
        ]
    fitting = subject.harness.limit.fitting
    yield fitting(searches)
    # Bounds that outlive a search show only on payoffs smaller than any seen before.
    if "graded" in subject.declared.supports and (faint := subject.probes.faint()):
        yield fitting(Search(position, _FAINT_BUDGET, 0) for position in faint)


def _history_or_trouble(subject: Subject, searches: Sequence[Search]) -> History | Failure:
    """Trouble that a search meets only after others is a leak, whatever rule it breaks."""
    try:
        return _history(subject, searches)
    except RuleBroken as error:
        troubled = error.failure.case.searches if error.failure.case else ()
        earlier = [*_unrelated(subject, searches), *searches]
        # Repeating both runs rules out an engine that ignores its seed and goes wrong by chance.
        alone = (_trouble(subject, troubled) for _ in range(_REPEATS))
        later = (_trouble(subject, [*earlier, *troubled]) for _ in range(_REPEATS))
        if not troubled or any(alone) or not (first := next(later)) or first.case is None:
            raise
        if any(not other or other.case != first.case for other in later):
            raise
        if _trouble(subject, first.case.searches):
            raise
        return first


def _trouble(subject: Subject, searches: Sequence[Search]) -> Failure | None:
    try:
        subject.harness.host.afresh(list(map(subject.observer.as_played, searches)), hash_seed=1)
    except RuleBroken as error:
        return error.failure
    return None


def _history(subject: Subject, searches: Sequence[Search]) -> History:
    afresh, risk = subject.harness.host.afresh, subject.harness.risk
    earlier = list(map(subject.observer.as_played, _unrelated(subject, searches)))

    def afterwards() -> list[Digest]:
        return afresh([*earlier, *searches], hash_seed=1)[len(earlier) :]

    clean, later = _in_new_process(subject, searches), afterwards()
    reseeded = [replace(search, seed=(search.seed + 1000) % SEEDS) for search in searches]
    luck_is_ruled_out = (
        later != clean
        and afresh(searches, hash_seed=1) == clean
        and afterwards() == later
        and (afresh(reseeded, hash_seed=1) != clean or _repeats_in_the_end(subject))
    )
    risk.add_probe()
    by_luck = subject.declared.samples or subject.declared.sampled
    enough = _EASY_SEARCHES + 1 if by_luck else risk.misses_to_fail
    return History(searches[0], clean, later, enough, luck_is_ruled_out)


@on_groups("replay.isolated", _first_in_a_process, _history_or_trouble, shrinks=False)
def isolated(history: History | Failure) -> int:
    if isinstance(history, Failure):
        summary = "a search that is sound in a new process goes wrong after other searches"
        raise broken(summary, details=(f"There, {history.summary}.", *history.details))
    easy, clean, later = history[:3]
    if clean[0].visits <= easy.iterations and later[0].visits > easy.iterations + _HEAVY_BUDGET / 2:
        summary = (
            f"a search of {easy.iterations} iterations shows {later[0].visits:g} visits after "
            f"other searches, and {clean[0].visits:g} in a new process"
        )
        raise broken(summary, position=easy.position)
    if _misses(easy, clean) == 0 and _misses(easy, later) >= history.misses_to_fail:
        summary = "an easy move is found in a new process, and missed after other searches"
        raise broken(summary, position=easy.position, move=later[0].action, statistical=True)
    if history.luck_is_ruled_out:
        raise broken("a search that repeats exactly in a new process changes after other searches")
    return len(clean)


def _repeats_in_the_end(subject: Subject) -> bool:
    """What leaks may settle after a first round. A generator that runs on never does."""
    searches = _sensitive(subject)
    _, second, third = (_in_this_process(subject, searches) for _ in range(3))
    return second == third


def _misses(easy: Search, digests: list[Digest]) -> int:
    best = facts_of(easy.position.game).best(easy.position.state)
    return sum(digest.action not in best for digest in digests[:_EASY_SEARCHES])


def _unrelated(subject: Subject, searches: Sequence[Search]) -> list[Search]:
    """The other seat first; then the very same games; then their states with opposite payoffs."""
    positions = list(dict.fromkeys(search.position for search in searches))[:2]
    other_seat = [p for p in subject.probes.easy() if p.mover != positions[0].mover][:1]
    inverted = [each for position in positions for each in subject.probes.inverted(position)]
    return subject.harness.limit.fitting(
        Search(position, budget, 5)
        for group, budget in (
            ([*other_seat, *positions], _HEAVY_BUDGET),
            (inverted, subject.options.scaled(_INVERTED_BUDGET)),
        )
        for position in group
    )
