"""Engines whose children are draws."""

import random
import re
import shutil
import sys
from importlib.util import find_spec

import catalogue
import pytest
from calibration.common import ROOT, examine, failures, name_of
from catalogue import own_games
from catalogue.bases.sampler import NoEnds, Sampler, TwoPlayers, Widening
from catalogue.bases.uct import Uct
from catalogue.feature.faulty_samplers import HalfItsHorizon, StopsAtTheParent
from catalogue.labels import as_adapter

import mctscheck
from mctscheck import InputError, adapter
from mctscheck.system import join_command

FAULTY = [entry for entry in catalogue.FAULTY if entry.target.count("faulty_samplers")]
UNDECLARED = {"single_agent", "graded", "evaluator"}


def result(report, rule):
    return next(each for each in report.rules if each.id == rule)


def readings(report):
    assert report.verdict == "error", failures(report)
    [question] = {each.question for each in report.rules if each.question}
    return [reading.declaration for reading in question.readings]


def engine(*bases, **members):
    return type("Made", bases, members)


@pytest.mark.slow
@pytest.mark.parametrize("entry", FAULTY, ids=name_of)
def test_a_fault_gets_its_true_cause_and_no_other(entry):
    assert failures(examine(entry.target))[entry.rule].finding.cause_id == entry.cause


@pytest.mark.slow
@pytest.mark.parametrize("number", [10, 22, 188, *range(6)])
def test_sound_parts_pass_in_any_combination(number):
    report = examine(f"catalogue.mixed_samplers:sampler_{number}", seed=number)
    assert report.verdict == "pass", report.message


@pytest.mark.parametrize("bases", [(Sampler,), (NoEnds, Sampler)], ids=["ends", "no ends"])
def test_undeclared_repeats_are_a_question(bases):
    made = as_adapter(engine(*bases), supports=UNDECLARED)
    report = examine(made, measure=True)
    assert report.message == "No verdict: answer 1 question in the adapter."
    assert readings(report) == ['supports={"sampled"}', "repeats=False"]


def test_repeats_fail_an_engine_that_rules_them_out():
    made = as_adapter(Sampler, supports=UNDECLARED, repeats=False)
    assert examine(made, only="tree.shape").fix_first == "tree.shape"


@pytest.mark.parametrize("pick", [min, random.choice])
def test_an_action_that_is_expanded_for_ever_is_no_question(pick):
    def expand(self, node):
        node.children.append(self.new_child(node, pick(node.untried)))
        return node.children[-1]

    report = examine(as_adapter(engine(Uct, expand=expand)), only="tree.shape")
    assert failures(report)["tree.shape"].finding.cause_id == "expands-twice"


def test_sampled_children_cannot_rule_out_repeats():
    with pytest.raises(InputError, match="leave out repeats=False"):
        adapter(supports={"sampled"}, repeats=False)


def test_an_engine_that_knows_no_end_is_handed_none():
    report = examine(as_adapter(engine(NoEnds, Sampler)), only="sample.credit", measure=True)
    assert report.verdict == "pass"
    assert "no end states" in report.inferred["selection"]


def test_an_engine_that_knows_ends_may_not_run_past_them():
    def iterate(self):
        node = self.descend()
        self.settle([self.draw(node)])

    report = examine(as_adapter(engine(Sampler, iterate=iterate)), only="engine.answers")
    assert report.fix_first == "engine.answers"


def test_a_shallow_tree_is_a_question_until_its_horizon_is_declared():
    shallow = HalfItsHorizon.engine
    asked = readings(examine(as_adapter(shallow), only="sample.deepens"))
    assert asked[:2] == ["horizon=2", "horizon=4"]
    assert examine(as_adapter(shallow, horizon=2), only="sample.deepens").verdict == "pass"


def test_wide_widening_is_not_accused_for_want_of_iterations():
    wide = engine(Widening, Sampler, k=10)
    assert "max_iterations=400" in readings(examine(as_adapter(wide), only="sample.deepens"))
    assert not failures(examine(as_adapter(wide, max_iterations=400), only="sample.deepens"))


def test_selection_that_ignores_the_scores_is_a_question_unless_a_formula_is_declared():
    blind = engine(Sampler, choose=lambda self, node: min(node.children, key=lambda c: c.visits))
    assert 'selection="uct"' in readings(examine(as_adapter(blind), only="sample.prefers"))
    declared = as_adapter(blind, selection="uct")
    assert examine(declared, only="sample.prefers").fix_first == "sample.prefers"


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"told": lambda self, line: "abc"}, "not a list of actions"),
        ({"told": lambda self, line: [None, line[0].action]}, "Leave out the root's action"),
        ({"value": lambda self, line: "high"}, "the line's value is .*, not a number"),
    ],
)
def test_a_malformed_line_is_named(members, said):
    report = examine(as_adapter(engine(Sampler, **members)), only="engine.answers")
    assert re.search(said, result(report, "engine.answers").message)


def test_twins_stand_apart_in_the_picture():
    report = examine(as_adapter(engine(StopsAtTheParent.engine, draws=5)), only="sample.credit")
    actions = [child.action for child in result(report, "sample.credit").finding.picture.children]
    assert len(actions) == 5 > len(set(actions))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "fails_first"),
    [
        ("sound_samplers:EndlessAsynchronous", None),
        ("sound_samplers:DiscountsStepRewards", None),
        ("faulty_samplers:PairsByArrival", "sample.credit"),
        ("faulty_samplers:ValuesTheFirstStep", "sample.line"),
    ],
)
def test_a_program_is_checked_alike(target, fails_first):
    program = [str(ROOT / "tests/catalogue/sampler_program.py"), f"catalogue.feature.{target}"]
    report = mctscheck.check(command=join_command([sys.executable, *program]), jobs=1)
    assert (report.verdict, report.fix_first) == ("fail" if fails_first else "pass", fails_first)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("base", "verdict"), [(Sampler, "pass"), (StopsAtTheParent.engine, "fail")]
)
def test_a_sampler_is_checked_on_its_own_game(base, verdict):
    made = as_adapter(engine(TwoPlayers, base), game=own_games.Hex(), max_iterations=20)
    report = examine(made, only="sample.*")
    assert (report.verdict, result(report, "sample.credit").status) == (verdict, verdict)


@pytest.mark.slow
def test_the_adapter_of_the_manual_passes(tmp_path):
    [source] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/samplers.md").read_text(), re.S)
    shutil.copy(ROOT / "examples/reply_search.py", tmp_path)
    (tmp_path / "mine.py").write_text(source)
    report = examine(str(tmp_path / "mine.py"), strict=True)
    assert {each.status for each in report.rules if each.id.startswith("sample.")} == {"pass"}
    assert report.verdict == "pass"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("package", "target", "causes"),
    [
        ("treequest", "treequest_adapter.py:batched", []),
        ("reasoners", "reasoners_adapter.py:max_reward", []),
        ("reasoners", "reasoners_adapter.py:follow_max", ["value-of-the-first-step"]),
    ],
)
def test_a_published_engine_gets_its_true_verdict(package, target, causes):
    if not find_spec(package):
        pytest.skip("scripts/setup-peers installs it")
    report = examine(f"{ROOT}/examples/{target}", only="sample.*")
    assert [each.finding.cause_id for each in failures(report).values()] == causes
    assert report.verdict == ("fail" if causes else "pass")
