"""hidden.*: a search may use only what its player knows."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.probes import SEATS
from mctscheck.checks.registry import on_all, on_each
from mctscheck.checks.statistics import differ
from mctscheck.checks.trials import Misses, misses, probes_of
from mctscheck.checks.violation import Violation
from mctscheck_oracle import solve_hidden
from mctscheck_spec.build import Sketch, Turn, from_sketch

_SEEDS = 30


def _blind(children: Sequence[Sketch], knowledge: str) -> Turn:
    return Turn(children, extra={"observations": (knowledge, knowledge)})


def _dealt(odds: Sequence[float], world: Callable[[int], Sketch], seat: int) -> list[Position]:
    """The position after each card that chance may deal face down."""
    table = from_sketch(_blind_deal([world(card) for card in range(len(odds))], odds), seat)
    return [Position(table).after(card) for card in range(len(odds))]


def _blind_deal(worlds: Sequence[Sketch], odds: Sequence[float]) -> Turn:
    return Turn(worlds, odds=odds, extra={"observations": ("deal", "deal")})


def _guess(card: int, cards: int, knowledge: str) -> Turn:
    return _blind([1 if guess == card else -1 for guess in range(cards)], knowledge)


def _guessing(seat: int) -> list[Position]:
    return _dealt((0.5, 0.5), lambda card: _guess(card, 2, "dealt"), seat)


def guessing_searches(count: int) -> list[Search]:
    return [Search(_guessing(1)[0], 30, seed) for seed in range(count)]


@on_all(
    "hidden.no-peek",
    lambda bench: probes_of(bench, "peek", [p for seat in SEATS for p in _guessing(seat)]),
    shrinks=False,
)
def no_peek(bench: Bench, searches: Sequence[Search]) -> int:
    for one, other in zip(searches[::2], searches[1::2], strict=False):
        first, second = (_moves_over_seeds(bench, search) for search in (one, other))
        for action in one.position.actions:
            if differ(second[action], first[action], _SEEDS):
                raise Violation(
                    f"in two states that look alike, it chose {action} in {first[action]} and in "
                    f"{second[action]} of {_SEEDS} seeds",
                    "The search starts from the true state. Draw a state from worlds(state) in "
                    "every iteration.",
                    position=one.position,
                    move=action,
                )
    return len(searches)


def _moves_over_seeds(bench: Bench, search: Search) -> Counter[int | None]:
    seeds = range(search.seed // 2, search.seed // 2 + _SEEDS)
    return Counter(bench.search(Search(search.position, 100, seed)).action for seed in seeds)


def _late_guesses(bench: Bench) -> Iterator[Search]:
    """A guess that always wins for one who knows the card, and mostly loses; or a draw."""
    for seat in SEATS:
        for cards, order in ((3, 1), (3, -1), (4, 1)):

            def world(card: int, cards: int = cards, order: int = order) -> Sketch:
                waiting = _blind([_guess(card, cards, "dealt, waited, passed")], "dealt, waited")
                choices: list[Sketch] = [waiting, 0]
                return _blind(choices[::order], "dealt")

            yield from probes_of(bench, "fusion", _dealt([1 / cards] * cards, world, seat)[-1:])


@on_each("hidden.no-fusion", _late_guesses, shrinks=False)
def no_fusion(bench: Bench, probe: Search) -> int:
    if missed := _misses(bench, probe):
        raise missed.violation(
            "Each world is searched as if its cards were open, or only one world is drawn. Keep "
            "one set of statistics for all states with the same observation.",
            "The chosen move wins only if a later choice can depend on the unseen card.",
        )
    return 1


def _uneven_deals(bench: Bench) -> Iterator[Search]:
    """A bet on one card or on the rest. Neither counting cards nor the likeliest one decides."""
    for seat in SEATS:
        for odds in ((0.8, 0.1, 0.1), (0.16, 0.16, 0.36, 0.16, 0.16)):

            def world(card: int, likeliest: int = odds.index(max(odds))) -> Sketch:
                return _guess(card != likeliest, 2, "dealt")

            yield from probes_of(bench, "weights", _dealt(odds, world, seat)[-1:])


@on_each("hidden.weights", _uneven_deals, shrinks=False)
def weights(bench: Bench, probe: Search) -> int:
    if missed := _misses(bench, probe):
        raise missed.violation(
            "The worlds are taken as equally likely, or only one is searched. Draw one in every "
            "iteration, by the probabilities that worlds(state) gives.",
            "The optimal move is the better bet over all the states that look like this one.",
        )
    return 1


def _misses(bench: Bench, probe: Search) -> Misses | None:
    best = solve_hidden(probe.position.game, probe.position.state).best
    return misses(bench, probe, best, screen=2)
