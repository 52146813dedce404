"""Describing a Python object so that a worker process gets that very object."""

import sys
from pathlib import Path
from pickle import PicklingError, dumps
from types import ModuleType
from typing import Any

from mctscheck.adapters.engines import Source
from mctscheck.adapters.tracebacks import is_library
from mctscheck_spec.game import InputError


def source_of(engine: Any, command: str | None = None) -> Source:
    if command is not None:
        if engine is not None:
            raise InputError("give an engine or a command, not both")
        return Source("exec", command)
    search_path = tuple(sys.path)
    if isinstance(engine, str):
        return Source("named", engine, search_path=search_path)
    name = getattr(engine, "__name__", type(engine).__name__)
    module = sys.modules.get(getattr(engine, "__module__", ""))
    file = getattr(module, "__file__", None)
    copied = []
    if module and file and module.__name__ != "__main__":
        in_package = Path(file).with_name("__init__.py").exists()
        if getattr(module, name, None) is engine:
            location = module.__name__ if in_package else _shortest(Path(file))
            slots = _slots(engine, [], (module, name))
            return Source("named", f"{location}:{name}", b"", search_path, slots)
        # A test file may have been loaded under a name that no other process can import.
        copied = [] if in_package or is_library(module) else [module]
    pickle = _pickled(engine, name, copied)
    return Source("pickled", name, pickle, search_path, _slots(engine, copied))


def _shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _slots(
    engine: Any, copied: list[ModuleType], home: tuple[ModuleType, str] | None = None
) -> bytes:
    from mctscheck.adapters.snapshot import Snapshot

    return dumps(Snapshot(engine, copied, home).slots)


def _pickled(engine: Any, name: str, copied: list[ModuleType]) -> bytes:
    import cloudpickle

    for module in copied:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(engine))
    except (PicklingError, TypeError) as error:
        raise InputError(
            f"{name} cannot be sent to a worker process: {error}. Define it at the top level of "
            'a file, and pass "FILE.py:NAME"'
        ) from None
    finally:
        for module in copied:
            cloudpickle.unregister_pickle_by_value(module)
