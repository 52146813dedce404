"""One pytest test for each rule."""

import atexit
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from warnings import warn

import pytest

from mctscheck.adapters.sources import source_of
from mctscheck.options import Options, options_from
from mctscheck.reports.terminal import explain
from mctscheck.running.examination import Examination
from mctscheck.running.saving import save


class ConventionWarning(UserWarning):
    """A should-rule is broken, and the check is not strict."""


class _Subject:
    """An engine under test. Its tests share their workers, for as long as it stays the same."""

    def __init__(self, engine: Any, command: str | None, options: Options) -> None:
        self._engine, self._command, self._options = engine, command, options
        self._current: Examination | None = None
        self._surroundings: object = None

    def examination(self) -> Examination:
        """Made on first use: a worker that imports the test file must not start workers itself."""
        source = source_of(self._engine, self._command)
        surroundings = os.getcwd(), os.environ | {"PYTEST_CURRENT_TEST": ""}
        current = self._current
        if current is None or (current.source, self._surroundings) != (source, surroundings):
            if current:
                current.close()
            current = self._current = Examination(source, self._options)
            self._surroundings = surroundings
            atexit.register(current.close)
        return current


@dataclass(frozen=True)
class RuleTest:
    id: str
    examination: Callable[[], Examination]

    def check(self) -> None:
        """Pass, fail with the explanation, skip with the reason, or xfail if waived."""
        examination = self.examination()
        report = examination.report([self.id], measure=False)
        if examination.interrupted:
            raise KeyboardInterrupt
        report = save(report, examination.source.arguments, None)
        [own] = (result for result in report.rules if result.id == self.id)
        if own.status in ("fail", "error"):
            failed = [explain(result) for result in report.rules if result.status == "fail"]
            explained = own.status == "fail" or own.question
            told = [explain(own)] if explained else [own.message, *failed]
            pytest.fail("\n\n".join(told), pytrace=False)
        if own.status == "warn":
            warn(f"{own.id}: {own.message}", ConventionWarning, stacklevel=2)
        elif own.waiver:
            pytest.xfail(own.waiver)
        elif own.status == "skip":
            pytest.skip(own.message)


def parametrize_with_rules(
    *engines: Callable[..., Any] | str,
    command: str | None = None,
    **options: bool | float | str | Iterable[str] | None,
) -> pytest.MarkDecorator:
    """Give a test the argument `rule`, once for each engine and rule.

    The test calls `rule.check()`. The options are those of `mctscheck.check`.
    """
    chosen = options_from({"jobs": 1} | options)
    subjects = [(engine, None) for engine in engines] + [(None, command)] * (command is not None)
    tests = []
    for engine, run in subjects:
        examination = _Subject(engine, run, chosen).examination
        name = run or getattr(engine, "__name__", str(engine))
        for rule in chosen.selected:
            label = f"{name}-{rule}" if len(subjects) > 1 else rule
            tests.append(pytest.param(RuleTest(rule, examination), id=label))
    if not tests:
        raise TypeError("parametrize_with_rules needs an engine or a command")
    return pytest.mark.parametrize("rule", tests)
