"""Making a failing case small. Attempts are counted, not timed, so the result repeats."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from mctscheck.cases import Case, Position, Search, Step
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Failure, RuleBroken, Symptom, Unjudged
from mctscheck.probes.facts import facts_of
from mctscheck.running.judging import judge, shrinks
from mctscheck_spec.game import CHANCE
from mctscheck_spec.table import Row, Table

_ATTEMPTS = 250
_ITERATIONS = 25_000
_LARGEST_PRUNED = 1000


def shrink(subject: Subject, case: Case) -> Failure | None:
    """The failure of the smallest case found; None if no smaller one fails."""
    if not shrinks(case):
        return None
    smallest = None
    tried = {case}
    allowance = subject.harness.pace.iterations + _ITERATIONS * (8 if case.steps else 1)
    progress = True
    while progress:
        progress = False
        for simplify in (_fewer_parts, _lower_numbers, _smaller_games):
            candidates = simplify(case)
            while candidate := next(candidates, None):
                if candidate in tried:
                    continue
                if len(tried) > _ATTEMPTS or subject.harness.pace.iterations > allowance:
                    return smallest
                tried.add(candidate)
                if failure := _failure(subject, candidate):
                    assert failure.case
                    smallest, case, progress = failure, failure.case, True
                    candidates = simplify(case)
    return smallest


def _failure(subject: Subject, case: Case) -> Failure | None:
    try:
        judge(subject, case)
    except Unjudged:
        return None
    except RuleBroken as error:
        # Dropping a step can show that another operation was to blame.
        if error.failure.rule == case.rule or error.failure.symptom is Symptom.AFTER_AN_OPERATION:
            return error.failure
    return None


def _fewer_parts(case: Case) -> Iterator[Case]:
    yield from (replace(case, searches=part) for part in _parts(case.searches))
    yield from (replace(case, steps=part) for part in _parts(case.steps))


def _parts[Item](items: Sequence[Item]) -> Iterator[tuple[Item, ...]]:
    """The items with a run left out, long runs first, and from the end."""
    size = len(items) // 2
    while size:
        for start in reversed(range(0, len(items), size)):
            yield (*items[:start], *items[start + size :])
        size //= 2


def _lower_numbers(case: Case) -> Iterator[Case]:
    for index, step in enumerate(case.steps):
        for field in ("iterations", "call", "pick"):
            for number in _below(getattr(step, field), 0):
                lower: Step = replace(step, **{field: number})
                yield replace(case, steps=_with(case.steps, index, lower))
    for index, search in enumerate(case.searches):
        for number in _below(search.iterations, len(search.position.actions) + 1):
            yield replace(
                case, searches=_with(case.searches, index, replace(search, iterations=number))
            )


def _below(number: int, least: int) -> Iterator[int]:
    """A few of the least numbers, then ever nearer to `number`."""
    yield from range(least, min(number, least + 3))
    gap = (number - least) // 2
    while gap > 0:
        yield number - gap
        gap //= 2


def _smaller_games(case: Case) -> Iterator[Case]:
    for index, search in enumerate(case.searches):
        for position in _smaller_positions(search.position):
            if case.steps or search.iterations > len(position.actions):
                smaller = Search(position, search.iterations, search.seed)
                yield replace(case, searches=_with(case.searches, index, smaller))


def _smaller_positions(position: Position) -> Iterator[Position]:
    if not position.is_own and position.table.hidden:
        return
    for child in map(position.after, position.actions):
        if len(child.actions) > 1 and child.mover != CHANCE:
            yield child if position.is_own else _rebuilt(child, {})
    if position.is_own or len(position.table.states) > _LARGEST_PRUNED:
        return
    position = _rebuilt(position, {})
    rows, facts = position.table.states, facts_of(position.game)

    def ending(state: int) -> Row:
        # A sum of rewards may lie beyond what a payoff can be.
        least, greatest = (0.0, 0.0) if position.table.rewarded else facts.below(state)[:2]
        row = rows[state]
        return Row(
            row.player or 1,
            payoff=max(least, greatest, key=partial(facts.values.for_player, row.player or -1)),
        )

    layer = {0}
    while layer := {below for state in layer for below in rows[state].successors}:
        if inner := [state for state in layer if rows[state].actions]:
            yield _rebuilt(position, {state: ending(state) for state in inner})
    for state, row in enumerate(rows):
        if state and row.actions:
            yield _rebuilt(position, {state: ending(state)})
        if row.player != CHANCE and len(row.actions) > 1 + (state == 0):
            for kept in _parts(range(len(row.actions))):
                narrower = replace(
                    row,
                    actions=tuple(row.actions[place] for place in kept),
                    successors=tuple(row.successors[place] for place in kept),
                    rewards=tuple(row.rewards[place] for place in kept if row.rewards),
                )
                yield _rebuilt(position, {state: narrower})


def _rebuilt(position: Position, changes: dict[int, Row]) -> Position:
    """With some rows changed, and without those that can no longer be reached."""
    states, numbers, rows = [position.row], {position.row: 0}, []
    for state in states:
        row = changes.get(state, position.table.states[state])
        for below in row.successors:
            if below not in numbers:
                numbers[below] = len(states)
                states.append(below)
        rows.append(replace(row, successors=tuple(numbers[below] for below in row.successors)))
    return replace(position, game=Table(tuple(rows), discount=position.table.discount), state=0)


def _with[Item](items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
