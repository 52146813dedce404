"""Whole commands, each in a new process."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

import pytest

LARGE_SEARCH = "search connect4 --iterations 1000000"


def run(line, **environment):
    command = [sys.executable, "-m", "mctscheck", *line.split()]
    return subprocess.run(command, capture_output=True, env=os.environ | environment).returncode


@pytest.mark.benchmark(group="commands")
@pytest.mark.parametrize(
    "line",
    [
        "--help",
        "rules",
        "search stones --iterations 120 --seed 7",
        "search tictactoe --draw",
        LARGE_SEARCH,
        "solve tictactoe",
        "solve connect4:5x4",
        "solve connect4:5x4 --all",
        "solve stones:1000000",
    ],
)
def test_command(benchmark, line):
    assert benchmark.pedantic(run, (line,), rounds=3, warmup_rounds=1) == 0


@pytest.mark.benchmark(group="commands")
@pytest.mark.parametrize(
    "line", ["solve connect4", "solve connect4 --all", "solve connect4 --moves 3,3"]
)
def test_refusal(benchmark, line):
    pytest.importorskip("numba")
    assert benchmark.pedantic(run, (line,), warmup_rounds=1) == 2


@pytest.mark.benchmark(group="commands")
def test_cold_start(benchmark):
    def with_an_empty_cache():
        with TemporaryDirectory() as cache:
            return run(LARGE_SEARCH, NUMBA_CACHE_DIR=cache)

    assert benchmark.pedantic(with_an_empty_cache, rounds=2) == 0
