"""A default `mctscheck check`, as a command, on all cores."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("engine", "status"),
    [
        ("plain_uct.py", 0),
        ("cooperative.py", 1),
        ("live_uct.py:Engine", 0),
        ("own_board.py", 0),
        ("othello.py", 0),
    ],
)
def test_check(benchmark, engine, status):
    command = [sys.executable, "-m", "mctscheck", "check", engine]
    settings = {"cwd": EXAMPLES, "capture_output": True}
    done = benchmark.pedantic(subprocess.run, (command,), settings, rounds=3)
    assert done.returncode == status
