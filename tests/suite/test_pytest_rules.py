"""The decorator, in a user's own pytest run."""

import shutil
import subprocess
import sys

import pytest
from calibration.common import ROOT

USER_TEST = """
from cooperative import search
from mctscheck import parametrize_with_rules

@parametrize_with_rules(search, only=["play.win", "play.opponent", "cancel.atomic"])
def test_conforms(rule):
    rule.check()
"""


@pytest.mark.parametrize("spread", [[], ["-n", "2"]])
def test_each_rule_is_a_test_with_its_explanation(tmp_path, spread):
    for name in ("plain_uct.py", "cooperative.py"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    (tmp_path / "test_mine.py").write_text(USER_TEST)
    command = [sys.executable, "-m", "pytest", "-q", "-rsf", *spread]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed, 1 skipped" in output
    assert "test_conforms[play.opponent]" in output
    assert "Likely cause: Selection maximises" in output
    assert "make the engine a class with cancel()" in output


PATCHING_TEST = """
import plain_uct, pytest
from mctscheck import parametrize_with_rules

@pytest.mark.parametrize("c", [plain_uct.C, 0])
@parametrize_with_rules(plain_uct.search, only="select.formula")
def test_conforms(rule, c, monkeypatch):
    monkeypatch.setattr(plain_uct, "C", c)
    rule.check()
"""


def test_each_test_checks_the_engine_as_it_then_is(tmp_path):
    shutil.copy(ROOT / "examples/plain_uct.py", tmp_path)
    (tmp_path / "test_mine.py").write_text(PATCHING_TEST)
    command = [sys.executable, "-m", "pytest", "-q", "-rf"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output
    assert "FAILED test_mine.py::test_conforms[select.formula-0]" in output
