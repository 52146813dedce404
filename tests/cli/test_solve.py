"""`mctscheck solve`"""

import json

import pytest
from click.testing import CliRunner

from mctscheck.cli import main

GAME = """
class Game:
    def initial(self): return 2
    def actions(self, left): return [1] if left else []
    def apply(self, left, action): return left - action
    def player(self, left): return -1 if left % 2 else 1
    def payoff(self, left): return {payoff}
    def describe(self, left): return "\\x1b[2J[bold]board"
"""


def solve(*arguments):
    return CliRunner().invoke(main, ["solve", *map(str, arguments)])


def test_a_position_is_drawn_and_solved():
    assert solve("tictactoe", "--moves", "0,1", "--all").output.splitlines() == [
        "X O .",
        ". . .",
        ". . .",
        "Player +1 moves.",
        "Value: +1 for player +1",
        "Best moves: 3, 4, 6",
        "Plies to the end: 5",
        "Under random play: +0.457143 for player +1",
        "Reachable: 654 positions",
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["dice"], "Value: 1/81 (+0.0123457)"),
        (["stones:10", "--depth", "2"], "Value: 0 for"),
        (["--game", "stones:3", "--moves", "1 2"], "The game is over.\nValue: -1"),
    ],
)
def test_other_kinds_of_answer(arguments, expected):
    assert expected in solve(*arguments).output


def test_a_table_with_a_hidden_card_is_solved_without_peeking(tmp_path):
    blind = {"player": 1, "observations": ["dealt", "dealt"]}
    states = [
        {"player": 0, "successors": [1, 2], "chance": [0.25, 0.75]},
        blind | {"successors": [3, 4]},
        blind | {"successors": [4, 3]},
        {"payoff": 1},
        {"payoff": -1},
    ]
    (tmp_path / "card.json").write_text(json.dumps({"states": states}))
    output = solve("--game", tmp_path / "card.json", "--moves", "0").output
    assert "Value: 1/2 (+0.5) for player +1\nBest moves: 1" in output


def test_a_users_text_stays_text(run_cli, tmp_path):
    (tmp_path / "mine.py").write_text(GAME.format(payoff="-1"))
    assert run_cli("solve", "--game", "mine.py:Game").stdout.startswith("\\x1b[2J[bold]board\n")


def test_a_games_exception_is_shown_at_its_line(run_cli, tmp_path):
    (tmp_path / "mine.py").write_text(GAME.format(payoff="1 / left"))
    done = run_cli("solve", "--game", "mine.py:Game")
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "ZeroDivisionError" in done.stderr and "mine.py, line 7" in done.stderr


def test_a_long_solve_shows_progress(monkeypatch):
    monkeypatch.setattr("mctscheck.cli.solution.SECONDS_BETWEEN_LINES", 0)
    assert "Solving: 3,000 positions" in solve("nim:0,0,70,30", "--all").output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name one game"),
        (["chess"], "no built-in game"),
        (["stones", "--moves", "3"], "move 1 of --moves is '3', but the legal actions are 1, 2"),
        (["stones", "--moves", "2,2,1"], "the game is over"),
        (["kayles:40", "--max-positions", "50"], "limit of 50 positions"),
        (["stones", "--all", "--depth", "1"], "no --depth"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, cause):
    done = solve(*arguments)
    assert done.exit_code == 2 and cause in done.output


def test_running_out_of_memory_exits_2(run_cli, tmp_path):
    (tmp_path / "mine.py").write_text(GAME.format(payoff="len(bytes(2**62))"))
    for command in ("solve", "search"):
        done = run_cli(command, "--game", "mine.py:Game")
        assert done.returncode == 2 and "ran out" in done.stderr
