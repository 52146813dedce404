"""The examples in the pages on games, the oracle and the engine run as printed."""

import re
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from mctscheck.cli import main

ROOT = Path(__file__).parents[2]


def blocks(language):
    pages = [(ROOT / f"docs/{name}.md").read_text() for name in ("games", "oracle", "engine")]
    return re.findall(f"```{language}\n(.*?)```", "".join(pages), re.DOTALL)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda _: "block")
def test_python_example(code, capsys):
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out


def test_commands_print_what_is_shown():
    sessions = [block for block in blocks("console") if block.startswith("$ mctscheck")]
    assert len(sessions) == 2
    for session in sessions:
        command, shown = session.split("\n", 1)
        assert CliRunner().invoke(main, command.split()[2:]).output == shown


def test_the_game_of_24_is_solved_with_the_oracle_for_a_model():
    example = runpy.run_path(str(ROOT / "examples/lats_24.py"))
    hard, impossible = (tuple(map(example["Fraction"], n)) for n in ((3, 3, 8, 8), (1, 1, 1, 1)))
    assert (example["truth"](hard), example["truth"](impossible)) == (1, -1)
    assert example["solves"](hard, example["truth"], 60)
