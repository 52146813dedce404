"""move.*: which action comes back."""

from collections.abc import Iterator

from mctscheck.cases import Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.conventions import Convention
from mctscheck.checks.facts import facts_of
from mctscheck.checks.means import means
from mctscheck.checks.registry import on_each
from mctscheck.checks.shown import Shown
from mctscheck.checks.violation import Violation

# Means this close are a tie.
_ROUNDING = 2e-3


def _varied(bench: Bench) -> list[Search]:
    return bench.probes.sweeps + bench.probes.trees


def _finished(bench: Bench) -> Iterator[Search]:
    for search in bench.probes.survey()[:4]:
        position = search.position
        while position.actions:
            position = position.after(position.actions[search.seed % len(position.actions)])
        yield Search(position, 4, search.seed)


def _tiny_budgets(bench: Bench) -> Iterator[Search]:
    for search in bench.probes.survey()[:2] + bench.probes.noisy(2):
        for iterations in range(len(search.position.actions) + 1):
            yield Search(search.position, iterations, search.seed)


@on_each("move.legal", lambda bench: bench.probes.trees)
def legal(bench: Bench, search: Search) -> int:
    bench.recall(search)  # The bench refuses an illegal move.
    return 1


@on_each("move.terminal", _finished, shrinks=False)
def terminal(bench: Bench, search: Search) -> int:
    answer = bench.search(search, edge="move.terminal")
    if answer.action is not None:
        raise Violation(
            f"a finished game gave the move {answer.action}",
            "Return None where actions() is empty.",
            position=search.position,
        )
    _ = answer.tree  # Reading it refuses a child of a finished game.
    return 1


@on_each("move.fallback", _tiny_budgets, shrinks=False)
def fallback(bench: Bench, search: Search) -> int:
    action, actions = bench.search(search, edge="move.fallback").action, search.position.actions
    if action not in (actions if search.iterations else actions[:1]):
        wanted = f"one of {actions}" if search.iterations else f"the lowest action, {actions[0]}"
        raise Violation(
            f"a budget of {search.iterations} gave {action}, not {wanted}",
            "Where no child has been visited, return the lowest legal action.",
            position=search.position,
        )
    return 1


@on_each("move.final", _varied)
def final(bench: Bench, search: Search) -> int:
    return require_leading(
        bench.tree(search), bench.recall(search).action, bench.habits.conventions
    )


def require_leading(tree: Shown, action: int | None, conventions: list[Convention]) -> int:
    """The move must be optimal, or lead the moves that do not lose, by visits or by mean."""
    facts, seat = facts_of(tree.origin.game), tree.origin.mover
    if action in facts.best(tree.state):
        return 1
    chosen = tree.child(action)
    rivals = [child for child in tree.visited if seat * facts.value(child.state) >= 0]
    visits = chosen.n if chosen else 0
    if all(visits >= rival.n for rival in rivals):
        return 1
    candidates: list[Convention | None] = [*conventions] or [None]
    for convention in candidates:
        known = means(tree, convention)
        compared = [rival.action for rival in rivals] + [action] * (visits > 0)
        if not known.keys() >= set(compared):
            return 0
        if action in known and all(known[action] >= known[r.action] - _ROUNDING for r in rivals):
            return 1
    leader = max(rivals, key=lambda rival: rival.n)
    raise Violation(
        f"the move is {action}, with {visits:g} visits, but {leader.action} has {leader.n:g}, and "
        "the move does not lead by mean either",
        "The final move is picked by the selection score, or by something other than visits or "
        "mean. Play the most visited child.",
        node=chosen or tree,
    )


@on_each("move.most-visited", _varied)
def most_visited(bench: Bench, search: Search) -> int:
    tree, action = bench.tree(search), bench.recall(search).action
    if not tree.visited:
        return 0
    leader = max(tree.visited, key=lambda child: child.n)
    if action != leader.action:
        chosen = tree.child(action)
        raise Violation(
            f"the move is {action}, with {chosen.n if chosen else 0:g} visits; "
            f"{leader.action} has {leader.n:g}",
            "Play the most visited child, and the lowest action among equals.",
            node=chosen or tree,
        )
    return 1
