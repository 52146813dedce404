"""chance.*: nodes where nobody chooses."""

from collections import Counter
from collections.abc import Iterator
from math import inf

from mctscheck.cases import Position, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Symptom, broken
from mctscheck.observe.samples import Samples, unlike_random_play
from mctscheck.observe.statistics import implausible
from mctscheck.probes.sketches import buried
from mctscheck.probes.source import SEATS, SEEDS
from mctscheck.rules.play import finds_best
from mctscheck.rules.registry import on_each
from mctscheck_spec.build import Sketch, Turn, from_sketch
from mctscheck_spec.game import CHANCE
from mctscheck_spec.table import Row, Table

_EVEN = 0.08
_IN_TURN = 2
"""Draws would leave the counts much further apart than this."""
_ODDS = ((0.1, 0.6, 0.3), (0.45, 0.45, 0.1), (0.6, 0.1, 0.3), (0.3, 0.3, 0.4))

finds_best("chance.expectation", screen=3)


def _rolls(subject: Subject) -> Iterator[Search]:
    """A chance node that takes nearly every visit; then one that only playouts reach."""
    built = subject.built
    rng = built.rng("rolls")
    for index, odds in enumerate(_ODDS):
        payoffs = (0, index % 2, 0)
        sketches: list[Sketch] = [[Turn(built.arms(*payoffs), odds=odds), built.deep(-1)]]
        if not built.merges_lines() and (subject.declared.reach or inf) > 9:
            sketches.append(buried(Turn([1, -1, 0], odds=odds), 9))
        for sketch in sketches:
            table = from_sketch(sketch, SEATS[index // 2], rng)
            yield Search(Position(table), 600, rng.randrange(SEEDS))


def _answer_and_samples(subject: Subject, search: Search) -> tuple[Answer, list[int]]:
    """With one scored state of each iteration: further playouts would repeat its draw."""
    samples = Samples()
    answer = subject.observer.run(search, hook=samples)
    subject.harness.risk.add_tests(len(_ODDS[0]))
    return answer, samples.scored[:: subject.habits.samples_an_iteration]


@on_each("chance.weights", _rolls, _answer_and_samples, shrinks=False)
def weights(observed: tuple[Answer, list[int]]) -> int:
    answer, scored = observed
    position = answer.position
    table, action = position.table, position.actions[0]
    roll = table.states[position.after(action).row]
    if roll.player != CHANCE:
        ends = [state for state in scored if not table.actions(state)]
        if ends and (summary := unlike_random_play(table, ends)):
            raise broken(summary, Symptom.PLAYOUTS_IGNORE_ODDS)
        return bool(ends)
    node = answer.root.child(action) if answer.root else None
    drawn = _outcomes_above(scored, roll, table)
    if node and node.visited:
        drawn = Counter({child.action: round(child.n) for child in node.visited})
    for outcome, odds in zip(roll.actions, roll.chance, strict=True):
        if implausible(drawn[outcome], drawn.total(), odds):
            summary = (
                f"an outcome of probability {odds:g} was drawn in {drawn[outcome]} of "
                f"{drawn.total()} visits"
            )
            raise broken(summary, _symptom(drawn, roll), node=node, position=position)
    return bool(drawn)


def _symptom(drawn: Counter[int], roll: Row) -> Symptom:
    if sum(map(bool, drawn.values())) == 1:
        return Symptom.ONE_OUTCOME_ONLY
    if max(drawn.values()) - min(drawn[outcome] for outcome in roll.actions) <= _IN_TURN:
        return Symptom.OUTCOMES_IN_TURN
    share = 1 / len(roll.actions)
    even = all(abs(drawn[outcome] / drawn.total() - share) < _EVEN for outcome in roll.actions)
    return Symptom.OUTCOMES_EVEN if even else Symptom.PLAIN


def _outcomes_above(scored: list[int], roll: Row, table: Table) -> Counter[int]:
    """How many of the scored states lie below each outcome of `roll`."""
    outcome_of = dict(zip(roll.successors, roll.actions, strict=True))
    for state in reversed(table.bottom_up):
        if state in outcome_of:
            outcome_of.update(dict.fromkeys(table.states[state].successors, outcome_of[state]))
    return Counter(outcome_of[state] for state in scored if state in outcome_of)
