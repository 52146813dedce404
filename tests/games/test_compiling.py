"""Compiled rules are the rules as written, and never stale ones."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from games.test_games import SMALL

import mctscheck_spec
from mctscheck_oracle import random_play, solve
from mctscheck_spec.compiling import fast
from mctscheck_spec.game import InputError
from mctscheck_spec.games import bits, compilable, load_game

pytest.importorskip("numba")

PRIZE = 1.0

ASK = """
from mctscheck_spec.compiling import fast
from mctscheck_spec.games import Stones
from mctscheck_spec.games.asking import ask
print(fast.compiled_function(ask, (Stones(),), ())(Stones()))
"""


def ask(game):
    return game.payoff(0)


def compiled_payoff(game):
    return fast.compiled_function(ask, (game,), ())(game)


@pytest.mark.parametrize("name", SMALL)
def test_every_built_in_game_compiles_to_the_same_rules(name):
    game = load_game(name)
    assert dict(random_play(game, compiled=True)) == dict(random_play(game, compiled=False))


def test_every_bit_of_a_mask_is_found():
    def pick(mask, index):
        return 100 * len(bits(mask)) + bits(mask)[index]

    compiled = fast.compiled_function(pick, (1, 0), ())
    for mask in (1, 0x100, 0x8001_0000_0301, 2**62 - 1, 0x2AAA_5555_0F0F_F001):
        for index in range(mask.bit_count()):
            assert compiled(mask, index) == pick(mask, index)


def test_a_class_that_is_defined_again_gets_its_new_rules():
    def define(prize):
        @compilable
        class Game(NamedTuple):
            size: int = 0

            def payoff(self, state):
                return prize

        return Game()

    assert [compiled_payoff(define(prize)) for prize in (0.25, 0.5)] == [0.25, 0.5]


def test_a_constant_that_changes_after_compiling_is_refused(monkeypatch):
    @compilable
    class Game(NamedTuple):
        size: int = 0

        def payoff(self, state):
            return PRIZE

    assert compiled_payoff(Game()) == 1.0
    monkeypatch.setitem(globals(), "PRIZE", -1.0)
    with pytest.raises(InputError, match="has changed since it was compiled"):
        compiled_payoff(Game())


@pytest.fixture
def installed(tmp_path):
    """A copy of the games, and a way to ask its compiled Stones for a payoff."""
    home = tmp_path / "mctscheck_spec"
    skip = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(mctscheck_spec.__file__).parent, home, ignore=skip)
    (home / "games/asking.py").write_text("def ask(game):\n    return game.payoff((0, 1))\n")

    def run(**more):
        environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | more
        command = [sys.executable, "-B", "-c", ASK]
        return float(subprocess.check_output(command, cwd=tmp_path, env=environment))

    return home / "games", run


def test_the_cache_on_disk_notices_a_change_in_another_file(installed):
    games, run = installed
    assert run() == -1
    assert list(games.glob("__pycache__/*.nbc"))
    source = games / "stones.py"
    source.write_text(source.read_text().replace("else -player)", "else -player / 2)"))
    assert run() == -0.5


def test_an_install_with_nowhere_to_write_works(installed):
    games, run = installed
    # A file in place of each folder stops even the superuser.
    blocked = games / "__pycache__"
    blocked.touch()
    assert run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == -1


def test_a_game_that_would_overflow_stays_in_python():
    with pytest.raises(InputError, match="too large for 64-bit"):
        solve(load_game("nim:1,70"), compiled=True)
    assert solve(load_game("nim:1,70")).best == [2]


def test_code_that_numba_cannot_take_is_named():
    @compilable
    class Game(NamedTuple):
        size: int = 0

        def payoff(self, state):
            return object()

    with pytest.raises(InputError, match="numba cannot compile this game"):
        compiled_payoff(Game())
