"""move.*: which action comes back."""

from collections.abc import Iterator, Sequence

from mctscheck.cases import Search
from mctscheck.infer.conventions import Convention, means
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Symptom, broken
from mctscheck.observe.reading import require_legal
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each

# Means this close are a tie.
_ROUNDING = 2e-3
_FEW = 12


@on_each("move.legal", probes.trees, observe.answer)
def legal(answer: Answer) -> int:
    require_legal(answer.position, answer.action)
    return 1


def _finished_games(subject: Subject) -> Iterator[Search]:
    for search in subject.probes.survey[:4]:
        position = search.position
        while position.actions:
            position = position.after(position.actions[search.seed % len(position.actions)])
        yield Search(position, 4, search.seed)


def _answer_at_the_end(subject: Subject, search: Search) -> Answer:
    return subject.observer.run(search, edge="move.terminal")


@on_each("move.terminal", _finished_games, _answer_at_the_end, shrinks=False)
def terminal(answer: Answer) -> int:
    if answer.action is not None:
        raise broken(f"a finished game gave the move {answer.action}", position=answer.position)
    _ = answer.root  # Reading a tree refuses a child of a finished game.
    return 1


def _tiny_budgets(subject: Subject) -> Iterator[Search]:
    """A budget of 0 comes last: another legal move there is harmless, and must hide no crash."""
    searches = subject.probes.survey[:2] + subject.probes.noisy(2)
    for search in searches:
        width = len(search.position.actions)
        for iterations in (n for n in range(1, width + 1) if n < _FEW or n >= width - 1):
            yield Search(search.position, iterations, search.seed)
    yield from (Search(search.position, 0, search.seed) for search in searches)


def _hasty_answer(subject: Subject, search: Search) -> Answer:
    return subject.observer.run(search, edge="move.fallback")


@on_each("move.fallback", _tiny_budgets, _hasty_answer, observe.budget, shrinks=False)
def fallback(answer: Answer, budget: int) -> int:
    actions = answer.position.actions
    if answer.action not in (actions if budget else actions[:1]):
        wanted = f"one of {actions}" if budget else f"the lowest action, {actions[0]}"
        summary = f"a budget of {budget} gave {answer.action}, not {wanted}"
        symptom = Symptom.ANOTHER_FALLBACK if answer.action in actions else Symptom.PLAIN
        raise broken(summary, symptom, position=answer.position)
    return 1


def _varied(subject: Subject) -> list[Search]:
    return subject.probes.sweeps + subject.probes.trees


@on_each("move.final", _varied, observe.root, observe.move, observe.conventions)
def final(root: ObservedNode, action: int | None, conventions: Sequence[Convention]) -> int:
    """The move must be optimal, or lead the moves that do not lose, by visits or by mean."""
    chosen = root.child(action)
    if not root.facts.looks_ahead:
        # With no oracle, a solver may know better about any move that it could have settled.
        if root.provable or (chosen and chosen.provable):
            return 0
    elif action in root.facts.best(root.state):
        return 1
    rivals = [child for child in root.visited if not _may_lose(root, child)]
    visits = chosen.n if chosen else 0
    if all(visits >= rival.n for rival in rivals):
        return 1
    candidates: list[Convention | None] = [*conventions] or [None]
    for convention in candidates:
        known = means(root, convention)
        compared = [rival.action for rival in rivals] + [action] * (visits > 0)
        if not known.keys() >= set(compared):
            return 0
        if convention and root.tree.first_count:
            known = _with_a_visit_too_many(root, known, convention)
        if not visits and action is not None:
            # An untried move may count as a draw, and so lead those that look no better.
            known[action] = 0.0
        if action in known and all(known[action] >= known[r.action] - _ROUNDING for r in rivals):
            return 1
    leader = max(rivals, key=lambda rival: rival.n)
    raise broken(
        f"the move is {action}, with {visits:g} visits, but {leader.action} has {leader.n:g}, and "
        "the move does not lead by mean either",
        node=chosen or root,
    )


def _with_a_visit_too_many(
    root: ObservedNode, known: dict[int, float], convention: Convention
) -> dict[int, float]:
    """The means as an engine sees them whose N starts at 1. That visit added 0 to its W."""
    zero = 0 if convention.scale == "-1..1" else -convention.owner(root.visited[0]) * root.mover
    children = (child for child in root.visited if child.action in known)
    return {c.action: (known[c.action] * c.n + zero) / (c.n + 1) for c in children}


def _may_lose(root: ObservedNode, child: ObservedNode) -> bool:
    """A solver may know this, and rightly pass over such a move however often it was visited."""
    if not root.facts.looks_ahead:
        return child.provable
    value = root.facts.known_value(child.state)
    return value is not None and root.facts.values.for_player(root.mover, value) < 0


@on_each("move.most-visited", _varied, observe.root, observe.move)
def most_visited(root: ObservedNode, action: int | None) -> int:
    if not root.visited:
        return 0
    leader = max(root.visited, key=lambda child: child.n)
    if action != leader.action:
        chosen = root.child(action)
        raise broken(
            f"the move is {action}, with {chosen.n if chosen else 0:g} visits; "
            f"{leader.action} has {leader.n:g}",
            node=chosen or root,
        )
    return 1
