"""Pickling the user's functions by value, while they keep their module's own globals.

cloudpickle would send such a function by name, which loses a change to it, or with a copy of its
globals, which parts it from the module's other functions.
"""

import io
import marshal
import sys
from collections.abc import Callable, Sequence
from functools import reduce
from importlib import import_module
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from mctscheck.adapters.loading import import_file
from mctscheck.adapters.tracebacks import is_library

_FUNCTION_PARTS = ("__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__dict__")
# Later versions record which strings are shared, and that differs between processes.
_MARSHAL_VERSION = 2


def module_of(value: Any) -> ModuleType | None:
    """The module whose globals a function uses, or that defines a class."""
    if not isinstance(value, FunctionType):
        return sys.modules.get(getattr(value, "__module__", ""))
    module = sys.modules.get(value.__globals__.get("__name__", ""))
    return module if getattr(module, "__dict__", None) is value.__globals__ else None


def address_of(module: ModuleType) -> str:
    """Its name, or the path of a lone file: pytest loads those under names of its own."""
    file = vars(module).get("__file__")
    if not file or not file.endswith(".py") or is_library(module):
        return module.__name__
    return module.__name__ if Path(file).with_name("__init__.py").exists() else str(file)


def module_at(address: str) -> ModuleType:
    return import_file(Path(address)) if address.endswith(".py") else import_module(address)


class LivePickler(cloudpickle.Pickler):  # type: ignore[misc]
    copied: Sequence[ModuleType]
    meet: Callable[[Any], None]

    @classmethod
    def bytes_of(
        cls,
        value: Any,
        copied: Sequence[ModuleType] = (),
        meet: Callable[[Any], None] = lambda _: None,
    ) -> bytes | None:
        """None if it cannot be pickled. `meet` is told each function, class and module in it."""
        pickler = cls(buffer := io.BytesIO())
        pickler.copied, pickler.meet = copied, meet
        try:
            pickler.dump(value)
        except Exception:  # An object's own __reduce__ may raise anything.
            meet(type(value))
            return None
        return buffer.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if not issubclass(type(value), FunctionType | type | ModuleType):
            return NotImplemented
        self.meet(value)
        module = value if isinstance(value, ModuleType) else module_of(value)
        if module and self._is_imported_afresh(module):
            address = address_of(module)
            if isinstance(value, ModuleType):
                return module_at, (address,)
            if isinstance(value, FunctionType):
                code = marshal.dumps(value.__code__, _MARSHAL_VERSION)
                parts = [getattr(value, name) for name in _FUNCTION_PARTS]
                cells = [cell.cell_contents for cell in value.__closure__ or ()]
                return _empty_function, (address, code), (parts, cells), None, None, _fill_function
            if "<locals>" not in value.__qualname__:
                return _class_at, (address, value.__qualname__)
        return super().reducer_override(value)

    def _is_imported_afresh(self, module: ModuleType) -> bool:
        return not (module.__name__ == "__main__" or module in self.copied or is_library(module))


def _class_at(address: str, qualified_name: str) -> Any:
    return reduce(getattr, qualified_name.split("."), module_at(address))


def _empty_function(address: str, marshalled: bytes) -> FunctionType:
    code = marshal.loads(marshalled)
    cells = tuple(CellType() for _ in code.co_freevars)
    return FunctionType(code, vars(module_at(address)), closure=cells)


def _fill_function(function: FunctionType, state: tuple[list[Any], list[Any]]) -> None:
    parts, contents = state
    for name, part in zip(_FUNCTION_PARTS, parts, strict=True):
        setattr(function, name, part)
    for cell, content in zip(function.__closure__ or (), contents, strict=True):
        cell.cell_contents = content
