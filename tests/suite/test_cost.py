"""What a check asks of an engine, counted by the engine itself."""

import pytest
from calibration.common import examine, failures
from catalogue.bases.uct import Uct
from catalogue.function.faulty_signs import Cooperative

from mctscheck import adapter
from mctscheck.adapters.sources import source_of
from mctscheck.observe.statistics import Risk
from mctscheck.options import options_from
from mctscheck.running.examination import Examination
from mctscheck.running.progress import Progress, Work, seconds_left

COOPERATIVE = "catalogue.function.faulty_signs:Cooperative"


def counted(engine, folder):
    @adapter(c=engine.c)
    def search(game, state, iterations, seed):
        import os

        with open(folder / str(os.getpid()), "a") as tally:
            print(iterations, file=tally)
        return engine(game, state, seed).search(iterations)

    return search


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "options", "verdict", "most"),
    [
        (Uct, {"jobs": 2}, "pass", 35_000),
        (Uct, {"jobs": 8}, "pass", 35_000),
        (Uct, {"jobs": 2, "effort": "quick"}, "pass", 12_000),
        (Cooperative.engine, {"jobs": 2}, "fail", 70_000),
    ],
)
def test_a_check_asks_few_iterations(engine, options, verdict, most, tmp_path):
    report = examine(counted(engine, tmp_path), measure=True, **options)
    asked = sum(int(line) for tally in tmp_path.iterdir() for line in tally.read_text().split())
    assert report.verdict == verdict
    assert most / 2 < asked <= most


def test_only_the_first_wrong_move_is_followed_to_the_last_budget():
    broken = failures(examine(COOPERATIVE, only=["play.opponent", "play.lookahead"]))
    first, follower = broken["play.opponent"], broken["play.lookahead"]
    assert "5 of 5 seeds, at 7,500 iterations" in first.message
    assert "1,500 iterations" in follower.message
    assert (follower.follows, follower.finding.case) == ("play.opponent", None)


def test_a_waived_failure_shortens_no_proof():
    @adapter(waive={"play.opponent": "known"})
    def search(game, state, iterations, seed):
        return Cooperative.engine(game, state, seed).search(iterations)

    broken = failures(examine(search, only=["play.opponent", "play.lookahead"]))
    assert "5 of 5 seeds, at 7,500 iterations" in broken["play.lookahead"].message


def test_misses_decide_sooner_the_closer_together_they_come():
    too_many = Risk("full").too_many
    assert [too_many(*each) for each in ((4, 4), (5, 5), (5, 6), (8, 24))] == [0, 1, 0, 1]


def test_the_time_left_allows_for_a_slow_game_and_for_a_slow_network():
    assert seconds_left([Work(50, 500)], 5, "full") is None
    assert seconds_left([Work(1500, 1500), Work(1500, 1500)], 5, "full") == (45, 245)


def test_the_first_failure_is_told_before_the_check_ends():
    events = []

    class Recorded(Progress):
        def tasks(self, done, total):
            events.append(done)

        def failed(self, rule, summary):
            events.append(rule)

    options = options_from({"jobs": 1, "only": ["select.formula", "play.opponent"]})
    examination = Examination(source_of(COOPERATIVE), options, Recorded())
    examination.report(options.selected, measure=False)
    examination.close()
    assert events[0] == "select.formula" and events.count("select.formula") == 1
    assert "play.opponent" not in events and len(events) > 3
