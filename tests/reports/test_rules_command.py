"""`mctscheck rules`, and the files in spec/ that are generated."""

from pathlib import Path

from click.testing import CliRunner

from mctscheck.cli import main
from mctscheck.reports.schema import report_schema
from mctscheck_spec.proofs import THEOREMS
from mctscheck_spec.rule_examples import examples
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


def words_of(*arguments):
    return " ".join(rules(*arguments).output.split())


def test_one_rule_comes_with_its_example_and_needs():
    words, example = words_of("tree.values"), examples()["tree.values"]
    told = [RULES["tree.values"].statement, example.mistake, *example.wrong, *example.right]
    told += ["give each Node its total w", "--details"]
    assert sorted(told, key=words.index) == told
    assert [label for label in ("Theorems", "Causes", "Probes", "Judge") if label in words] == []


def test_details_add_theorems_causes_and_code():
    words = words_of("tree.values", "--details")
    told = [examples()["tree.values"].mistake, THEOREMS["sum.bounded"].statement]
    told += ["never-negated", "Probes", "mctscheck.rules.tree:values"]
    assert sorted(told, key=words.index) == told


def test_every_rule_can_be_shown_in_detail():
    assert rules("--details").output.count("\nJudge ") == len(RULES)


def test_every_rule_has_an_example():
    assert set(examples()) == set(RULES), "edit spec/mctscheck_spec/rule_examples.toml"


def test_wrong_code_comes_with_right_code():
    for rule, example in examples().items():
        assert bool(example.wrong) == bool(example.right) == (example.wrong != example.right), rule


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
