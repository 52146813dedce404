"""Sound designs are named and pass; what cannot be told from a bug is a question."""

import io
import random
import re
import shutil

import catalogue
import pytest
from calibration.common import ROOT, examine, failures, name_of
from catalogue.bases.uct import Uct
from catalogue.feature.evaluator import Guided
from catalogue.labels import as_adapter
from rich.console import Console

from mctscheck import Node, Result, adapter, export_tree
from mctscheck.options import Options
from mctscheck.probes import advised
from mctscheck.probes.built import BuiltProbes
from mctscheck.probes.sketches import SKETCHES
from mctscheck.reports import terminal

NAMED = {name_of(entry): entry.target for entry in catalogue.FAULTY + catalogue.SOUND}


def declaring(name, **declarations):
    """A catalogue engine with other declarations."""
    module, _, _ = NAMED[name].partition(":")
    return as_adapter(getattr(__import__(module, fromlist=[name]), name).engine, **declarations)


def finding(report):
    return failures(report)[report.fix_first].finding


@pytest.mark.parametrize(
    ("name", "key", "words"),
    [
        ("GuidedUndeclared", "selection", r"PUCT, c from 2\.4\d to 2\.5\d"),
        ("LikeMuZeroUndeclared", "selection", r"PUCT, c from 1\.2\d.*scaled by their range"),
        ("GuidedFastGrowingC", "selection", "c grows with ln N"),
        ("LikeMinigo", "selection", "PUCT, c from .* several leaves in flight"),
        ("FirstValueLoss", "selection", "UCT.*unvisited children have a finite score"),
        ("ValueAlone", "selection", r"unvisited children worth about -?0\.[01]"),
        ("PuctParentFirst", "selection", r"worth the parent's mean -0\.[123]"),
        ("LikeMinigo", "W", "starting at the parent's value"),
        ("DiscountsEveryPly", "W", r"discounted by 0\.99 at each level"),
        ("DiscountsInTree", "W", r"discounted by 0\.99 at each level"),
        ("DiscountsPlayouts", "W", r"discounted by 0\.97 in playouts"),
        ("DiscountsWholeLine", "W", r"discounted by 0\.97 from the root"),
        ("BlendsHalfOfBestChild", "W", "50% of the best child"),
        ("BlendsBestOutcome", "W", "up to 5% of the best outcome"),
    ],
)
def test_a_design_is_named(name, key, words):
    report = examine(NAMED[name], only=["select.formula", "select.puct"], measure=True)
    assert report.verdict == "pass"
    assert re.search(words, report.inferred[key])


def test_undeclared_noise_is_recognised():
    report = examine(declaring("GuidedRootNoise", noise=False), only="select.puct", measure=True)
    assert report.verdict == "pass"
    assert "noise at the root" in report.inferred["selection"]


@pytest.mark.parametrize("name", ["Rave", "ThompsonSampling", "SequentialHalving"])
def test_an_unknown_undeclared_formula_is_a_question(name):
    report = examine(
        declaring(name, selection=None), only=["select.*", "move.final", "backup.path"]
    )
    assert (report.verdict, failures(report)) == ("error", {})
    [question] = {result.question for result in report.rules} - {None}
    assert {'selection="uct"', 'selection="other"'} <= {r.declaration for r in question.readings}


def test_the_same_formula_fails_once_uct_is_declared():
    report = examine(declaring("ThompsonSampling", selection="uct"), only="select.formula")
    assert 'selection="other"' in finding(report).declaration


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("RootOverQuotientUndeclared", "root-over-quotient"),
        ("RootDropped", "root-dropped"),
        ("PriorScalesValue", "prior-scales-value"),
        ("FlooredMean", "mean-rounded-down"),
        ("LogOfChild", "log-of-child"),
    ],
)
def test_a_known_mistake_is_named(name, cause):
    report = examine(NAMED[name], only=["select.formula", "select.puct"])
    assert finding(report).cause_id == cause


class RootOverQuotientInBatches(catalogue.feature.sound_puct.GuidedBatches.engine):
    def u(self, node, child):
        return self.c * child.prior * (node.visits / (1 + child.visits)) ** 0.5


@pytest.mark.slow
def test_a_wrong_formula_shows_through_batches():
    report = examine(as_adapter(RootOverQuotientInBatches), only="select.puct")
    assert report.fix_first == "select.puct"


@pytest.mark.parametrize(
    ("engine", "rule", "declaration"),
    [
        (declaring("KnowsNoDraws", draws=True), "play.draw", "draws=False"),
        (declaring("PuctUndeclared", selection="uct"), "select.formula", 'selection="puct"'),
        (declaring("LargeC", c=1.0), "select.formula", "c=4"),
        (NAMED["SamplesUndeclared"], "move.final", "samples=True"),
    ],
)
def test_a_failure_prints_the_declaration_that_would_change_it(engine, rule, declaration):
    report = examine(engine, only=rule)
    assert f"Or declare {declaration}" in terminal.explain(failures(report)[rule])


def test_an_engine_without_draws_is_still_held_to_its_opponent():
    report = examine(declaring("CooperativeMoveOnly", draws=False), only="play.opponent")
    assert report.fix_first == "play.opponent"


class NeverTestsForTheEnd(Guided):
    def expand(self, node, state):
        if node.visits:
            raise ValueError("no move to select")
        return super().expand(node, state)

    def final_value(self, state):
        return self.game.evaluate(state).value


def test_a_crash_below_a_finished_game_has_its_cause():
    report = examine(as_adapter(NeverTestsForTheEnd), only="engine.answers")
    assert finding(report).cause_id == "no-test-for-the-end"


@pytest.mark.parametrize("name", ["SharedTableShown", "SharedActionCache"])
def test_a_table_that_outlives_a_search_comes_first(name):
    report = examine(NAMED[name], only=["tree.shape", "replay.isolated"])
    assert report.fix_first == "replay.isolated"


def test_a_sound_pass_fits_in_a_dozen_lines_and_its_habits_fail_only_when_strict():
    report, screen = examine(NAMED["LikeMuZero"], measure=True), io.StringIO()
    terminal.show(report, Console(file=screen, width=80))
    assert len(screen.getvalue().splitlines()) <= 12
    assert "WARN" not in screen.getvalue()
    assert report.message == "The engine conforms."
    assert "warn" in {result.status for result in report.rules}
    assert examine(NAMED["LikeMuZero"], only="tree.growth", strict=True).verdict == "fail"


def test_export_tree_takes_a_proven_value():
    assert export_tree("root", lambda _: (None, 1, 1, -1), lambda _: []) == Node(None, 1, 1, [], -1)


def test_a_flag_in_place_of_a_proven_value_is_the_adapters_mistake():
    @adapter()
    def search(game, state, iterations, seed):
        result = Uct(game, state, seed).search(iterations)
        return Result(result.action, Node(None, iterations, None, [], proven=False))

    assert "Give the value for player +1" in finding(examine(search, only="tree.shape")).summary


def test_every_action_of_the_suites_games_is_below_64():
    built = BuiltProbes(Options(), lambda: False, float("inf"))
    searches = [*built.trees, *built.bandits, *built.proofs, *built.playouts()]
    positions = [search.position for pool in (searches, *built.hard()) for search in pool]
    positions += [
        position for rule in (*SKETCHES, "play.converge") for position in built.play(rule)
    ]
    positions += [*advised.with_priors(built), *advised.with_no_legal_weight(built)]
    rows = [row for table in {position.table for position in positions} for row in table.states]
    actions = {action for row in rows for action in (*row.actions, *dict(row.priors))}
    assert min(actions) >= 0
    assert max(actions) < 64


RECIPES = re.findall(
    r"## (.*?)\n.*?```python\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.S
)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [code for _, code in RECIPES], ids=[title for title, _ in RECIPES]
)
def test_a_recipe_of_the_manual_passes(tmp_path, source):
    shutil.copy(ROOT / "tests/catalogue/as_people_write.py", tmp_path / "engine.py")
    (tmp_path / "mine.py").write_text(source)
    report = examine(str(tmp_path / "mine.py"))
    assert report.verdict == "pass", failures(report)


class UnseededAndExpandsByCoin(catalogue.function.sound_growth.ExpandsByCoin.engine):
    def generator(self, seed):
        return random.Random()


def test_two_searches_that_went_differently_are_not_read_as_one():
    report = examine(as_adapter(UnseededAndExpandsByCoin), only=["select.formula", "tree.counts"])
    assert (report.verdict, report.rules[1].status) == ("pass", "skip")


def test_no_question_is_asked_of_an_engine_that_has_failed():
    report = examine(declaring("MinimisesBelowRoot"), only=["select.formula", "play.lookahead"])
    assert report.fix_first == "play.lookahead"
    assert {result.question for result in report.rules} == {None}


def test_a_starting_sample_is_recognised_without_draws():
    report = examine(declaring("LikeMinigo", draws=False), only="evaluator.view", measure=True)
    assert report.verdict == "pass"
    assert "starting at the parent's value" in report.inferred["W"]
