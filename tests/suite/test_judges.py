"""Judges on trees written by hand: no engine, and for the large game no table and no oracle."""

import dataclasses
import re

import pytest
from calibration.common import ROOT

from mctscheck import Node, load_game
from mctscheck.diagnose.causes import causes
from mctscheck.diagnose.choose import diagnose
from mctscheck.infer.conventions import CONTRACT
from mctscheck.observe.failures import RuleBroken, Symptom
from mctscheck.observe.reading import read_tree
from mctscheck.observe.tree_diff import one_more_iteration
from mctscheck.probes.facts import Facts
from mctscheck.rules import backup, tree
from mctscheck_spec.rules import RULES


def opening(n, *children):
    """A tree at the start of Connect Four, which no oracle here could solve."""
    game = load_game("connect4")
    return read_tree(Facts(game), game.initial(), Node(None, n, 0, list(children))).root


def failure_of(judge, *observations):
    with pytest.raises(RuleBroken) as caught:
        judge(*observations)
    return caught.value.failure


def test_a_sound_tree_of_a_large_game_is_judged():
    root = opening(3, Node(0, 2, 0, [Node(3, 1, 1, [])]), Node(1, 1, -1, []))
    assert (tree.counts(root), tree.values([root]), tree.conservation(root, 3)) == (1, 1, 1)


def test_a_missed_backup_shows_without_an_oracle():
    root = opening(3, Node(0, 1, 1, [Node(3, 2, 2, [])]))
    failure = failure_of(tree.counts, root)
    assert (failure.symptom, failure.node.path) == (Symptom.FEWER_VISITS_THAN_CHILDREN, (0,))
    assert diagnose(dataclasses.replace(failure, rule="tree.counts")).cause == "backup-miscounts"


def test_a_total_beyond_its_visits_shows_without_an_oracle():
    failure = failure_of(tree.values, [opening(2, Node(0, 2, 4, []))])
    assert failure.summary.endswith("W must be between -2 and 2")


def test_an_illegal_child_shows_without_a_table():
    assert failure_of(opening, 1, Node(7, 1, 1, [])).symptom is Symptom.ILLEGAL_CHILD


def test_one_iteration_must_add_one_outcome():
    def step(above):
        before = opening(1, Node(0, 1, 1, []))
        after = opening(2, Node(0, 2, 1 + above, [Node(3, 1, 1, [])]))
        return one_more_iteration(before, after, 2), 1, [CONTRACT]

    assert backup.path(*step(1)) == 1
    assert failure_of(backup.path, *step(0)).symptom is Symptom.OUTCOMES_DIFFER


class ThreePaidSteps:
    discount = 0.5

    def actions(self, state):
        return [0] if state < 3 else []

    def apply(self, state, action):
        return state + 1

    def player(self, state):
        return 1

    def reward(self, state, action):
        return 0.25

    def payoff(self, state):
        return 0.5


@pytest.mark.parametrize(("passed_up", "fits"), [(0.25 + 0.5 * 0.75, True), (0.75, False)])
def test_totals_follow_the_value_models_rewards_and_discount(passed_up, fits):
    last = Node(0, 1, 0.25 + 0.5, [Node(0, 1, 0.5, [])])
    exported = Node(None, 1, 0, [Node(0, 1, passed_up, [last])])
    nodes = read_tree(Facts(ThreePaidSteps()), 0, exported).root.walk()[1:]
    assert CONTRACT._replace(since="the node").fits(nodes) == fits


def test_a_failure_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        failure_of(opening, 1, Node(7, 1, 1, [])).rule = "tree.counts"


def test_every_cause_is_of_a_rule_and_can_be_chosen():
    source = "".join(path.read_text() for path in (ROOT / "suite/mctscheck").rglob("*.py"))
    for name, cause in causes().items():
        assert set(cause.rules) <= RULES.keys(), name
        assert cause.symptom in Symptom.__members__ if cause.symptom else f'"{name}"' in source


def test_no_rule_has_two_usual_causes():
    usual = [rule for each in causes().values() if each.symptom == "PLAIN" for rule in each.rules]
    assert sorted(usual) == sorted(set(usual))


def test_every_chosen_cause_exists():
    for path in (ROOT / "suite/mctscheck/diagnose").glob("*.py"):
        assert set(re.findall(r'"([a-z]+(?:-[a-z]+)+)"', path.read_text())) <= causes().keys()


def test_every_rule_and_symptom_has_a_cause():
    explained = {rule for cause in causes().values() for rule in cause.rules}
    assert RULES.keys() - explained == {"play.converge"}
    seen = {cause.symptom for cause in causes().values()}
    assert Symptom.__members__.keys() - seen == {"EXCEPTION", "AFTER_AN_OPERATION"}
