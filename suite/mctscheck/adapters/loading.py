"""Importing what FILE.py:NAME or MODULE:NAME names."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from mctscheck.adapters.tracebacks import OURS, headline, where_raised
from mctscheck_spec.game import InputError


def load_named(text: str, default_name: str) -> Any:
    """Import the object. The user's folder gets no __pycache__."""
    location, colon, name = text.rpartition(":")
    if not colon or not name.isidentifier():
        location, name = text.removesuffix(":"), default_name
    sys.dont_write_bytecode = True
    is_file = location.endswith(".py") or Path(location).name != location
    if is_file and not Path(location).is_file():
        raise InputError(f"there is no file {location}. Name it as FILE.py:{name}")
    try:
        module = import_file(Path(location)) if is_file else _import_module(location)
    except (Exception, SystemExit) as error:
        lines = [f"{location} could not be imported: {headline(error)}", *where_raised(error)]
        raise InputError("\n  ".join([*lines, _mend(error)])) from None
    if not hasattr(module, name):
        own = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", "").split(".")[0] not in OURS
        ]
        raise InputError(
            f"{location} defines no {name!r}. Name one of these after the colon: "
            f"{', '.join(own) or '(it has no function or class)'}"
        )
    return getattr(module, name)


def _import_module(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    return importlib.import_module(name)


def import_file(path: Path) -> ModuleType:
    """The module of that file, under whichever name it has been imported already."""
    path = path.resolve()
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and file.endswith(path.name) and Path(file).resolve() == path:
            return module
    sys.path.insert(0, str(path.parent))
    name = path.stem
    while name in sys.modules:
        name += "_"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("it is not a .py file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _mend(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"Mend the syntax in {Path(error.filename or '').name}, line {error.lineno}."
    if isinstance(error, ModuleNotFoundError):
        return f"Check the name {error.name!r}, or install it in the environment of mctscheck."
    if isinstance(error, ImportError) and "relative import" in str(error):
        return "Name a file inside a package as PACKAGE.MODULE:NAME."
    return 'Mend that line, or move it under `if __name__ == "__main__":`.'
