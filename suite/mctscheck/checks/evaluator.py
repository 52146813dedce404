"""evaluator.*: leaves scored, and moves suggested, by an evaluator that the suite supplies."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from mctscheck.adapters.estimates import legal_priors
from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.conventions import CONVENTIONS
from mctscheck.checks.facts import facts_of
from mctscheck.checks.probes import SEATS, TableProbes
from mctscheck.checks.registry import on_each
from mctscheck.checks.tree import require_values
from mctscheck.checks.trials import misses, probes_of
from mctscheck.checks.violation import Violation
from mctscheck_spec.build import Sketch, from_sketch
from mctscheck_spec.table import Table

_ROUNDING_VISITS = 2
"""What rounding the priors differently can shift."""
_VIEW = (
    "evaluate() gives player +1's value on -1..1, as payoff() does. Convert both in the same way, "
    "and use payoff() where the game is over."
)


def _estimated(position: Position, estimate: Callable[[float, bool], float]) -> Position:
    """With `estimate(true value, is the game over)` as the evaluator's value."""
    facts = facts_of(position.game)
    rows = (
        replace(row, value=estimate(facts.value(state), not row.actions))
        for state, row in enumerate(position.game.states)
    )
    return Position(Table(tuple(rows)))


def _estimated_games(bench: Bench) -> list[Search]:
    probes, rng = TableProbes(bench), bench.rng("noise")
    large = [probes.arms(1, -1), [0, probes.deep(-1)], [0, probes.deep(1)]]
    small: list[Sketch] = [[1, -1], [[1, -1], [0, 0]], [[[1]], [[-1]]]]
    evaluators: list[tuple[Sequence[Sketch], Callable[[float, bool], float]]] = [
        (large, lambda value, _: value),
        (large, lambda value, _: 0.4 * value),
        (large, lambda value, _: 0.6 * value + rng.uniform(-0.3, 0.3)),
        (small, lambda value, over: -value if over else 0.0),
    ]
    positions = [
        _estimated(position, estimate)
        for sketches, estimate in evaluators
        for position in probes.variants("estimates", sketches)
    ]
    return probes_of(bench, "estimates", positions)


@on_each("evaluator.view", _estimated_games, shrinks=False)
def view(bench: Bench, probe: Search) -> int:
    if bench.habits.shows_totals:
        tree = bench.tree(Search(probe.position, 30, probe.seed))
        try:
            require_values([tree], bench.habits.conventions or CONVENTIONS)
        except Violation as violation:
            violation.cause, violation.signature = _VIEW, "view"
            raise
    if missed := misses(bench, probe, facts_of(probe.position.game).best(probe.position.state)):
        if bench.habits.shows_totals:
            raise missed.violation("W is right, so look at the selection score and the final move.")
        raise missed.violation(_VIEW, signature="view")
    return 1


def _advised_games(bench: Bench) -> Iterator[Search]:
    """Equal moves with unequal priors; priors for illegal actions; a prior that is wrong."""
    probes, rng = TableProbes(bench), bench.rng("priors")
    for payoffs, priors, illegal in (
        ((0, 0, 0), (0.01, 0.01, 0.98), 0.0),
        ((0, 0, 0), (0.15, 0.7, 0.15), 0.0),
        ((0, 0, 0), (0.02, 0.06, 0.02), 0.3),
        ((0, 1, -1), (0.02, 0.06, 0.02), 0.3),
        ((-1, 1), (0.9, 0.1), 0.0),
        ((-1, 1), (0.97, 0.03), 0.0),
        ((1, 0), (0.2, 0.8), 0.0),
    ):
        for seat in SEATS:
            root, *rest = from_sketch(probes.arms(*payoffs), seat, rng).states
            weights = dict.fromkeys(range(len(payoffs) + 3) if illegal else (), illegal)
            weights.update(zip(root.actions, priors, strict=True))
            table = Table((replace(root, priors=tuple(weights.items())), *rest))
            yield from probes_of(bench, "priors", [Position(table)])


@on_each("evaluator.prior", _advised_games, shrinks=False)
def prior(bench: Bench, probe: Search) -> int:
    position = probe.position
    priors = legal_priors(position.game, position.state)
    best = facts_of(position.game).best(position.state)
    favourite = max(best, key=priors.__getitem__)
    try:
        missed = misses(bench, probe, [favourite])
        _ = bench.search(probe).tree
    except Violation as violation:
        if len(position.game.states[position.state].priors) == len(priors):
            raise
        cause = "Keep only the priors of the legal actions, and normalise those."
        raise Violation(violation.summary, cause, violation.evidence, position=position) from None
    if missed and len(best) > 1:
        raise missed.violation(
            "The priors do not enter the bonus, or belong to other actions.",
            "All moves are worth the same, so the one with the highest prior should lead.",
        )
    if missed:
        raise missed.violation("The values never outweigh a wrong prior. Is Q in the score?")
    if bench.habits.shows_tree and bench.habits.repeats:
        _require_normalised(bench, probe, priors)
    if priors[favourite] > 0.9 and bench.habits.shows_tree:
        _require_first_descent(bench, probe, favourite)
    return 1


def _require_normalised(bench: Bench, probe: Search, priors: dict[int, float]) -> None:
    """Weight on illegal actions must change nothing."""
    root, *rest = probe.position.game.states
    if len(root.priors) == len(priors):
        return
    clean = Position(Table((replace(root, priors=tuple(priors.items())), *rest)))
    trees = bench.tree(probe), bench.tree(Search(clean, probe.iterations, probe.seed))
    given, masked = (max((child.n for child in tree.visited), default=0) for tree in trees)
    if abs(given - masked) > _ROUNDING_VISITS:
        raise Violation(
            f"with weight on illegal actions the favourite got {given:g} visits, and without it "
            f"{masked:g}",
            "After dropping the illegal actions, scale the priors so that they add up to 1.",
            node=trees[0],
        )


def _require_first_descent(bench: Bench, probe: Search, favourite: int) -> None:
    later = bench.tree(Search(probe.position, 8, probe.seed))
    if len(later.visited) == len(later.row.actions):
        return  # It tries every move once, in an order of its own.
    for iterations in (1, 2):
        try:
            tiny = Search(probe.position, iterations, probe.seed)
            tree = bench.search(tiny, edge="move.fallback").tree
        except Violation:
            continue  # move.fallback reports it.
        if tree and tree.passed_down == 1 and tree.visited[0].action != favourite:
            raise Violation(
                f"the first descent took {tree.visited[0].action}, though nearly all the prior is "
                f"on {favourite}",
                "With N_parent = 0, sqrt(0) erases the priors. Use sqrt(N_parent + 1), or count "
                "the root's own evaluation as a visit.",
                node=tree.visited[0],
            )
