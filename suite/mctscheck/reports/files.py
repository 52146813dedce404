"""The report folder. Each file appears whole or not at all, and only our own are removed."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from secrets import token_hex

import msgspec

from mctscheck.reports import junit, markdown
from mctscheck.reports.records import Report
from mctscheck_spec.game import InputError
from mctscheck_spec.jsonfile import read_json


def _as_html(report: Report) -> str:
    from mctscheck.reports import page  # Jinja is slow to import, and most checks write no page.

    return page.render(report)


_FORMATS: dict[str, Callable[[Report], str]] = {
    "report.json": lambda report: as_json(report, indent=1),
    "junit.xml": junit.render,
    "report.md": markdown.render,
    "report.html": _as_html,
}

_LEDGER = ".mctscheck-cases"
"""The name and digest of each case that the last run wrote."""
_ENGINES_LEDGER = ".mctscheck-engines"
"""The folders that the last run of several engines wrote to."""


def prepare(folder: Path, subfolders: Sequence[str] = ()) -> None:
    """Create `folder` without a report, and refuse it now if one could not be saved there.

    In a run of several engines, each has one of the `subfolders`.
    """
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    for name in _FORMATS:
        if (folder / name).is_dir():
            raise InputError(f"cannot write to {folder / name}: it is a folder")
    if (folder / "cases").exists():
        with _writing(folder / "cases"):
            tempfile.TemporaryFile(dir=folder / "cases").close()
    withdraw(folder, subfolders)
    if subfolders:
        write_text(folder / _ENGINES_LEDGER, as_json(subfolders))


def withdraw(folder: Path, subfolders: Sequence[str] = ()) -> None:
    """Remove the last run's reports, so that however this run ends, none is taken for its own."""
    names = set(subfolders)
    with suppress(InputError):
        names.update(read_json(folder / _ENGINES_LEDGER, list[str], "list of folders"))
    with _writing(folder):
        inner = [path for path in folder.glob("*") if path.name in names]
        for path in (home / name for home in (folder, *inner) for name in _FORMATS):
            if path.is_file():
                path.unlink()
        for home in inner:
            with suppress(OSError):  # It stays unless it is empty.
                home.rmdir()
        if (folder / _ENGINES_LEDGER).is_file():
            (folder / _ENGINES_LEDGER).unlink()


def write_report(report: Report, folder: Path) -> None:
    for name, render in _FORMATS.items():
        write_text(folder / name, render(report))


def write_cases(report: Report, folder: Path) -> None:
    """Save each finding's case, and remove those of an earlier run that nobody has edited."""
    cases = {
        case_path(folder, result.id): as_json(result.finding.case)
        for result in report.rules
        if result.finding and result.finding.case
    }
    with _writing(folder):
        for path in _untouched_cases(folder):
            if path not in cases:
                path.unlink(missing_ok=True)
        for path, text in cases.items():
            write_text(path, text)
        if cases or (folder / _LEDGER).exists():
            write_text(folder / _LEDGER, as_json({path.name: _digest(path) for path in cases}))


def case_path(folder: Path, rule_id: str) -> Path:
    return folder / "cases" / f"{rule_id}.json"


def read_report(path: Path | str) -> Report:
    """The report in a report.json, or in the folder that holds one."""
    path = Path(path)
    report = read_json(path / "report.json" if path.is_dir() else path, Report, "report")
    for rule_id, times in Counter(result.id for result in report.rules).items():
        if times > 1:
            raise InputError(f"cannot read the report {path}: it has the rule {rule_id!r} twice")
    return report


def as_json(record: object, indent: int | None = None) -> str:
    """Pure ASCII, so any text survives. JSON has no NaN: such a count becomes null."""
    data = json.loads(json.dumps(msgspec.to_builtins(record)), parse_constant=lambda _: None)
    return json.dumps(data, indent=indent) + "\n"


def write_text(path: Path, text: str) -> None:
    """Replace `path` in one step."""
    draft = path.with_name(f".{path.name}.{token_hex(4)}.tmp")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to {path}: {error.strerror or error}") from error


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _untouched_cases(folder: Path) -> list[Path]:
    written: dict[str, str] = {}
    with suppress(InputError):
        written = read_json(folder / _LEDGER, dict[str, str], "list of cases")
    return [
        path
        for path in (folder / "cases").glob("*.json")
        if path.name in written and path.is_file() and written[path.name] == _digest(path)
    ]
