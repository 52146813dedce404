"""An engine on the game that it brings along: `@adapter(game=...)`."""

import sys
from contextlib import closing, nullcontext

import catalogue
import pytest
from calibration.common import ROOT, examine, failures, name_of
from calibration.live_seeds import replays
from catalogue import own_games
from catalogue.one_game import target_of

from mctscheck import InputError, adapter
from mctscheck.adapters.engines import Source
from mctscheck.adapters.naming import by_name
from mctscheck.adapters.rulebook import load_rulebooks, usable
from mctscheck.cases import Case, Position, read_case
from mctscheck.declarations import Declarations
from mctscheck.observe.answers import Answer
from mctscheck.observe.samples import uneven
from mctscheck.observe.trials import Misses
from mctscheck.options import Options
from mctscheck.probes.facts import facts_of
from mctscheck.probes.found import FoundProbes
from mctscheck.probes.mutating import more_tempting
from mctscheck.probes.scouting import Scout
from mctscheck.reports.files import case_path
from mctscheck.reports.records import Rate
from mctscheck.reports.terminal import explain
from mctscheck.running.convergence import reading
from mctscheck.running.examination import Examination
from mctscheck.running.saving import save
from mctscheck.subgames import Subgame, named
from mctscheck.system import join_command

NAMED = {name_of(entry): entry for entry in catalogue.SOUND + catalogue.FAULTY}
slow = pytest.mark.slow


def on(game, engine):
    return target_of(NAMED[engine], game)


def probes_of(game, effort="quick"):
    books = load_rulebooks(Declarations(game=type(game).__name__), game)
    return FoundProbes(Options(effort=effort), lambda: False, books, nullcontext, lambda _: True)


def over_the_wire(*arguments, only):
    command = join_command([sys.executable, f"{ROOT}/tests/own_program.py", *arguments])
    options = Options(jobs=1, only=only, effort="quick")
    with closing(Examination(Source("exec", command), options)) as examination:
        return examination.report(options.selected, measure=False)


@pytest.mark.parametrize(
    ("game", "engine"),
    [
        ("Nim", "Contract"),
        ("Corridor", "Contract"),
        pytest.param("Kalah", "Contract", marks=slow),
        pytest.param("Chase", "AllAtOnce", marks=slow),
        pytest.param("Hex", "Textbook", marks=slow),
        pytest.param("Othello", "SharedNodesUndeclared", marks=slow),
        pytest.param("Othello", "PuctGrowingC", marks=slow),
        pytest.param("Kalah", "Everything", marks=slow),
    ],
)
def test_a_sound_engine_passes(game, engine):
    report = examine(on(game, engine), effort="quick", measure=True)
    assert report.verdict == "pass", failures(report)


@slow
def test_a_solver_may_pass_over_a_much_visited_move_that_it_has_refuted():
    assert examine(on("Othello", "Solver"), only="move.final", seed=7).verdict == "pass"


def test_the_states_of_a_named_game_are_not_taken_for_those_of_its_own(tmp_path, run_cli):
    run_cli("init", tmp_path / "mine.py")
    report = examine(str(tmp_path / "mine.py"), game="catalogue.games:Race", only="game.*")
    assert report.verdict == "pass", failures(report)


def test_a_seeded_engine_is_not_told_to_use_the_seed():
    report = examine(on("Kalah", "ShowsRootChildren"), only="select.formula", effort="quick")
    [result] = report.rules
    assert (result.status, "show no choice" in result.message) == ("skip", True)


def test_a_rule_without_a_position_is_skipped_with_the_reason():
    [result] = examine(on("Nim", "Contract"), only="play.draw", effort="quick").rules
    assert result.status == "skip"
    assert "no position for it was found" in result.message


@pytest.mark.parametrize(("game", "fault"), own_games.FAULTY.items())
def test_a_faulty_game_is_blamed_and_its_engine_is_not(game, fault):
    rule, words = fault
    report = examine(on(game, "Contract"), only=["game.*", "play.win"])
    assert list(failures(report)) == [rule]
    assert words in failures(report)[rule].message
    assert f"while {rule} is broken" in next(r for r in report.rules if r.id == "play.win").message


def test_a_counterexample_is_in_the_games_own_words_and_replays_from_its_file(tmp_path):
    target = on("DiceRace", "Textbook")
    report = examine(target, only="tree.root-view", strict=True, effort="quick")
    [result] = failures(report).values()
    assert "The position is DiceRace after the moves [" in explain(result)
    assert "{'ahead': (" in explain(result)
    assert {child.action for child in result.finding.picture.children} == {"crawl", "roll", "step"}
    save(report, [target], tmp_path)
    assert replays(read_case(case_path(tmp_path, result.id)), target)


def test_a_wrong_move_keeps_its_name_where_it_is_the_first_action():
    position = Position(Subgame("any", ()), ())
    answer = Answer(position, named(0, "a1"), None, 0, Case("play.win", ()))
    assert str(Misses([answer], 1, 10, ()).move) == "a1"


def test_a_board_keeps_its_lines():
    report = examine(on("Gomoku", "MeanOffByOne"), only="tree.values", effort="quick")
    rows = [line.split() for line in explain(failures(report)["tree.values"]).splitlines()]
    assert sum(len(row) == 9 and set(row) <= set(".XO") for row in rows) == 9


@pytest.mark.slow
def test_a_case_that_was_saved_with_a_table_still_replays():
    case = read_case(ROOT / "tests/samples/one-game-case-1.json")
    assert replays(case, target_of(NAMED["Textbook"]))
    assert not replays(case, target_of(NAMED["Contract"]))


def test_a_program_answers_for_its_own_game():
    assert over_the_wire(only=("game.*", "tree.values", "play.opponent")).verdict == "pass"
    [result] = failures(over_the_wire("wrong-sign", only=("play.opponent",))).values()
    assert set(result.finding.case.searches[0].position.line) <= {"one", "two", "three"}
    assert set(result.finding.evidence[1]) == {"o"}


@slow
def test_a_live_program_is_checked_on_its_own_game():
    report = over_the_wire("live", only=("cancel.*", "commit.*", "reroot.*"))
    passed = {result.id for result in report.rules if result.status == "pass"}
    assert report.verdict == "pass", failures(report)
    assert passed >= {"cancel.atomic", "commit.stale", "commit.legal", "reroot.keep", "reroot.view"}


@slow
@pytest.mark.parametrize(
    ("fault", "rule"), [("keeps-view", "reroot.view"), ("ignores-version", "commit.stale")]
)
def test_a_live_programs_fault_is_caught_on_its_own_game(fault, rule):
    assert rule in failures(over_the_wire("live", fault, only=(rule,)))


@slow
@pytest.mark.parametrize(
    ("engine", "status"),
    [("FixedPlayersView", "pass"), ("ReadsClockRarely", "fail"), ("OneIterationLate", "fail")],
)
def test_late_iterations_are_counted(engine, status):
    report = examine(on("Othello", engine), only="budget.deadline", effort="quick")
    assert [result.status for result in report.rules] == [status]


@slow
@pytest.mark.parametrize(
    ("game", "engine", "rule"),
    [
        ("Hex", "TwoCountedTwice", "select.formula"),
        ("Hex", "GreedyAtDepthTwo", "select.formula"),
        ("Hex", "CooperativeForSecondSeat", "select.formula"),
        ("Hex", "StopsHalfway", "tree.counts"),
        ("Hex", "ShortBackup", "tree.counts"),
        ("Hex", "ScansEightChildren", "play.win"),
        ("Hex", "SkipsActionZero", "play.win"),
        ("Hex", "CooperativeMoveOnly", "play.opponent"),
        ("Hex", "KeyOmitsState", "tree.values"),
        ("Hex", "NoLogarithm", "select.formula"),
        ("Gomoku", "FlatMoveOnly", "play.lookahead"),
        ("connect4", "HugeCMoveOnly", "play.strength"),
    ],
)
def test_a_fault_that_needs_a_rare_position_is_caught(game, engine, rule):
    assert rule in failures(examine(on(game, engine), only=rule))


@slow
@pytest.mark.parametrize("engine", ["LargeC", "PuctLossFirst", "RaveMoveOnly"])
def test_a_sound_engine_escapes_the_traps_of_its_own_game(engine):
    [result] = examine(on("connect4", engine), only="play.strength").rules
    assert result.status == "pass"


@slow
@pytest.mark.parametrize(
    ("game", "engine"),
    [
        ("Othello", "ScansEightChildren"),
        ("Gomoku", "CooperativeMoveOnly"),
        ("Hex", "OpponentOnHalfScale"),
        ("Othello", "RemembersFirstSeat"),
    ],
)
def test_a_fault_does_not_pass(game, engine):
    assert examine(on(game, engine), only=[NAMED[engine].rule, "select.*"]).verdict != "pass"


def test_each_probe_of_play_has_a_wrong_move_and_large_ones_are_not_solved():
    probes = probes_of(own_games.Othello())
    for rule in ("play.opponent", "play.lookahead", "play.draw"):
        assert {position.mover for position in probes.play(rule)} == {1, -1}
        for position in probes.play(rule):
            assert 0 < len(facts_of(position.game).best(position.state)) < len(position.actions)
    assert not any(facts_of(position.game).looks_ahead for position in probes.level())
    assert min(len(search.position.line) for search in probes.trees) == 1


def test_on_a_board_that_fills_up_rare_endgames_are_made():
    probes = probes_of(own_games.Hex(6), effort="full")
    assert probes.play("play.lookahead")
    assert (0,) in [facts_of(p.game).best(p.state) for p in probes.play("play.win")]


@pytest.mark.parametrize("game", [own_games.Othello(), own_games.DiceRace()])
def test_mutating_ends_in_a_game_whose_moves_cannot_be_reordered(game):
    [book] = load_rulebooks(Declarations(game=type(game).__name__), game)
    scout = Scout(book, Options(effort="quick"), nullcontext)
    assert not list(more_tempting(scout, scout.lines[0][-3].line))


def test_where_no_endgame_can_be_solved_a_win_in_one_is_found():
    class WithoutLimit(own_games.Chase):
        def actions(self, state):
            return [] if state[0] == state[1] else [*range(1, 8)]

    probes = probes_of(WithoutLimit())
    positions = probes.play("play.win")
    assert not probes.endgames
    assert {position.mover for position in positions} == {1, -1}
    for position in positions:
        best = facts_of(position.game).best(position.state)
        assert any(not position.after(action).actions for action in best)


class Cell:
    def __init__(self, row):
        self.row = row


@pytest.mark.parametrize(
    ("actions", "names"),
    [
        ([3, 1], [1, 3]),
        ([1 << 80, 1], [1, str(1 << 80)]),
        ([(10, 0), (9, 1)], ["(9, 1)", "(10, 0)"]),
        (["pass", 19, None], [19, "None", "pass"]),
        ([frozenset("ba"), frozenset("c")], ["{a, b}", "{c}"]),
        ([Cell(2), Cell(1)], ["Cell(row=1)", "Cell(row=2)"]),
    ],
)
def test_actions_have_one_name_and_order_however_they_are_listed(actions, names):
    assert list(by_name(actions)) == list(by_name(reversed(actions))) == names


def test_playouts_that_skip_an_action_are_told_from_even_ones():
    assert uneven([(index % 4, 4) for index in range(900)]) is None
    assert "listed" in uneven([(index % 3, 4) for index in range(900)])


@pytest.mark.parametrize(
    ("optimal", "tells_signs", "words"),
    [
        ((9, 12, 16, 20), True, "Every move is optimal"),
        ((9, 12, 16, 20), False, "too easy to tell"),
        ((9, 12, 15, 17), True, "too few iterations"),
        ((17, 17, 17, 17), True, "does not rise"),
        ((3, 3, 3, 3), False, "points to a bug"),
    ],
)
def test_the_comparison_says_no_more_than_it_shows(optimal, tells_signs, words):
    engine = tuple(Rate(10**step, count, 20) for step, count in enumerate(optimal))
    assert words in reading(engine, (Rate(1000, 18, 20),), samples=False, tells_signs=tells_signs)


def test_what_is_no_game_is_refused():
    with pytest.raises(InputError, match=r"write games=\['connect4'\]"):
        adapter(game="connect4")
    with pytest.raises(InputError, match="not both"):
        adapter(game=own_games.Nim(), games=["connect4"])
    with pytest.raises(InputError, match=r"it has no initial\(\), actions\(\)"):
        usable(Cell(1))
