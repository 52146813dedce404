"""`mctscheck rules`, and the files in spec/ that are generated."""

from pathlib import Path

from click.testing import CliRunner

from mctscheck.cli import main
from mctscheck.reports.schema import report_schema
from mctscheck_spec.proofs import THEOREMS
from mctscheck_spec.rules import RULES

ROOT = Path(__file__).parents[2]


def rules(*arguments):
    return CliRunner().invoke(main, ["rules", *arguments])


def listed(*globs):
    return [word for word in rules(*globs).output.split() if word in RULES]


def test_every_rule_is_listed():
    assert listed() == list(RULES)


def test_globs_pick_rules():
    assert listed("commit.*", "*.draw") == [
        "play.draw",
        "commit.stale",
        "commit.legal",
        "commit.once",
    ]


def test_one_rule_comes_with_its_needs_and_theorems():
    words = " ".join(rules("tree.values").output.split())
    assert RULES["tree.values"].statement in words
    assert "give each Node its total w" in words
    assert THEOREMS["sum.bounded"].statement in words


def test_a_glob_that_matches_nothing_is_an_error():
    result = rules("tree.*", "tre.*")
    assert (result.exit_code, "no rule matches 'tre.*'" in result.output) == (2, True)


def test_the_specification_is_current():
    assert (ROOT / "spec/README.md").read_text("utf-8") == rules("--markdown").output, (
        "run: mctscheck rules --markdown > spec/README.md"
    )


def test_the_report_schema_is_current():
    assert (ROOT / "spec/report.schema.json").read_text("utf-8") == report_schema() + "\n", (
        "run: python -m mctscheck.reports.schema > spec/report.schema.json"
    )


def test_the_docs_name_every_theorem():
    page = (ROOT / "docs/proofs.md").read_text("utf-8")
    assert [name for name in THEOREMS if f"`{name}`" not in page] == []
