"""game.*: the user's own game, walked line by line."""

import copy
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from mctscheck.adapters.tracebacks import headline, quote, where_raised
from mctscheck.cases import Case
from mctscheck.checks.bench import Bench
from mctscheck.checks.registry import on_cases
from mctscheck.checks.shown import describe
from mctscheck.checks.violation import Violation
from mctscheck_spec.game import CHANCE, Game
from mctscheck_spec.table import Row
from mctscheck_spec.validity import row_fault

_STATES = 3_000
_WIDEST = 16
_LONGEST_LINE = 100_000
Line = list[int]


class Visit(NamedTuple):
    state: Any
    line: Line
    """The actions that led here. It changes as the walk goes on."""
    actions: list[int]


@contextmanager
def calling_game(bench: Bench, rule: str, line: Line) -> Iterator[None]:
    """Around the game's code. Trouble there breaks `rule`, at the end of `line`."""
    bench.host.calling(Case(rule, ()), bench.options.timeout)
    try:
        yield
    except Violation as violation:
        violation.evidence = (*violation.evidence, f"It is reached by {_told(line)}.")
        raise
    except Exception as error:
        evidence = (*where_raised(error), f"It happens after {_told(line)}.")
        raise Violation(f"the game raised {headline(error)}", None, evidence, rule=rule) from None
    finally:
        bench.host.returned()


def _walk(bench: Bench, inspect: Callable[[Game[Any], Visit], None]) -> int:
    """Inspect the states along random lines. Returns how many."""
    game, rng, visited = bench.own_game, bench.rng("own game"), 0
    while visited < bench.options.scaled(_STATES):
        line: Line = []
        with calling_game(bench, "game.finite", line):
            state, passed = game.initial(), set[Hashable]()
            while True:
                _require_progress(state, passed)
                actions = list(game.actions(state))
                inspect(game, Visit(state, line, actions))
                if not actions:
                    break
                action = rng.choice(actions)
                state = _pure_apply(game, state, action)
                line.append(action)
        visited += len(line) + 1
    return visited


def _require_progress(state: Any, passed: set[Hashable]) -> None:
    try:
        repeated = state in passed
        passed.add(state)
    except TypeError:
        cause = "Make states immutable: tuples, frozensets, or frozen dataclasses."
        summary = f"the state {describe(state)} is not hashable"
        raise Violation(summary, cause, rule="game.pure") from None
    if repeated or len(passed) > _LONGEST_LINE:
        raise Violation(
            f"the state {quote(repr(state))} comes back, so a line need never end"
            if repeated
            else f"a line has not ended after {_LONGEST_LINE:,} moves",
            "Put a move counter in the state, and end the game at some limit.",
            rule="game.finite",
        )


def _pure_apply(game: Game[Any], state: Any, action: int) -> Any:
    def traits() -> object:
        # A copy, since the state's own equality may be by identity, or leave something out.
        fields = copy.deepcopy(getattr(state, "__dict__", None))
        comparable = fields if fields == copy.deepcopy(fields) else None
        return hash(state), repr(state), game.player(state), list(game.actions(state)), comparable

    before = traits()
    after = game.apply(state, action)
    if traits() != before:
        cause = "apply() moves on the state that it was given. Copy it first, nested parts too."
        raise Violation(
            f"applying {action} changed the state that it was given", cause, rule="game.pure"
        )
    return after


def _told(line: Line) -> str:
    return f"the actions {quote(str(line))}" if line else "no action: it is the start"


def _once(rule: str) -> Callable[[Bench], list[Case]]:
    return lambda _: [Case(rule, ())]


def _row(game: Any, visit: Visit) -> Row:
    state, actions = visit.state, tuple(visit.actions)
    player = game.player(state)
    if not actions:
        return Row(player, payoff=float(game.payoff(state)))
    odds = tuple(float(game.chance(state, a)) for a in actions) if player == CHANCE else ()
    return Row(player, actions, chance=odds)


@on_cases("game.pure", _once("game.pure"), shrinks=False)
def pure(bench: Bench, case: Case) -> int:
    def try_every_action(game: Game[Any], visit: Visit) -> None:
        for action in visit.actions[:_WIDEST]:
            _pure_apply(game, visit.state, action)

    return _walk(bench, try_every_action)


@on_cases("game.finite", _once("game.finite"), shrinks=False)
def finite(bench: Bench, case: Case) -> int:
    def require_sound_row(game: Game[Any], visit: Visit) -> None:
        row = _row(game, visit)
        fault = row_fault(row)
        if row.player not in (1, -1, CHANCE):
            fault = f"has the player {row.player!r}, not +1, -1 or 0"
        if fault:
            cause = "See the Game protocol in docs/own-game.md."
            raise Violation(f"the state {quote(repr(visit.state))} {fault}", cause)

    return _walk(bench, require_sound_row)


@on_cases("game.markov", _once("game.markov"), shrinks=False)
def markov(bench: Bench, case: Case) -> int:
    known: dict[Hashable, tuple[dict[str, object], Line]] = {}

    def require_as_before(game: Game[Any], visit: Visit) -> None:
        row = _row(game, visit)
        successors = [_pure_apply(game, visit.state, a) for a in visit.actions[:_WIDEST]]
        traits: dict[str, object] = {"player": row.player, "actions": row.actions}
        traits |= {"payoff": repr(row.payoff), "probabilities": row.chance}
        # States that are equal only to themselves never meet, so their successors may differ.
        if copy.copy(visit.state) == visit.state:
            traits["successors"] = successors
        first, line = known.setdefault(visit.state, (traits, visit.line[: _WIDEST * 8]))
        if differing := [name for name in traits if traits[name] != first[name]]:
            name = differing[0]
            raise Violation(
                f"equal states differ in their {name}: {quote(repr(first[name]))} and "
                f"{quote(repr(traits[name]))}",
                "The state, or its equality, leaves out something that the rules depend on; or "
                "the game draws at random where it should have a chance node.",
                (f"The first is reached by {_told(line)}.",),
            )

    return _walk(bench, require_as_before)
