"""What each format says."""

import json
from math import inf, nan
from xml.etree.ElementTree import fromstring

import jsonschema
import pytest
from junitparser import JUnitXml
from msgspec.structs import replace
from reports.made_up import TRAP, failure, on_screen, report, rule, saying

from mctscheck.reports import files, junit, markdown, page, picture, plot, terminal
from mctscheck.reports.outline import INCOMPLETE, NO_CAUSE
from mctscheck.reports.records import Convergence, Rate
from mctscheck.reports.schema import report_schema
from mctscheck_spec.needs import Need

for_people = pytest.mark.parametrize(
    "render",
    [lambda each: on_screen(terminal.show, each, width=500), markdown.render, page.render],
    ids=["terminal", "markdown", "html"],
)


def read_back(each):
    [suite] = JUnitXml.fromstring(junit.render(each).encode())
    return suite, {case.name: [type(r).__name__ for r in case.result] for case in suite}


@for_people
def test_the_root_cause_comes_first(render):
    rules = (
        failure("play.win", "A follower.", follows="play.opponent"),
        failure("tree.shape", "Another fault."),
        failure("play.opponent", "The root cause.", cause="negate it", replay="replay it"),
    )
    output = render(report(*rules, fix_first="play.opponent"))
    told = ["The root cause.", "negate it", "replay it", "1 more rule fails", "Another fault."]
    assert sorted(told, key=output.index) == told
    assert NO_CAUSE in output


@for_people
def test_a_failure_names_the_command_that_explains_its_rule_once(render):
    rules = failure("play.opponent"), failure("play.win", follows="play.opponent"), failure("a.b")
    output = render(report(*rules, fix_first="play.opponent"))
    assert output.count("mctscheck rules") == output.count("mctscheck rules play.opponent") == 1


def test_so_does_a_failure_in_junit():
    assert junit.render(report(failure("play.win"))).count("mctscheck rules play.win") == 1


@for_people
def test_what_was_inferred_skipped_and_waived_is_told(render):
    rules = rule("a.b", "skip", Need.TOTALS.value), rule("c.d", "warn", "odd", waiver="on purpose")
    output = render(report(*rules, inferred={"W": "negamax"}))
    told = (Need.TOTALS.value, "on purpose", "negamax")
    assert [words for words in told if words not in output] == []


def test_the_terminal_names_the_two_additions_that_open_the_most_rules():
    needs = [Need.UCT] * 4 + [Need.TOTALS] * 3 + [Need.CANCEL] * 2 + [Need.GRADED]
    skips = [rule(f"skipped.{n}", "skip", need.value) for n, need in enumerate(needs)]
    output = on_screen(terminal.show, report(rule("a.b"), *skips))
    assert [need for need in Need if need.value in output] == [Need.TOTALS, Need.CANCEL]
    assert "more rules" not in on_screen(terminal.show, report(failure("a.b"), *skips))


@for_people
def test_only_an_incomplete_report_says_that_it_is(render):
    assert INCOMPLETE in render(report(rule("a.b"), complete=False, verdict="error"))
    assert INCOMPLETE not in render(report(rule("a.b")))


@for_people
@pytest.mark.parametrize("count", [nan, inf, -3, 0])
def test_nonsense_counts_are_shown(render, count):
    output = render(report(failure("a.b", picture=replace(TRAP, n=count))))
    assert f"N={count:g} W=7300" in output


def test_the_picture_marks_the_wrong_node():
    assert picture.as_text(TRAP) == [
        "you (value 0)               N=7,500 W=7300",
        "├─ 1 ─ opponent (value -1)  N=7,431 W=7394  <-- wrong",
        "│      ├─ 2 ─ you win       N=7,412 W=7412",
        "│      └─ 5 ─ you lose      N=18 W=-18",
        "└─ 4 ─ draw                 N=69 W=0",
    ]


def test_junit_has_a_case_for_each_rule():
    suite, cases = read_back(saying("a.failed"))
    assert cases == {
        "a.failed": ["Failure"],
        "follower a.failed": ["Failure"],
        "c.warned": [],
        "d.skipped": ["Skipped"],
        "e.blocked": ["Error"],
        "f.waived": ["Skipped"],
        "g.passed": [],
    }
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (7, 2, 1, 2)
    assert "<-- wrong" in next(iter(suite)).result[0].text


@pytest.mark.parametrize(
    ("fields", "results"),
    [
        ({}, None),
        ({"complete": False, "verdict": "error"}, ["Error"]),
        ({"verdict": "error"}, ["Error"]),
        ({"verdict": "fail"}, ["Failure"]),
    ],
)
def test_junit_is_green_only_for_a_whole_pass(fields, results):
    assert read_back(report(rule("a.b"), **fields))[1].get("run") == results


def test_the_json_meets_the_schema_and_a_wrong_status_does_not():
    schema, data = json.loads(report_schema()), json.loads(files.as_json(saying("text")))
    jsonschema.validate(data, schema)
    data["rules"][0]["status"] = "fine"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, schema)


@pytest.mark.parametrize(
    ("optimal", "trials", "expected"),
    [(0, 10, (0, 0.2775)), (5, 10, (0.2366, 0.7634)), (10, 10, (0.7225, 1))],
)
def test_intervals_are_wilsons(optimal, trials, expected):
    assert plot.interval(Rate(1, optimal, trials)) == pytest.approx(expected, abs=1e-4)


def test_budgets_are_plotted_on_a_log_scale():
    rates = (Rate(10, 0, 8), Rate(100, 4, 8), Rate(1000, 8, 8), Rate(5000, 0, 0))
    first, middle, last = plot.lay_out(Convergence("game", rates, (), "")).engine
    assert middle.x - first.x == pytest.approx(last.x - middle.x, abs=0.2)
    assert (first.y, middle.y, last.y) == (plot.BOTTOM, (plot.BOTTOM + plot.TOP) / 2, plot.TOP)


def test_junit_gives_each_reason_as_text_too():
    rules = rule("a.b", "skip", "show the tree"), rule("c.d", "error", "it crashed")
    root = fromstring(junit.render(report(*rules, complete=False)))
    reasons = [*root.iter("skipped"), *root.iter("error")]
    assert [each.text for each in reasons] == [each.get("message") for each in reasons]
    assert (len(reasons), reasons[0].text) == (3, "show the tree")
