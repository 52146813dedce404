"""What is said of a fault, where another fault would look much the same."""

import catalogue
import pytest
from calibration.common import examine, failures, name_of
from catalogue.bases.uct import Uct
from catalogue.feature.evaluator import Guided
from catalogue.function.faulty_signs import DrawIsLoss
from catalogue.labels import as_adapter
from catalogue.one_game import target_of

from mctscheck import adapter

NAMED = {name_of(entry): entry for entry in catalogue.FAULTY}


class HelpedByOpponent(Uct):
    def sign(self, node):
        return 1


@as_adapter
class SkipsTheRoot(Uct):
    def back_up(self, path, outcome):
        super().back_up(path[1:], outcome)


@as_adapter
class OverwritesTotal(Guided):
    def back_up(self, path, value):
        for node in path:
            node.total = 0
        super().back_up(path, value)


@pytest.mark.parametrize("name", ["LeastVisited", "CreditsWrongPlayer", "AlwaysPlaysForFirstSeat"])
def test_an_engine_that_misses_a_win_in_one_is_not_called_cooperative(name):
    report = examine(NAMED[name].target, only="play.*")
    assert "play.opponent" in failures(report)
    assert report.fix_first == "play.win"


def test_an_engine_that_reads_the_table_is_not_taken_to_know_no_opponent():
    @adapter(supports={"single_agent"})
    def cooperative(game, state, iterations, seed):
        game.actions(state)
        return HelpedByOpponent(game.table, state, seed).search(iterations)

    assert examine(cooperative, only="play.opponent").fix_first == "play.opponent"


def test_a_move_that_is_never_tried_is_not_blamed_on_draws():
    report = examine(NAMED["UnvisitedScoresZero"].target, only="play.*")
    assert "never tried" in failures(report)[report.fix_first].finding.cause


def test_a_wrong_sum_is_not_blamed_on_the_evaluator():
    report = examine(OverwritesTotal, only=["tree.values", "evaluator.view"])
    assert "evaluator.view" in failures(report)
    assert report.fix_first == "tree.values"


def test_the_logarithm_of_zero_points_at_the_backup():
    finding = failures(examine(SkipsTheRoot, only="engine.answers"))["engine.answers"].finding
    assert "the backup leaves out the root" in finding.cause


def test_a_failure_on_an_engines_own_board_gives_the_moves_that_lead_there():
    report = examine(target_of(NAMED["MeanOffByOne"]), only="tree.values")
    finding = failures(report)["tree.values"].finding
    moves = list(finding.case.searches[0].position.line)
    assert moves and f"tictactoe after the moves {moves}, with player" in finding.evidence[0]
    assert finding.cause_id == "mean-off-by-one"


@pytest.mark.slow
def test_unexplained_totals_on_an_engines_own_board_may_be_the_boards_fault():
    report = examine(target_of(NAMED["PenalisesSiblings"]), only="tree.values")
    cause = failures(report)["tree.values"].finding.cause
    assert "Your board's legal moves or results may differ" in cause


def test_lopsided_playouts_are_seen_on_an_engines_own_board():
    report = examine(target_of(NAMED["NeverLastAction"]), only="rollout.uniform", strict=True)
    assert report.fix_first == "rollout.uniform"


@pytest.mark.parametrize(
    ("name", "only", "cause"),
    [
        ("FlooredMean", "play.opponent", "mean-rounded-down"),
        ("OneBadReplyProvesUnseen", "play.opponent", "settles-too-early"),
        ("BatchInReverse", "tree.values", "outcome-of-another-leaf"),
        ("BatchInLeafsView", "tree.values", "never-negated"),
        ("PlaysOutFromParent", "tree.values", "playout-from-parent"),
        ("CooperativeMoveOnly", "play.opponent", "cooperative-opponent"),
        ("LoneAndGreedy", "solo.*", "no-exploration"),
        # No known mistake reproduces these, though each looks like one on a small case.
        ("DefaultCBelowRoot", "select.formula", "somewhere-in-selection"),
        ("MeanOfMeans", "tree.values", "somewhere-in-backup"),
        ("KeyOmitsState", "tree.values", "somewhere-in-backup"),
    ],
)
def test_a_fault_gets_no_other_faults_cause(name, only, cause):
    report = examine(NAMED[name].target, only=[only, "select.formula"])
    assert failures(report)[report.fix_first].finding.cause_id == cause


def test_a_second_fault_is_not_listed_under_the_first():
    @as_adapter
    class TwoFaults(DrawIsLoss.engine):
        def best(self, children):
            return min(children, key=lambda child: child.visits)

    report = examine(TwoFaults, only=["tree.values", "move.final", "play.win"])
    told = {each.finding.cause_id for each in failures(report).values() if not each.follows}
    assert told == {"draw-as-loss", "final-least-visited"}
