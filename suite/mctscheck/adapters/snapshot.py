"""Carrying a live engine to a worker, whose own import of its files may give another engine.

A *slot* is a place that the engine's code can read, such as the global `plain_uct.C` or the method
`plain_uct.TreeNode.attach`. The caller records what each slot holds. The worker imports the same
modules, and replaces whatever differs. Pickling everything by value instead would refuse each
engine that holds a lock or a native handle.
"""

import io
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pickle import loads
from types import CodeType, FunctionType, ModuleType
from typing import Any

from msgspec import Struct

from mctscheck.adapters.pickling import LivePickler, address_of, module_at, module_of
from mctscheck.adapters.tracebacks import headline, is_library
from mctscheck_spec.game import InputError

_DEEPEST = 8
"""How far to look into an object that cannot be pickled, for parts that can."""


class Slot(Struct, frozen=True):
    module: str
    """Its address."""
    path: tuple[str, ...]
    """The attributes or keys that lead from the module to the slot."""
    kind: str
    """The name of the value's type."""
    pickle: bytes | None
    members: tuple[str, ...] | None = None
    """For a class, all that it defines: an edit to its file may have added a method."""


class Snapshot:
    """The slots that an engine can reach."""

    def __init__(
        self, engine: Any, copied: Sequence[ModuleType], home: tuple[ModuleType, str] | None
    ) -> None:
        """The engine is a global, at `home`, or travels in a pickle with the modules `copied`."""
        self._copied = copied
        self._package = str(getattr(engine, "__module__", "")).partition(".")[0]
        self._slots: dict[tuple[str, tuple[str, ...]], Slot | None] = {}
        self._met: dict[int, Any] = {}
        self._waiting: deque[Any] = deque()
        self._modules: list[ModuleType] = []
        self._attributes: dict[str, None] = {}
        self._pickled(engine)
        if home:
            self._record(home[0], (home[1],), engine)
        while self._waiting:
            while self._waiting:
                self._follow(self._waiting.popleft())
            # A module can be passed around, so any of the user's functions may read from it.
            for module in self._modules:
                for name in self._attributes.keys() & vars(module).keys():
                    self._record(module, (name,), vars(module)[name])

    @property
    def slots(self) -> tuple[Slot, ...]:
        """Each owner comes before its parts."""
        found = filter(None, self._slots.values())
        return tuple(sorted(found, key=lambda slot: (len(slot.path), slot.module, slot.path)))

    def _meet(self, value: Any) -> None:
        if id(value) not in self._met:
            self._met[id(value)] = value
            self._waiting.append(value)

    def _pickled(self, value: Any) -> bytes | None:
        return LivePickler.bytes_of(value, self._copied, self._meet)

    def _is_own(self, module: ModuleType | None) -> bool:
        if module is None or module.__name__ == "__main__":
            return True
        package = module.__name__.partition(".")[0]
        if package in sys.stdlib_module_names and is_library(module):
            return False
        return package == self._package or not is_library(module)

    def _follow(self, value: Any) -> None:
        if isinstance(value, ModuleType):
            self._modules.append(value)
            return
        module = module_of(value)
        own = self._is_own(module)
        if not own and module and module.__name__.partition(".")[0] in sys.stdlib_module_names:
            return
        path = tuple(value.__qualname__.split("."))
        home = module if _at(module, path) is value else None
        self._record(home, path, value)
        if isinstance(value, FunctionType):
            names = list(_names_in(value.__code__))
            for name in names:
                if name in value.__globals__:
                    self._record(module, (name,), value.__globals__[name])
                elif own and name in sys.modules:
                    self._meet(sys.modules[name])  # It may be imported inside the function.
            if own:
                self._attributes |= dict.fromkeys(names)
        else:
            if own:
                self._record(home, (*path, "__bases__"), value.__bases__)
            for base in value.__bases__:
                self._meet(base)
            for name, member in list(vars(value).items()):
                if not name.startswith(("__", "_abc_")) or isinstance(member, FunctionType):
                    self._record(home, (*path, name), member)

    def _record(self, module: ModuleType | None, path: tuple[str, ...], value: Any) -> None:
        if module is None or module in self._copied or module.__name__ == "__main__":
            self._pickled(value)  # It has no place in a worker, but what it holds may have.
            return
        key = address_of(module), path
        if key in self._slots or (len(path) == 1 and path[0].startswith("__")):
            return
        self._slots[key] = None
        if not self._is_own(module) and not self._is_setting(module, path[-1], value):
            if issubclass(type(value), FunctionType | type | ModuleType):
                self._meet(value)
            return
        if issubclass(type(value), io.IOBase):
            return  # A worker has its own streams.
        pickle = self._pickled(value)
        members = tuple(vars(value)) if issubclass(type(value), type) else None
        self._slots[key] = Slot(*key, type(value).__name__, pickle, members)
        if len(path) >= _DEEPEST or issubclass(type(value), FunctionType | type | ModuleType):
            return
        # A cache or a compiler around a function is pickled by its name alone.
        if pickle is None or (callable(value) and hasattr(value, "__wrapped__")):
            for name, part in list(_parts(value).items()):
                if name == "__wrapped__" or (pickle is None and isinstance(name, str)):
                    self._record(module, (*path, name), part)

    def _is_setting(self, library: ModuleType, name: str, value: Any) -> bool:
        """Whether the user may have put `value` there. The rest is the library's private state."""
        if type(value) in (bool, int, float):
            standard = library.__name__.partition(".")[0] in sys.stdlib_module_names
            return not standard and not name.startswith("_")
        if type(value).__module__ == "unittest.mock":
            return True
        if issubclass(type(value), FunctionType | type):
            home = module_of(value)
            return home is not None and self._is_own(home)
        return False


def restore(slots: Sequence[Slot], engine: str) -> None:
    """Make this process's modules hold what the caller's did, or raise an InputError."""
    missing = object()
    replaced: dict[tuple[int, bytes], Any] = {}
    for slot in slots:
        try:
            *way, name = slot.path
            owner = _at(module_at(slot.module), way)
            here = _at(owner, [name], default=missing)
            if slot.pickle is None:
                if type(here).__name__ != slot.kind:
                    raise ValueError(f"a {slot.kind} cannot be pickled")
            elif here is missing or LivePickler.bytes_of(here) != slot.pickle:
                # Two names for one object still name one object afterwards.
                _, value = replaced.setdefault((id(here), slot.pickle), (here, loads(slot.pickle)))
                _put(owner, name, value)
            elif slot.members is not None:
                for added in vars(here).keys() - set(slot.members):
                    if isinstance(vars(here)[added], FunctionType):
                        delattr(here, added)
        except Exception as error:
            raise InputError(
                f"{engine} cannot be checked as it was passed: {'.'.join(slot.path)} of "
                f"{slot.module} differs from what an import gives, and cannot be sent to a worker "
                f"process ({headline(error)}). Reload the module if you have edited it, or pass "
                '"FILE.py:NAME" to check the file as it is saved'
            ) from None


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str) and constant.isidentifier():
            yield constant  # For getattr.


def _parts(owner: Any) -> Mapping[Any, Any]:
    return owner if isinstance(owner, dict) else getattr(owner, "__dict__", {})


def _at(owner: Any, path: Sequence[str], default: Any = None) -> Any:
    """Reads a class's own members as they are stored, and not as bound or inherited."""
    for name in path:
        owner = owner.__bases__ if name == "__bases__" else _parts(owner).get(name, default)
    return owner


def _put(owner: Any, name: str, value: Any) -> None:
    if isinstance(owner, dict):
        owner[name] = value
    elif name == "__wrapped__":
        owner.__wrapped__.__code__ = value.__code__  # The wrapper holds on to the function itself.
    else:
        setattr(owner, name, value)
