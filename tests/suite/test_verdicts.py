"""Statuses and verdicts, through `mctscheck.check`."""

import threading

import pytest
from calibration.common import ROOT, failures
from catalogue.bases.uct import Uct
from msgspec.structs import replace

import mctscheck
from mctscheck import InputError, adapter
from mctscheck.options import matching

COOPERATIVE = f"{ROOT}/examples/cooperative.py:search"


def check(engine, **options):
    return mctscheck.check(engine, jobs=1, **options)


def statuses(report):
    return {result.id: result.status for result in report.rules}


def unseeded(**declarations):
    """A closure, as in a notebook: no file defines it under its name."""

    @adapter(**declarations)
    def search(game, state, iterations, seed):
        return Uct(game, state, None).search(iterations)

    return search


@pytest.mark.slow
def test_the_reference_engine_passes_strictly_with_its_proofs():
    report = mctscheck.check()
    assert (report.verdict, report.run.strict) == ("pass", True)
    unchecked = {rule for rule, status in statuses(report).items() if status != "pass"}
    lacking = ("rollout.restores", "game.*", "noise.*", "solver.*", "env.*", "plan.horizon")
    assert unchecked == {*matching((*lacking, "sample.*"))}
    assert len(report.theorems) >= 20
    effects = next(result.effects for result in report.rules if result.id == "cancel.atomic")
    for effect in ("cancels inside a playout", "stale commits rejected", "re-roots that flipped W"):
        assert effects[effect] > 0


def test_a_should_rule_warns_and_fails_only_when_strict():
    lenient = check(unseeded(), only="replay.seed")
    assert (lenient.verdict, statuses(lenient)) == ("pass", {"replay.seed": "warn"})
    assert check(unseeded(), only="replay.seed", strict=True).verdict == "fail"


def test_a_waiver_shows_its_reason():
    engine = unseeded(waive={"replay.seed": "seeded by the clock"})
    report = check(engine, only=["replay.seed", "move.legal"], strict=True)
    assert report.verdict == "pass"
    assert report.rules[1].waiver == "seeded by the clock"
    assert check(engine, only="move.legal", require="replay.seed").verdict == "fail"


def test_a_waiver_that_is_not_needed_fails():
    report = check(unseeded(waive={"move.legal": "old"}), only="move.legal")
    assert "no longer needed" in failures(report)["move.legal"].finding.cause


def test_a_required_rule_may_not_be_skipped():
    report = check(unseeded(), only="move.legal", require="cancel.atomic")
    assert statuses(report) == {"move.legal": "pass", "cancel.atomic": "fail"}


def test_a_run_in_which_no_rule_ran_is_no_pass():
    assert check(unseeded(), only="cancel.*").verdict == "error"


def test_a_rule_whose_situation_never_arose_is_no_pass():
    class Unwatched:
        def __init__(self, game, state, seed):
            self.engine = Uct(game.table, state, seed)

        def search(self, iterations):
            return self.engine.search(iterations)

        def cancel(self):
            raise AssertionError("no game call was seen, so no cancel can have been placed")

    [result] = check(Unwatched, only="cancel.answer", effort="quick").rules
    assert (result.status, result.cases) == ("skip", 0)


def test_the_same_seed_gives_the_same_counterexamples_on_any_number_of_workers():
    def findings(jobs):
        report = mctscheck.check(COOPERATIVE, only=["play.opponent", "select.*"], jobs=jobs)
        return {rule: replace(r.finding, replay=None) for rule, r in failures(report).items()}

    assert findings(1) == findings(2) != {}


def test_the_root_cause_comes_first_and_an_exact_failure_is_small():
    report = check(COOPERATIVE, only=["play.opponent", "select.formula"])
    formula = failures(report)["select.formula"]
    assert (report.fix_first, formula.follows) == ("play.opponent", "play.opponent")
    assert "maximises the root player's value" in formula.finding.cause
    assert sum(search.iterations for search in formula.finding.case.searches) <= 30


@pytest.mark.parametrize(
    ("options", "words"),
    [({"only": "nothing*"}, "no rule matches"), ({"jobs": 0}, "jobs"), ({"speed": 1}, "speed")],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(InputError, match=words):
        mctscheck.check(COOPERATIVE, **options)


def test_an_engine_that_cannot_be_sent_to_a_worker_says_so():
    lock = threading.Lock()
    with pytest.raises(InputError, match="top level"):
        check(lambda game, state, iterations, seed: lock)


def test_a_notebook_shows_the_report_as_markdown():
    shown = check(COOPERATIVE, only="select.formula")._repr_markdown_()
    assert "select.formula" in shown
    assert "Likely cause" in shown
