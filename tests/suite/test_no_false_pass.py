"""A pass must rest on rules that were really judged, and must say how many."""

import time

import pytest
from calibration.common import examine, failures
from catalogue.bases.chance import ChanceUct
from catalogue.bases.edges import EdgeTable
from catalogue.bases.uct import Uct
from catalogue.feature.solo import Lone
from catalogue.games import Race
from catalogue.labels import as_adapter

from mctscheck import Result, adapter
from mctscheck.observe.statistics import FALSE_ALARM_BOUND
from mctscheck.options import Options
from mctscheck.reports import junit, markdown, page
from mctscheck.reports.records import Finding
from mctscheck.running.tasks import Judge, Outcome, RuleFailure
from mctscheck.running.verdict import rule_results
from mctscheck_spec.rules import RULES

SOUND = "catalogue.hostile:sound"


def statuses(report):
    return {result.id: result.status for result in report.rules}


@adapter(waive={"engine.answers": "flaky"})
def crashes(game, state, iterations, seed):
    return min(game.actions(state), default=None) if iterations < 2 else 1 / 0


@adapter(waive={"move.legal": "known"})
def illegal(game, state, iterations, seed):
    return 999 if game.actions(state) else None


class ShowsEachChildTwice(Uct):
    def export(self):
        root = super().export()
        root.children = root.children * 2
        return root


@pytest.mark.parametrize("engine", [crashes, illegal])
def test_a_waiver_does_not_excuse_the_rules_that_its_failure_blocks(engine):
    report = examine(engine)
    assert (report.verdict, statuses(report)["play.win"]) == ("error", "error")


def test_a_waiver_of_the_shape_does_not_excuse_the_rules_that_read_the_tree():
    engine = as_adapter(ShowsEachChildTwice, waive={"tree.shape": "a quirk of the export"})
    report = examine(engine, only=["move.legal", "tree.shape", "tree.counts"])
    assert (report.verdict, statuses(report)["tree.counts"]) == ("error", "error")


@pytest.mark.parametrize(
    ("engine", "only", "words"),
    [
        (SOUND, "move.legal", f"1 of {len(RULES)} rules checked: --only left others out"),
        ("catalogue.function.sound_habits:ShowsMoveOnly", (), "the engine shows only its move"),
    ],
)
def test_a_partial_check_says_so_in_every_headline(engine, only, words):
    report = examine(engine, only=only, effort="quick")
    assert report.verdict == "pass"
    assert words in report.message
    assert words in markdown.render(report).splitlines()[0].replace("\\", "")
    assert words in page.render(report).partition("<h1>")[2].partition("</h1>")[0]
    assert words in junit.render(report).partition('name="run"')[2]


class ForgetsTheSign(Lone, Uct):
    pass


@pytest.mark.parametrize(("players", "verdict"), [(None, "error"), (1, "pass"), (2, "fail")])
def test_an_engine_that_never_asks_who_moves_is_asked_what_it_is_for(players, verdict):
    engine = as_adapter(ForgetsTheSign, players=players)
    report = examine(engine, only=["move.legal", "play.opponent"], strict=True)
    assert report.verdict == verdict
    if players is None:
        readings = report.rules[1].question.readings
        assert [reading.declaration for reading in readings] == ["players=1", "players=2"]
        for render in (markdown.render, page.render, junit.render):
            assert "players=2" in render(report)


class HidesSomeTrees(Uct):
    """It shows no tree of a tiny search, and miscounts in large ones."""

    def search(self, iterations):
        result = super().search(iterations)
        self.root.children[0].visits += 5 * (iterations > 200)
        return Result(result.action, None if iterations == 3 else self.export())


def test_one_missing_tree_does_not_end_the_rule():
    assert examine(as_adapter(HidesSomeTrees), only="tree.counts").fix_first == "tree.counts"


class TableWithLopsidedPlayouts(EdgeTable):
    def pick(self, state, actions):
        return self.rng.choice(actions[:-1] or actions)


def test_shared_nodes_do_not_close_the_rule_about_playouts():
    report = examine(as_adapter(TableWithLopsidedPlayouts), only="rollout.uniform")
    assert statuses(report) == {"rollout.uniform": "warn"}


class FrozenOutcomeAndFewSamples(ChanceUct):
    def draw(self, node):
        return node.children[0].action if node.children else super().draw(node)

    def search(self, iterations):
        return super().search(iterations // 3 + 3).action


def test_taking_few_samples_does_not_close_the_rule_about_chance():
    report = examine(as_adapter(FrozenOutcomeAndFewSamples), only="chance.weights")
    assert "chance.weights" in failures(report)


class SlowRace(Race):
    """Its calls add up to several times the time-out that the test gives it."""

    def apply(self, state, action):
        time.sleep(0.001)
        return super().apply(state, action)


class HangsLate(Race):
    def payoff(self, state):
        while True:
            time.sleep(1)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "verdict"), [("SlowRace", "pass"), ("HangsLate", "fail")])
def test_the_time_out_is_for_one_call_of_a_game(game, verdict):
    report = examine(SOUND, game=f"{__file__}:{game}", only="game.finite", timeout=2, measure=True)
    assert report.verdict == verdict


def test_a_run_counts_its_statistical_tests():
    few, more = (examine(SOUND, only=only).false_alarm_bound for only in ("play.win", "play.*"))
    assert 0 < few < more < FALSE_ALARM_BOUND


@pytest.mark.parametrize(("risk", "status"), [(0.5, "fail"), (2, "error")])
def test_beyond_the_bound_a_statistical_failure_is_no_verdict(risk, status):
    failure = RuleFailure("play.win", Finding("missed"), statistical=True)
    outcomes = {Judge("play.win"): Outcome(failure=failure, risk=risk * FALSE_ALARM_BOUND)}
    [result], _ = rule_results(["play.win"], outcomes, {"play.win": failure}, {}, Options())
    assert result.status == status
