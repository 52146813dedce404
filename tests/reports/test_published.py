"""What reports/rebuild.py objects to. CI runs the script itself, with the published engines."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from reports.made_up import failure, report, rule

from mctscheck.reports.files import read_report

HERE = Path(__file__).parents[2] / "reports"


@pytest.fixture(scope="module")
def rebuild():
    return SimpleNamespace(**runpy.run_path(str(HERE / "rebuild.py")))


@pytest.mark.parametrize(
    ("fails_first", "result", "objection"),
    [
        (None, report(rule("play.win")), ""),
        (None, report(failure("play.win")), "should pass"),
        (None, report(rule("play.win", "skip", waiver="no")), "waives play.win"),
        (None, report(rule("play.win"), complete=False), "incomplete"),
        ("play.opponent", report(failure("play.opponent")), ""),
        ("play.opponent", report(failure("play.win")), "should fail on play.opponent"),
        ("play.opponent", report(rule("play.win")), "should fail on play.opponent"),
    ],
)
def test_only_the_expected_verdict_is_accepted(rebuild, fails_first, result, objection):
    said = "\n".join(rebuild.surprises(rebuild.Engine("e", None, fails_first), result))
    assert objection in said if objection else not said


def test_a_changed_result_or_theorem_is_out_of_date(rebuild):
    matrix, reference = (
        (HERE / "matrix.md").read_text("utf-8"),
        read_report(HERE / "reference.json"),
    )
    assert not list(rebuild.out_of_date(matrix, reference))
    assert list(rebuild.out_of_date(matrix.replace("✓ pass", "! warn", 1), reference))
    assert list(rebuild.out_of_date(matrix, replace(reference, theorems=reference.theorems[1:])))


def test_a_local_path_is_noticed(rebuild, tmp_path):
    pages = {"clean": "examples/a.py", "leaky": f"raised in {tmp_path}/a.py"}
    assert {line.split()[0] for line in rebuild.local_paths(pages, tmp_path)} == {"leaky"}
