"""Sound and faulty engines for the suite to be tested on. All labels are model-labelled.

`SOUND` and `FAULTY` list them as `labels.Entry` records. Both are built on first use, so that a
worker imports only the module of the engine that it runs.
"""

from importlib import import_module
from pkgutil import iter_modules

KINDS = ("function", "live", "feature")


def __getattr__(name):
    if name not in ("SOUND", "FAULTY"):
        raise AttributeError(f"module 'catalogue' has no attribute {name!r}")
    for kind in KINDS:
        package = import_module(f"catalogue.{kind}")
        for module in iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")
    # Sorted, because the order of import depends on what the process has run before.
    entries = sorted(import_module("catalogue.labels").ENTRIES, key=lambda entry: entry.target)
    return [entry for entry in entries if (entry.rule is None) == (name == "SOUND")]
