"""`mctscheck compare`"""

import pytest
from click.testing import CliRunner
from reports.made_up import failure, on_screen, report, rule

from mctscheck.cli import main
from mctscheck.reports import comparison, files, matrix

BEFORE = report(
    rule("play.win"),
    failure("play.draw"),
    rule("tree.shape"),
    rule("tree.counts"),
    rule("tree.values"),
    rule("tree.growth"),
    failure("select.ties"),
    rule("move.legal"),
    rule("move.final", "skip"),
)
AFTER = report(
    failure("play.win", "It missed the win."),
    rule("play.draw"),
    rule("tree.shape", "skip", "show a tree"),
    rule("tree.values", "error"),
    rule("tree.growth", "warn"),
    rule("select.ties", "warn"),
    rule("move.legal"),
    rule("move.final"),
    rule("rule.of-tomorrow"),
)


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, each in {"a": BEFORE, "b": AFTER, "c": report(rule("play.win"), engine="c")}.items():
        files.write_text(tmp_path / name / "report.json", files.as_json(each))
    return lambda line: CliRunner().invoke(main, ["compare", *line.split()])


def test_each_change_has_its_kind():
    changes = comparison.compare([BEFORE, AFTER], ["a", "b"]).changes
    assert {kind: [row.id for row in rows] for kind, rows in changes.items()} == {
        comparison.BROKE: ["play.win", "tree.growth"],
        comparison.DROPPED: ["tree.shape", "tree.counts", "tree.values"],
        comparison.MENDED: ["play.draw"],
        comparison.EASED: ["select.ties"],
        comparison.ADDED: ["move.final", "rule.of-tomorrow"],
    }


@pytest.mark.parametrize("form", ["terminal", "markdown", "html"])
def test_every_format_tells_the_changes(compare, form):
    result = compare(f"a/report.json b --format {form}")
    told = ["Broke: 2 rules.", "It missed the win.", "show a tree", "rule.of-tomorrow"]
    assert (result.exit_code, [words for words in told if words not in result.output]) == (0, [])


def test_different_engines_get_a_matrix_and_no_changes(compare):
    output = compare("a b c").output
    rows = [line.split() for line in output.splitlines()]
    assert ["play.win", "pass", "fail", "pass"] in rows
    assert ["play.draw", "fail", "pass", "not", "run"] in rows
    assert output.endswith("1 of 3 engines conforms.\n")
    assert "Broke" not in output


def test_changes_can_be_asked_of_a_renamed_engine(compare):
    assert "Mended" not in compare("b c").output
    assert "Mended: 1 rule." in compare("b c --changes").output


def test_a_run_compared_with_itself_has_no_change(compare):
    assert comparison.NO_CHANGE in compare("a a").output


def test_many_engines_continue_in_further_tables():
    reports = [report(rule("play.win"), engine=f"e{n}") for n in range(20)]
    output = on_screen(matrix.show, comparison.compare(reports, [""] * 20), width=80)
    assert output.split().count("pass") == 20
    assert max(map(len, output.splitlines())) <= 80


@pytest.mark.parametrize(("name", "opening"), [("m.md", "# 1 of"), ("m.html", "<!doctype html>")])
def test_the_output_files_ending_picks_the_format(compare, tmp_path, name, opening):
    assert compare(f"a c -o {name}").exit_code == 0
    assert (tmp_path / name).read_text("utf-8").startswith(opening)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a missing.json", "cannot read the report missing.json"),
        ("a b c --changes", "exactly two"),
        ("a b -o b/report.json", ".md or .html"),
    ],
)
def test_bad_input_exits_2_with_the_cause(compare, line, cause):
    result = compare(line)
    assert (result.exit_code, cause in result.output) == (2, True)
