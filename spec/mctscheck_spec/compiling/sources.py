"""Finds all the Python that a compiled function is made from, so that none of it goes stale."""

from array import array
from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from mctscheck_spec.checked import is_own
from mctscheck_spec.compiling.vocabulary import NotCompilable

COMPILER = ("buffers.py", "intrinsics.py", "jit.py", "methods.py", "vocabulary.py")

_as_compiled: dict[Hashable, Any] = {}
"""Each function and method as numba first saw it. numba never looks at it again."""


def shape_of(value: Any) -> object:
    """Equal for values of one compiled type. Faster than numba's own test, and by class."""
    if isinstance(value, tuple):
        return type(value), *[
            kind if (kind := type(item)) in (int, float, bool) else shape_of(item) for item in value
        ]
    if hasattr(value, "dtype"):
        return value.dtype, value.ndim, value.flags.num
    return memoryview(value).format if isinstance(value, array | memoryview) else type(value)


def classes_in(value: Any) -> list[type]:
    """The NamedTuple classes in `value`, at any depth."""
    if not isinstance(value, tuple):
        return []
    own = [type(value)] if hasattr(value, "_fields") else []
    return own + [cls for item in value for cls in classes_in(item)]


class Sources:
    """The functions and methods that `entry` can reach, given arguments of `classes`."""

    def __init__(self, entry: FunctionType, classes: list[type], replaced: Collection[Any]) -> None:
        self._methods: set[tuple[type, str]] = set()
        self._functions = [entry]
        self._fields = [vars(cls).get("_fields") for cls in classes]
        for function in self._functions:
            found = [value for _, value in _free_values(function)]
            helpers = [f for f in found if isinstance(f, FunctionType) and f not in replaced]
            for name in _names(function.__code__):
                for cls in classes:
                    if isinstance(method := getattr(cls, name, None), FunctionType):
                        self._methods.add((cls, name))
                        helpers.append(method)
            self._functions += [f for f in dict.fromkeys(helpers) if f not in self._functions]
        self.callees = self._functions[1:]
        self._foreign = [f for f in self._functions if not is_own(f)]
        self.built_in = not self._foreign and all(map(is_own, classes))
        """Only then is the code cached on disk."""

    def digest(self, salt: str) -> str:
        parts = [
            salt,
            repr(self._fields),
            *(repr(_content(function)) for function in self._functions),
        ]
        parts += [Path(__file__).with_name(name).read_text() for name in COMPILER]
        return sha256("\n".join(parts).encode()).hexdigest()[:20]

    def require_unchanged(self) -> None:
        now: dict[Hashable, Any] = {function: _content(function) for function in self._foreign}
        now |= {(cls, name): getattr(cls, name, None) for cls, name in self._methods}
        for place, content in now.items():
            if _as_compiled.setdefault(place, content) != content:
                name = place[1] if isinstance(place, tuple) else getattr(place, "__name__", place)
                raise NotCompilable(
                    f"{name}(), or a constant that it reads, has changed since it was compiled: "
                    "define the game and its functions anew, or restart Python"
                )


@lru_cache(maxsize=1024)
def _names(code: CodeType) -> tuple[str, ...]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return *code.co_names, *(name for each in inner for name in _names(each))


@lru_cache(maxsize=1024)
def _instructions(code: CodeType) -> Any:
    return code.co_code, code.co_names, [_content(each) for each in code.co_consts]


def _free_values(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """What `function` reads from outside: globals, their modules' attributes, and closures."""
    names = _names(function.__code__)
    for name in filter(function.__globals__.__contains__, names):
        value = function.__globals__[name]
        if not isinstance(value, ModuleType):
            yield name, value
        elif value.__name__ not in ("math", "numpy"):
            yield from ((each, vars(value)[each]) for each in names if each in vars(value))
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        yield name, cell.cell_contents


def _content(thing: Any) -> Any:
    """All that compiling freezes of `thing`, in a form that is the same in every process."""
    if isinstance(thing, FunctionType):
        outside = [
            (name, _content(value.__code__ if isinstance(value, FunctionType) else value))
            for name, value in _free_values(thing)
        ]
        return _content(thing.__code__), thing.__defaults__, outside
    if isinstance(thing, CodeType):
        return _instructions(thing)
    return thing.tobytes() if hasattr(thing, "tobytes") else repr(thing)
