"""The report folder: whole files, early refusal, and nothing of the user's removed."""

import os
from pathlib import Path

import pytest
from reports.made_up import failure, report, rule

from mctscheck.reports import files
from mctscheck_spec.game import InputError

FORMATS = ["junit.xml", "report.html", "report.json", "report.md"]


def save(each, folder):
    files.prepare(folder)
    files.write_cases(each, folder)
    files.write_report(each, folder)


def listing(folder):
    return sorted(path.name for path in folder.iterdir())


def test_every_format_is_written_and_nothing_else(tmp_path):
    save(report(rule("a.b")), tmp_path / "new" / "out")
    assert listing(tmp_path / "new" / "out") == FORMATS


def test_only_our_own_untouched_cases_are_removed(tmp_path):
    save(report(failure("a.mended"), failure("b.edited"), failure("c.stays")), tmp_path)
    files.case_path(tmp_path, "b.edited").write_text("mine now")
    files.case_path(tmp_path, "play.win").write_text("never ours")
    (tmp_path / "notes.txt").write_text("mine")
    save(report(rule("a.mended"), failure("c.stays")), tmp_path)
    assert listing(tmp_path / "cases") == ["b.edited.json", "c.stays.json", "play.win.json"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("problem", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_write_that_breaks_off_leaves_the_old_report(tmp_path, monkeypatch, problem):
    old = report(rule("a.b"))
    save(old, tmp_path)
    write = Path.write_bytes

    def write_half(path, content):
        write(path, content[: len(content) // 2])
        raise problem

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(InputError if isinstance(problem, OSError) else KeyboardInterrupt):
        files.write_report(report(failure("a.b")), tmp_path)
    assert (files.read_report(tmp_path), listing(tmp_path)) == (old, FORMATS)


@pytest.mark.parametrize("obstacle", ["out", "out/cases", "out/report.html/file"])
def test_a_folder_with_something_in_the_way_is_refused(tmp_path, obstacle):
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / obstacle).touch()
    with pytest.raises(InputError, match="cannot write to"):
        files.prepare(tmp_path / "out")


def test_a_read_only_folder_is_refused(tmp_path):
    tmp_path.chmod(0o555)
    if os.access(tmp_path, os.W_OK):
        pytest.skip("this user may write anywhere")
    with pytest.raises(InputError, match="Permission denied"):
        files.prepare(tmp_path)
