"""Planners: the cause that each mistake gets, what is inferred, and what they are handed."""

import sys
from importlib import import_module

import catalogue
import pytest
from calibration.common import ROOT, examine, failures, name_of
from catalogue.bases.engine import MoveOnly
from catalogue.bases.planner import Alone, Planner
from catalogue.feature import sound_planners
from catalogue.feature.faulty_planners import DropsLastReward, MuZeroFromRootDown, MuZeroOneSign
from catalogue.feature.solo import NeverAsksWhoMoves
from catalogue.feature.solo_solvers import LoneSolverFlips
from catalogue.feature.sound_planners import KeepsWholeLines
from catalogue.labels import as_adapter

from mctscheck import InputError, adapter, as_arrays, check, solve
from mctscheck.adapters.watched import WatchedGame
from mctscheck.cases import Position
from mctscheck.probes.facts import facts_of
from mctscheck.probes.horizons import within
from mctscheck.probes.sketches import after
from mctscheck.reports.picture import as_text
from mctscheck.system import join_command
from mctscheck_spec.build import Turn, from_sketch

NAMED = {name_of(entry): entry for entry in [*catalogue.FAULTY, *catalogue.SOUND]}
CAUSES = {name_of(e): e.cause for e in catalogue.FAULTY if "faulty_planners" in e.target}
# Moves alone tell that some reward is miscredited, and not how.
CAUSES["HidesRewardsForTheMover"] = "reward-miscredited"
PAYS = from_sketch(Turn([0, Turn([0], rewards=[1])], rewards=[0.5, 0]))


def first_cause(report):
    return report.fix_first, failures(report)[report.fix_first].finding.cause_id


@pytest.mark.slow
@pytest.mark.parametrize("name", CAUSES)
def test_a_whole_check_names_the_true_cause_first(name):
    assert first_cause(examine(NAMED[name].target))[1] == CAUSES[name]


@pytest.mark.parametrize("faulty", [DropsLastReward, MuZeroFromRootDown, MuZeroOneSign])
def test_a_cause_is_found_with_no_rewards_and_no_discount_declared(faulty):
    supports = faulty.engine.declarations()["supports"] - {"rewards", "any_scale"}
    engine = as_adapter(faulty.engine, discount=None, supports=supports)
    report = examine(engine, only="tree.values")
    assert first_cause(report) == ("tree.values", CAUSES[faulty.__name__])


class NeverReadsThePayoff(NeverAsksWhoMoves.engine):
    def reward(self, end):
        return 0


class NeverStoresIt(NeverAsksWhoMoves.engine):
    def update(self, node, outcome):
        node.visits += 1


@pytest.mark.parametrize(
    ("engine", "cause"),
    [(NeverReadsThePayoff, "last-reward-dropped"), (NeverStoresIt, "outcome-never-added")],
)
def test_totals_that_stay_zero_are_told_apart_by_the_game_calls(engine, cause):
    assert first_cause(examine(as_adapter(engine), only="tree.values")) == ("tree.values", cause)


class HalvesPlayouts(Alone, Planner):
    def add_up(self, rewards):
        return super().add_up(rewards) / 2


def test_a_mistake_that_is_not_known_gets_only_its_phase():
    report = examine(as_adapter(HalvesPlayouts), only="reward.backup")
    assert first_cause(report) == ("reward.backup", "somewhere-in-backup")


def test_a_picture_shows_what_each_move_pays():
    report = examine(NAMED["TreePaysNothing"].target, only="reward.backup")
    drawn = "\n".join(as_text(failures(report)["reward.backup"].finding.picture))
    assert "pays " in drawn
    assert "draw" not in drawn


@pytest.mark.parametrize("name", ["KeepsWholeLines", "PlansWithoutPlayouts"])
def test_an_undeclared_horizon_is_a_question(name):
    engine = getattr(sound_planners, name).engine
    report = examine(as_adapter(engine, discount=None))
    assert not failures(report)
    [question] = {rule.question for rule in report.rules if rule.question}
    assert [each.declaration for each in question.readings] == [
        "horizon=10",
        "horizon=0",
        "horizon=100",
    ]


def test_playouts_that_are_meant_to_reach_the_end_fail_where_they_stop():
    engine = as_adapter(KeepsWholeLines.engine, discount=None, horizon=100)
    finding = failures(examine(engine, only="tree.values"))["tree.values"].finding
    assert finding.cause_id == "playout-stops-at-a-horizon"


def test_the_headline_says_that_a_tiny_horizon_checks_little():
    report = examine(as_adapter(KeepsWholeLines.engine, discount=None, horizon=1))
    assert "no game is longer than 1 move" in report.message


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("KeepsItsDiscountToItself", "discounted by 0.6 at each level"),
        ("KeepsWholeLines", "discounted by 0.8 from the root"),
        ("LoneMuZero", "discounted by 0.997 at each level, without the reward that leads into"),
        ("ShowsItsFirstMoves", "discounted by 0.997 at"),
        ("KeepsStateValues", "with the payoff one step later"),
    ],
)
def test_the_discount_and_what_w_holds_are_inferred(name, words):
    report = examine(NAMED[name].target, only="reward.backup", measure=True)
    assert report.verdict == "pass"
    assert words in report.inferred["W"]


class HidesASteepDiscount(MoveOnly, Alone, Planner):
    discount = 0.6


@pytest.mark.parametrize("name", ["ModuleGenerator", "SharedNodesUndeclared"])
def test_habits_are_still_told_within_a_horizon(name):
    module = import_module(NAMED[name].target.partition(":")[0])
    engine = as_adapter(getattr(module, name).engine, horizon=5)
    assert examine(engine, only=["tree.counts", "backup.path"]).verdict == "pass"


@pytest.mark.slow
@pytest.mark.parametrize("number", [*range(3, 70, 10), 313, 613])
def test_a_mixed_sound_planner_passes(number):
    report = examine(f"catalogue.mixed_planners:planner_{number}", seed=number)
    assert report.verdict == "pass", failures(report)


@pytest.mark.slow
def test_gymcts_keeps_its_first_outcome_and_steps_on_after_a_truncation():
    pytest.importorskip("gymcts")
    only = ["env.*", "reward.*", "select.formula"]
    broken = failures(examine(f"{ROOT}/examples/gymcts_adapter.py", only=only))
    causes = {result.finding.cause_id for result in broken.values()}
    assert causes == {"first-outcome-frozen", "steps-after-truncation"}


@pytest.mark.slow
def test_mctx_with_rewards_has_its_backup_and_its_range_confirmed():
    pytest.importorskip("mctx")
    report = examine(
        f"{ROOT}/examples/mctx_adapter.py:planner", only=["reward.backup", "scale.range"]
    )
    assert [result.status for result in report.rules] == ["pass", "pass"]


def test_a_steep_discount_that_nothing_shows_is_a_question():
    engine = as_adapter(HidesASteepDiscount, discount=None)
    report = examine(engine, only="reward.*")
    assert report.verdict == "error"
    readings = next(result.question for result in report.rules if result.question).readings
    assert readings[0].declaration == "discount=1"


class HidesItsWrongProofs(LoneSolverFlips.engine):
    def shown_proof(self, node):
        return None


def test_a_lone_solver_that_negates_is_named_without_its_proofs():
    report = examine(as_adapter(HidesItsWrongProofs), only=["solo.no-flip", "move.final"])
    assert first_cause(report) == ("solo.no-flip", "lone-solver-negates")


def test_a_plain_engine_is_asked_nothing_for_the_rules_of_planners():
    def search(game, state, iterations, seed):
        assert iterations <= 4, "only the first search of the survey is due"
        return game.actions(state)[0]

    only = ["reward.*", "plan.*", "scale.*", "env.*", "solo.*"]
    report = examine(search, only=only)
    assert {result.status for result in report.rules} == {"skip"}


@pytest.mark.parametrize(
    ("name", "verdict"), [("LonePlanner", "pass"), ("TreeUndiscounted", "fail")]
)
def test_rewards_and_the_discount_cross_the_wire(name, verdict):
    command = [sys.executable, str(ROOT / "tests/catalogue/served.py"), NAMED[name].target]
    only = ["reward.backup", "reward.now-or-later", "plan.discount"]
    assert check(command=join_command(command), only=only, jobs=1).verdict == verdict


def test_the_watched_game_pays_and_carries_the_declared_discount():
    game = WatchedGame(PAYS, 0.4)
    assert (game.discount, game.reward(0, 0), solve(game).best) == (0.4, 0.5, [0])
    assert solve(WatchedGame(PAYS)).best == [1]
    assert as_arrays(game, 0).reward[0].tolist() == [0.5, 0]
    with pytest.raises(ValueError, match=r"reward\(\) was given action 7"):
        game.reward(0, 7)


def test_a_game_that_is_cut_keeps_its_optimal_moves():
    position = Position(from_sketch([after(5, [1, -1]), after(6, [1, -1]), 0]))
    cut = within(position, 3)
    facts = facts_of(cut.game)
    assert facts.below(cut.state).height == 3
    assert facts.best(cut.state) == facts_of(position.game).best(position.state) == (0,)
    assert within(cut, 3) == cut


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ({"discount": 0}, "discount"),
        ({"discount": 1.5}, "discount"),
        ({"discount": float("nan")}, "discount"),
        ({"horizon": -1}, "horizon"),
        ({"horizon": 2.5}, "horizon"),
        ({"supports": {"rewards"}, "games": ["tictactoe"]}, "suite's games only"),
    ],
)
def test_a_bad_declaration_is_refused(declared, words):
    with pytest.raises(InputError, match=words):
        adapter(**declared)


def test_an_own_game_with_rewards_is_refused_and_not_misjudged():
    @adapter(game=PAYS)
    def search(game, state, iterations, seed):
        return 0

    with pytest.raises(InputError, match="no game with rewards"):
        examine(search)
