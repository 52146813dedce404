"""`mctscheck search`"""

import pytest
from click.testing import CliRunner

from mctscheck.cli import main


def search(line):
    return CliRunner().invoke(main, ["search", *line.split()])


def words(line):
    return [" ".join(row.split()) for row in search(line).output.splitlines()]


def test_the_known_answer():
    rows = words("stones --iterations 120 --seed 7")
    assert {"1 116/110 +0.948", "2 4/-2 -0.5", "Move: 1"} <= set(rows)


def test_the_trace_is_for_the_root_player():
    assert words("stones --iterations 3 --seed 7 --trace")[2:5] == [
        "1. path 1 playout 2,1 outcome +1",
        "2. path 2 playout 2 outcome -1",
        "3. path 1,1 playout 1,1 outcome -1",
    ]
    assert "1. path 1 playout none outcome +1" in words("stones:2 --moves 1 --trace --iterations 1")


def test_the_drawing_has_n_w_and_the_oracles_value():
    assert words("stones --iterations 120 --seed 7 --draw --depth 1")[2:5] == [
        "you (value +1) N=120 W=108",
        "├─ 1 ─ opponent (value +1) ... N=116 W=110",
        "└─ 2 ─ opponent (value -1) ... N=4 W=-2",
    ]


def test_a_game_too_large_to_solve_is_still_drawn(monkeypatch):
    monkeypatch.setattr("mctscheck.cli.searching.MAX_POSITIONS", 10)
    assert words("kayles:40 --iterations 2 --draw")[2].startswith("you (value ?) N=2")


def test_a_finished_game_has_no_move():
    assert words("stones --moves 2,2 --iterations 3")[-1] == "Move: none"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("stones --c nan", "c must be"),
        ("stones --trace --threads 2", "one thread"),
        ("kayles:40 --max-memory 40000", "--max-memory"),
        ("stones --game stones", "name one game"),
    ],
)
def test_bad_input_exits_2_with_its_cause(line, cause):
    done = search(line)
    assert done.exit_code == 2 and cause in done.output
