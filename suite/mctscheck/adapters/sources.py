"""Describing a Python object so that a worker process can get it too."""

import sys
from pathlib import Path
from pickle import PicklingError
from typing import Any

import cloudpickle

from mctscheck.adapters.engines import Source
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
    if module is None or file is None or module.__name__ == "__main__":
        return Source("pickled", name, _pickled(engine, name), search_path)
    in_package = Path(file).with_name("__init__.py").exists()
    if getattr(module, name, None) is engine:
        location = module.__name__ if in_package else _shortest(Path(file))
        return Source("named", f"{location}:{name}", search_path=search_path)
    if in_package:
        return Source("pickled", name, _pickled(engine, name), search_path)
    # A test file may have been loaded under a name that no other process can import.
    cloudpickle.register_pickle_by_value(module)
    try:
        return Source("pickled", name, _pickled(engine, name), search_path)
    finally:
        cloudpickle.unregister_pickle_by_value(module)


def _shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _pickled(engine: Any, name: str) -> bytes:
    try:
        return bytes(cloudpickle.dumps(engine))
    except (PicklingError, TypeError) as error:
        raise InputError(
            f"{name} cannot be sent to a worker process: {error}. Define it at the top level of "
            'a file, and pass "FILE.py:NAME"'
        ) from None
