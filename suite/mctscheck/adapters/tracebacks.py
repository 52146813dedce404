"""Finding the line in the user's own code."""

import sysconfig
import traceback
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import ModuleType

OURS = {"mctscheck", "mctscheck_engine", "mctscheck_oracle", "mctscheck_spec"}
_INSTALLED = {Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")}
_LONGEST_QUOTE = 300


def quote(text: str) -> str:
    """An engine's text, cut to a length that a report can hold."""
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def headline(error: BaseException) -> str:
    return quote(traceback.format_exception_only(error)[-1].strip())


def where_raised(error: BaseException) -> tuple[str, ...]:
    return user_lines(traceback.extract_tb(error.__traceback__))


def log_lines(output: bytes) -> tuple[str, ...]:
    """The end of what an engine printed."""
    lines = output.decode(errors="replace").strip().splitlines()[-3:]
    return tuple(f"It printed: {quote(line)}" for line in lines)


def user_lines(frames: Sequence[traceback.FrameSummary], libraries: bool = True) -> tuple[str, ...]:
    """The innermost line of the user's own, then the library line below it, if there is one."""
    foreign = [frame for frame in frames if not _is_ours(frame.filename)]
    own = [frame for frame in foreign if not _is_installed(frame.filename)]
    return tuple(dict.fromkeys(map(_describe, own[-1:] + (foreign[-1:] if libraries else []))))


def is_library(module: ModuleType) -> bool:
    """Whether it is Python's, an installed package's or ours, and so not the user's own."""
    file = vars(module).get("__file__")
    if file is None:
        return all(map(_is_installed, vars(module).get("__path__", ())))
    return _is_installed(file) or _is_ours(file)


@cache
def _is_installed(filename: str) -> bool:
    path = Path(filename)
    return "site-packages" in path.parts or any(map(path.is_relative_to, _INSTALLED))


@cache
def _is_ours(filename: str) -> bool:
    if filename.startswith("<frozen"):
        return True
    # A checkout may itself be called mctscheck; only our packages hold py.typed.
    return any(p.name in OURS and (p / "py.typed").exists() for p in Path(filename).parents)


def _describe(frame: traceback.FrameSummary) -> str:
    path = Path(frame.filename)
    for root in (*sorted(_INSTALLED, reverse=True), Path.cwd()):
        if path.is_relative_to(root):
            path = path.relative_to(root)
            break
    source = f": {quote(frame.line)}" if frame.line else ""
    return f"{path}, line {frame.lineno}, in {frame.name}{source}"
