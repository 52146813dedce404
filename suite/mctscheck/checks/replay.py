"""replay.*: what a result may depend on."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from mctscheck.cases import Case, Position, Search
from mctscheck.checks.bench import Bench, Digest
from mctscheck.checks.facts import facts_of
from mctscheck.checks.hidden import guessing_searches
from mctscheck.checks.probes import SEEDS, TableProbes
from mctscheck.checks.registry import on_all, on_cases
from mctscheck.checks.statistics import MISSES_TO_FAIL
from mctscheck.checks.violation import Violation
from mctscheck_spec.build import from_sketch
from mctscheck_spec.table import Table

_EASY_SEARCHES = 12
_EASY_BUDGET = 30
_HEAVY_BUDGET = 300
_LEAK = (
    "Something outlives a search: a global or class-level table, a mutable default argument, or "
    "a setting that is changed or cached. Create it inside the search."
)


def _sensitive(bench: Bench) -> list[Search]:
    """Searches in which any unseeded draw, even to break a tie, shows in the answers."""
    found = bench.probes.noisy(12)
    if isinstance(bench.probes, TableProbes):
        level = Position(from_sketch([[0, 0] for _ in range(6)]))
        found += [Search(level, 12, seed) for seed in range(16)]
    if "hidden" in bench.declared.supports:
        found += guessing_searches(12)
    return found


def _easy_then_sensitive(bench: Bench) -> list[Search]:
    easy = bench.probes.play("play.win")[0]
    return [Search(easy, _EASY_BUDGET, n) for n in range(_EASY_SEARCHES)] + _sensitive(bench)


def _in_this_process(bench: Bench, searches: Sequence[Search]) -> list[Digest]:
    return [bench.search(search).digest for search in searches]


@lru_cache(maxsize=1)
def _in_new_process(bench: Bench, searches: Sequence[Search]) -> list[Digest]:
    return bench.host.afresh(searches, hash_seed=1)


@on_all("replay.seed", _easy_then_sensitive, shrinks=False)
def seed(bench: Bench, searches: Sequence[Search]) -> int:
    here = _in_this_process(bench, searches)
    if _in_this_process(bench, searches) != here:
        raise Violation(
            "the same search, with the same seed, gave two different results",
            "Some draw ignores the seed. Make one generator from it, and use that everywhere.",
        )
    if _in_new_process(bench, searches) != here:
        raise Violation(
            "the same search, with the same seed, gave another result in a new process",
            "The result depends on hash order, such as a set of strings, or on earlier searches.",
        )
    return len(searches)


def _first_in_a_process(bench: Bench) -> Iterator[Case]:
    yield Case("replay.isolated", tuple(_easy_then_sensitive(bench)))
    if "graded" in bench.declared.supports and not bench.declared.games:
        # Bounds that outlive a search show only on payoffs smaller than any seen before.
        faint = (Position(from_sketch([[first, 0.1], [0.1, 0.2]])) for first in (0.1, 0.2, 0.3))
        yield Case("replay.isolated", tuple(Search(each, _HEAVY_BUDGET, 0) for each in faint))


@on_cases("replay.isolated", _first_in_a_process, shrinks=False)
def isolated(bench: Bench, case: Case) -> int:
    """Compare the searches in a new process with the same ones after unrelated work."""
    searches = case.searches
    earlier = list(map(bench.suited, _unrelated(bench, searches)))

    def afterwards() -> list[Digest]:
        return bench.host.afresh([*earlier, *searches], hash_seed=1)[len(earlier) :]

    clean, later = _in_new_process(bench, searches), afterwards()
    if later == clean:
        return len(searches)
    easy = searches[0]
    if clean[0].visits <= easy.iterations and later[0].visits > easy.iterations + _HEAVY_BUDGET / 2:
        summary = (
            f"a search of {easy.iterations} iterations shows {later[0].visits:g} visits after "
            f"other searches, and {clean[0].visits:g} in a new process"
        )
        raise Violation(summary, _LEAK, position=easy.position)
    if _misses(bench, easy, clean) == 0 and _misses(bench, easy, later) >= MISSES_TO_FAIL:
        summary = "a win in one is taken in a new process, and missed after other searches"
        raise Violation(summary, _LEAK, position=easy.position, move=later[0].action)
    # A generator that ignores the seed and just runs on explains any other difference.
    reseeded = [replace(search, seed=(search.seed + 1000) % SEEDS) for search in searches]
    if bench.host.afresh(searches, hash_seed=1) != clean or afterwards() != later:
        return len(searches)
    if bench.host.afresh(reseeded, hash_seed=1) != clean or _repeats_in_the_end(bench):
        summary = "a search that repeats exactly in a new process changes after other searches"
        raise Violation(summary, _LEAK)
    return len(searches)


def _repeats_in_the_end(bench: Bench) -> bool:
    """What leaks may settle after a first round. A generator that runs on never does."""
    searches = _sensitive(bench)
    _, second, third = (_in_this_process(bench, searches) for _ in range(3))
    return second == third


def _misses(bench: Bench, easy: Search, digests: list[Digest]) -> int:
    if bench.declared.samples:
        return 0
    best = facts_of(easy.position.game).best(easy.position.state)
    return sum(digest.action not in best for digest in digests[:_EASY_SEARCHES])


def _unrelated(bench: Bench, searches: Sequence[Search]) -> list[Search]:
    """The other seat first; then the very same games; then their states with opposite payoffs."""
    positions = list(dict.fromkeys(search.position for search in searches))[:2]
    other_seat = next(p for p in bench.probes.play("play.win") if p.mover != positions[0].mover)
    opposite = [Position(_opposite(p.game), p.state) for p in positions if not p.origin]
    return [
        Search(position, budget, 5)
        for group, budget in (([other_seat, *positions], _HEAVY_BUDGET), (opposite, 1500))
        for position in group
    ]


def _opposite(table: Table) -> Table:
    return Table(tuple(replace(r, payoff=-r.payoff) if r.payoff else r for r in table.states))
