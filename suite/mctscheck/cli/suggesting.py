"""Running `mctscheck suggest`: the diff goes to standard output, and all else to standard error."""

import os
import sys
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import click

from mctscheck.adapters.engines import Source
from mctscheck.cli import NOTHING_CHECKED
from mctscheck.cli.checking import interrupt_on_termination
from mctscheck.cli.progress import Say, showing
from mctscheck.options import options_from
from mctscheck.reports.outline import outcome
from mctscheck.reports.records import Report
from mctscheck.suggest.candidates import Candidate
from mctscheck.suggest.cases import can_be_searched
from mctscheck.suggest.diff import unified
from mctscheck.suggest.search import PatchSearch
from mctscheck.system import join_command
from mctscheck.text import counted, one_line


class _Status:
    def __init__(self, engine: str, say: Say) -> None:
        self.say = say
        self._engine, self._state = one_line(engine), "checking it as it is"
        self._started = time.monotonic()

    def tell(self, state: str) -> None:
        self._state = state

    def __str__(self) -> str:
        seconds = time.monotonic() - self._started
        return f"Mending {self._engine}: {self._state}, after {seconds:.0f} s"


def run_suggestion(engine: str, given: Mapping[str, object]) -> int:
    options = options_from(given)
    interrupt_on_termination()
    with showing(partial(_Status, engine)) as status:
        search = PatchSearch(Source("named", engine), options, status.tell)
        before = search.before
        first = next((each for each in before.rules if each.id == before.fix_first), None)
        if first:
            status.say(f"It breaks {first.id}: {one_line(first.message)}")
        patch = search.run() if can_be_searched(before) else None
    if first is None:
        _say(_why_not(before, engine))
        return NOTHING_CHECKED
    if patch and search.after:
        _show(patch, search.after, search.tried)
        return 0
    _give_up(search)
    return 1


def _why_not(report: Report, engine: str) -> str:
    if report.verdict != "pass":
        more = "" if report.complete else " Raise --time-limit, if that was the cause."
        return f"{report.message}{more} `{join_command(['mctscheck', 'check', engine])}` says more."
    warned = any(outcome(result) == "warn" for result in report.rules)
    return f"Nothing to mend. {report.message}{' To mend warnings, add --strict.' * warned}"


def _show(patch: Candidate, after: Report, tried: int) -> None:
    path, here = Path(patch.file.path), Path.cwd().resolve()
    folder = here if path.is_relative_to(here) else path.parent
    sys.stdout.buffer.write(unified(path.relative_to(folder), patch.file.original, patch.edited))
    sys.stdout.flush()
    where = f"{_shortest(patch.file.path)}, line {patch.edit.line}"
    _say(f"With this edit of {where}, found among {tried:,} tried: {after.message}")
    if folder != here:
        command = join_command(["git", "-C", str(folder), "apply"])
        _say(f"That file is outside the current folder, so give the diff to `{command}`.")
    _say("Read it before you apply it: an edit can make up for a mistake in another line.")


def _give_up(search: PatchSearch) -> None:
    if not can_be_searched(search.before):
        _say("No patch: that failure has no case on which edits could be tried.")
    elif search.timed_out:
        tried = f"{search.tried:,} of {counted(search.edits, 'edit')} tried"
        _say(f"No patch within the time limit, with {tried}. --time-limit gives it longer.")
    else:
        _say(f"No patch: none of {counted(search.edits, 'edit')} in one place makes it pass.")
    for path in search.installed:
        _say(
            f"{path} takes part in the search, and was not edited, as it is installed. "
            "To have it searched too, copy its package beside your adapter."
        )
    # Where a library does the searching, the adapter's lines are only those that could be seen.
    if search.suspects and not search.installed:
        _say("The lines most in doubt, going by what ran and by the broken rule:")
        for suspect in search.suspects:
            _say(f"  {_shortest(suspect.path)}:{suspect.line}: {suspect.text}")


def _shortest(path: str) -> str:
    return path.removeprefix(os.path.join(Path.cwd().resolve(), ""))


def _say(text: str) -> None:
    click.echo(one_line(text), err=True)
