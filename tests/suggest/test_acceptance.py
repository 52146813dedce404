"""An edit that passes by doing less is no patch."""

import pytest
from msgspec.structs import replace

from mctscheck.options import Options
from mctscheck.reports.records import Report, RuleResult
from mctscheck.running.examination import run_record
from mctscheck.suggest.acceptance import blemish, confirms

FAULTY = {"select.formula": "fail", "tree.values": "pass", "replay.seed": "pass"}
MENDED = dict.fromkeys(FAULTY, "pass")


def report(statuses):
    return Report(
        verdict="fail" if "fail" in statuses.values() else "pass",
        engine="engine.py",
        complete=True,
        message="",
        fix_first=None,
        rules=tuple(RuleResult(rule, "must", each, 1, "", "") for rule, each in statuses.items()),
        declared={"c": "1.4"},
        inferred={"shows": "its tree"},
        run=run_record([], Options(), 0),
    )


def test_a_mended_engine_is_confirmed():
    assert confirms(report(FAULTY), report(MENDED))


@pytest.mark.parametrize(
    "after",
    [
        report(FAULTY),
        report(MENDED | {"select.formula": "skip"}),
        report(MENDED | {"tree.values": "skip"}),
        report(MENDED | {"replay.seed": "warn"}),
        replace(report(MENDED), declared={"c": "2"}),
        replace(report(MENDED), inferred={"shows": "the root's children"}),
        replace(report(MENDED), verdict="error"),
    ],
    ids=["fails", "closes the rule", "closes another", "warns", "declares", "hides", "no verdict"],
)
def test_doing_less_is_refused(after):
    assert not confirms(report(FAULTY), after)


def test_where_a_crash_hid_the_rules_a_warning_counts_against_an_edit():
    before = report({"engine.answers": "fail", "replay.seed": "error"})
    clean, warned = (
        report({"engine.answers": "pass", "replay.seed": status}) for status in ("pass", "warn")
    )
    assert confirms(before, warned)
    assert blemish(before, clean.rules, None) < blemish(before, warned.rules, None)


def test_a_cancel_that_no_longer_cancels_is_refused():
    before = report({"cancel.answer": "fail", "cancel.prompt": "error"})
    assert not confirms(before, report({"cancel.answer": "pass", "cancel.prompt": "warn"}))
