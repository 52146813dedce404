"""Watching which of the user's lines run, and what sort of value each name has there."""

import math
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from numbers import Real
from pathlib import Path
from random import Random
from types import FrameType, FunctionType, ModuleType
from typing import Any

from mctscheck.adapters.tracebacks import OURS
from mctscheck.suggest.messages import Names, Place

_DEEPEST = 2
_MOST_ATTRIBUTES = 24
_FIRST_HITS = 6
_OPAQUE = {*sys.stdlib_module_names, *OURS, "numpy", "torch"}
_GAME_METHODS = ("actions", "apply", "player", "payoff")


class Tracer:
    def __init__(self, files: Mapping[str, str]) -> None:
        """`files` gives the real path for the name by which code knows each of the user's files."""
        self._files = files
        self.hits: Counter[Place] = Counter()
        self.names: defaultdict[Place, Names] = defaultdict(lambda: defaultdict(set))
        self._callers: set[str] = set()

    @property
    def installed_callers(self) -> set[str]:
        """Files of others' packages that called the user's code, as a library's search does."""
        parts = {caller: Path(caller).parts for caller in self._callers}
        return {c for c, each in parts.items() if "site-packages" in each and OURS.isdisjoint(each)}

    @contextmanager
    def watching(self) -> Iterator[None]:
        threading.settrace(self._enter)
        sys.settrace(self._enter)
        try:
            yield
        finally:
            sys.settrace(None)
            threading.settrace(None)

    def stack_of(self, error: BaseException | None) -> list[Place]:
        """The user's lines in the traceback of the error's first cause."""
        while error and error.__cause__:
            error = error.__cause__
        stack, entry = [], error.__traceback__ if error else None
        while entry:
            if path := self._files.get(entry.tb_frame.f_code.co_filename):
                stack.append((path, entry.tb_lineno))
            entry = entry.tb_next
        return stack

    def _enter(self, frame: FrameType, *_: object) -> Callable[..., Any] | None:
        if frame.f_code.co_filename not in self._files:
            return None
        if frame.f_back:
            self._callers.add(frame.f_back.f_code.co_filename)
        return self._step

    def _step(self, frame: FrameType, event: str, _: object) -> Callable[..., Any]:
        place = self._files[frame.f_code.co_filename], frame.f_lineno
        self.hits[place] += event == "line"
        hits = self.hits[place]
        # Looking costs far more than counting, so it thins out: at 1 to 6, 9, 16, 25 and so on.
        if hits <= _FIRST_HITS or (math.isqrt(hits) ** 2 == hits and hits < 1000):
            shared = {n: frame.f_globals[n] for n in frame.f_code.co_names if n in frame.f_globals}
            for name, value in (shared | frame.f_locals).items():
                if name.isidentifier():
                    with suppress(Exception):  # The user's objects may refuse any question.
                        _note(self.names[place], name, value)
        return self._step


def _note(names: Names, name: str, value: object) -> None:
    if isinstance(value, ModuleType | type):
        return
    names[name] |= traits_of(value)
    if name.count(".") < _DEEPEST and "object" in names[name] and "game" not in names[name]:
        fields = [*getattr(value, "__dict__", ()), *_fields_of_class(type(value))]
        for field in fields[:_MOST_ATTRIBUTES] if _is_transparent(type(value)) else ():
            with suppress(Exception):
                _note(names, f"{name}.{field}", getattr(value, field))


def _is_transparent(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    return package == "types" or package not in _OPAQUE


def _fields_of_class(kind: type) -> list[str]:
    """Its slots, its properties, and the values that its objects share."""
    members = (each for base in kind.__mro__[:-1] for each in vars(base).items())
    return [
        name
        for name, member in members
        if not (
            name.startswith(("__", "_abc", "mctscheck_"))
            or callable(member)
            or isinstance(member, classmethod)
        )
    ]


def traits_of(value: Any) -> set[str]:
    """Its sort (none, flag, number, text, function, or "type:" and a name), and finer traits."""
    if value is None:
        return {"none"}
    if isinstance(value, bool):
        return {"flag"}
    if isinstance(value, Real):
        number = float(value)
        size = "count" if number > 1 and number.is_integer() else "fraction"
        return {"number", {0.0: "zero", 1.0: "one", -1.0: "minus one"}.get(number, size)}
    if isinstance(value, str):
        return {"text"}
    if callable(value):
        return {"function"}
    kind = type(value)
    traits = {f"type:{kind.__name__}"}
    if isinstance(value, list | set | dict | tuple):
        items = (type(item).__name__ for item in islice(value, 1))
        held = ("number" if name in ("int", "float") else f"type:{name}" for name in items)
        return {*traits, "collection", *(f"of:{sort}" for sort in held)}
    if isinstance(value, Random):
        return {"type:Random"}
    if all(callable(getattr(kind, name, None)) for name in _GAME_METHODS):
        return traits | {"game"}
    for base in kind.__mro__[:-1]:
        for name, method in vars(base).items():
            if isinstance(method, FunctionType) and not name.startswith("_"):
                needed = method.__code__.co_argcount - len(method.__defaults__ or ()) - 1
                traits.add(f"method:{name}:{needed}")
    return traits | {"object"}
