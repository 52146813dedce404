"""chance.*: nodes where nobody chooses."""

from collections import Counter
from collections.abc import Iterator

from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.play import finds_best
from mctscheck.checks.probes import SEATS, SEEDS, TableProbes
from mctscheck.checks.registry import on_each
from mctscheck.checks.statistics import implausible
from mctscheck.checks.trials import Misses
from mctscheck.checks.violation import Unjudged, Violation
from mctscheck_spec.build import Turn, from_sketch
from mctscheck_spec.game import CHANCE

_ODDS = (0.1, 0.6, 0.3)


@finds_best("chance.expectation", screen=3)
def expectation(missed: Misses) -> Violation:
    return missed.violation(
        "Chance is treated as a player, or its outcomes are not drawn by their probabilities."
    )


def _rolls(bench: Bench) -> Iterator[Search]:
    """A chance node that takes nearly every visit, with outcomes of equal and unequal worth."""
    rng, probes = bench.rng("rolls"), TableProbes(bench)
    for seat in SEATS:
        for payoffs in ((0, 0, 0), (0, 1, 0)):
            sketch = [Turn(probes.arms(*payoffs), odds=_ODDS), probes.deep(-1)]
            yield Search(Position(from_sketch(sketch, seat, rng)), 600, rng.randrange(SEEDS))


@on_each("chance.weights", _rolls, shrinks=False)
def weights(bench: Bench, search: Search) -> int:
    table = search.position.game
    action = search.position.actions[0]
    roll = table.states[search.position.after(action).state]
    if roll.player != CHANCE:
        return 0
    outcome_of = dict(zip(roll.successors, roll.actions, strict=True))
    for state in reversed(table.bottom_up):
        if state in outcome_of:
            outcome_of.update(dict.fromkeys(table.states[state].successors, outcome_of[state]))
    drawn: Counter[int] = Counter()
    applied = False

    def count_samples(method: str, state: int) -> None:
        nonlocal applied
        scored = method in ("payoff", "evaluate")
        if scored and applied and state in outcome_of:
            drawn[outcome_of[state]] += 1
        applied = method == "apply" or (applied and not scored)

    tree = bench.search(search, hook=count_samples).tree
    node = tree.child(action) if tree else None
    if node and node.visited:
        drawn = Counter({child.action: round(child.n) for child in node.visited})
    elif not search.iterations / 2 <= drawn.total() <= search.iterations + 1:
        raise Unjudged("show the children of chance nodes in the tree")
    for outcome, odds in zip(roll.actions, roll.chance, strict=True):
        if implausible(drawn[outcome], drawn.total(), odds):
            raise Violation(
                f"an outcome of probability {odds:g} was drawn in {drawn[outcome]} of "
                f"{drawn.total()} visits",
                "At a chance node, draw an outcome by game.chance(state, action) on every visit. "
                "Do not select it, and do not keep the first.",
                node=node,
                position=search.position,
            )
    return 1
