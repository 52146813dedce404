"""chance.*: nodes where nobody chooses."""

from collections import Counter
from collections.abc import Iterator

from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.play import finds_best
from mctscheck.checks.probes import SEATS, SEEDS, TableProbes
from mctscheck.checks.registry import on_each
from mctscheck.checks.samples import Samples, unlike_random_play
from mctscheck.checks.sketches import buried
from mctscheck.checks.statistics import implausible
from mctscheck.checks.trials import Misses
from mctscheck.checks.violation import Unjudged, Violation
from mctscheck_spec.build import Sketch, Turn, from_sketch
from mctscheck_spec.game import CHANCE

_ODDS = ((0.1, 0.6, 0.3), (0.45, 0.45, 0.1), (0.6, 0.1, 0.3), (0.3, 0.3, 0.4))


@finds_best("chance.expectation", screen=3)
def expectation(missed: Misses) -> Violation:
    return missed.violation(
        "Chance is treated as a player, or its outcomes are not drawn by their probabilities."
    )


def _rolls(bench: Bench) -> Iterator[Search]:
    """A chance node that takes nearly every visit; then one that only playouts reach."""
    rng, probes = bench.rng("rolls"), TableProbes(bench)
    for index, odds in enumerate(_ODDS):
        payoffs = (0, index % 2, 0)
        sketches: list[Sketch] = [[Turn(probes.arms(*payoffs), odds=odds), probes.deep(-1)]]
        if not bench.habits.transposes:
            sketches.append(buried(Turn([1, -1, 0], odds=odds), 9))
        for sketch in sketches:
            table = from_sketch(sketch, SEATS[index // 2], rng)
            yield Search(Position(table), 600, rng.randrange(SEEDS))


@on_each("chance.weights", _rolls, shrinks=False)
def weights(bench: Bench, search: Search) -> int:
    table, samples = search.position.game, Samples()
    tree = bench.search(search, hook=samples).tree
    action = search.position.actions[0]
    roll = table.states[search.position.after(action).state]
    if roll.player != CHANCE:
        ends = samples.ends(table)
        if ends and (summary := unlike_random_play(table, ends)):
            raise Violation(summary, "In playouts too, draw chance's outcomes by game.chance().")
        return bool(ends)
    outcome_of = dict(zip(roll.successors, roll.actions, strict=True))
    for state in reversed(table.bottom_up):
        if state in outcome_of:
            outcome_of.update(dict.fromkeys(table.states[state].successors, outcome_of[state]))
    drawn = Counter(outcome_of[s] for s in samples.scored if s in outcome_of)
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
