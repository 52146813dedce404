"""The report as JUnit XML: a test case for each rule."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mctscheck.reports.outline import INCOMPLETE, Outline, outcome
from mctscheck.reports.records import Report, RuleResult
from mctscheck.reports.terminal import explain
from mctscheck.text import one_line, printable

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    root = Element("testsuites", name="mctscheck")
    suite = _add(root, "testsuite", name=report.engine)
    properties = _add(suite, "properties")
    for name, value in {"command": report.run.command, **Outline(report).reproduction}.items():
        _add(properties, "property", name=name, value=value)
    for result in report.rules:
        _describe(_add(suite, "testcase", classname=report.engine, name=result.id), result)
    if problem := _problem_of_the_run(report):
        tag, message = problem
        _explain(_add(suite, "testcase", classname=report.engine, name="run"), tag, message)
    totals = {name: str(len(suite.findall(f"testcase/{tag}"))) for name, tag in _COUNTED.items()}
    for element in (root, suite):
        element.attrib.update(
            totals, tests=str(len(suite.findall("testcase"))), time=f"{report.run.seconds:.3f}"
        )
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    return SubElement(parent, tag, {name: one_line(text) for name, text in attributes.items()})


def _explain(case: Element, tag: str, reason: str) -> None:
    """Some CI systems show the attribute, and others, such as GitLab, only the text."""
    _add(case, tag, message=reason).text = printable(reason)


def _describe(case: Element, result: RuleResult) -> None:
    match outcome(result):
        case "fail":
            _add(case, "failure", message=result.message, type=result.level).text = explain(result)
        case "question":
            _add(case, "error", message=result.message).text = explain(result)
        case "error":
            _explain(case, "error", result.message)
        case "skip":
            _explain(case, "skipped", result.message)
        case "waived":
            _explain(case, "skipped", f"Waived: {result.waiver}")
        case "warn" | "habit":
            # JUnit has no warnings, and a warning does not fail the check.
            _add(case, "system-out").text = explain(result)


def _problem_of_the_run(report: Report) -> tuple[str, str] | None:
    """What no rule's own result shows. Without it, such a run would look green."""
    if not report.complete:
        return "error", f"{INCOMPLETE} {report.message}"
    if report.verdict == "pass" and report.scope:
        return "skipped", report.message
    if report.verdict == "pass" or any(result.status == "fail" for result in report.rules):
        return None
    return "failure" if report.verdict == "fail" else "error", report.message
