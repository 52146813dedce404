"""The decorators that enter an engine's class into the catalogue.

A live class stays a class. Any other is replaced by its adapter function, which keeps the class
as `.engine` for further subclassing. Keywords go to `@adapter`, over the class's own declarations.
"""

from typing import NamedTuple

from mctscheck import adapter


class Entry(NamedTuple):
    target: str
    kind: str
    """The package that the engine stands in: one of `catalogue.KINDS`."""
    rule: str | None = None
    """The rule that must fail (under --strict, for a should); None for a sound engine."""
    cause: str | None = None
    """The id of its one true cause; None if the suite has none for it."""
    mistake: str = ""
    hangs: bool = False


ENTRIES = []


def sound(**declarations):
    return _entering(declarations)


def faulty(rule, cause, mistake, *, hangs=False, **declarations):
    return _entering(declarations, rule=rule, cause=cause, mistake=mistake, hangs=hangs)


def as_adapter(engine, **declarations):
    declare = adapter(**engine.declarations() | declarations)
    if engine.live:
        return declare(engine)

    def search(game, state, iterations, seed):
        return engine(game, state, seed).search(iterations)

    search.engine = engine
    search.__module__ = engine.__module__
    search.__name__ = search.__qualname__ = engine.__name__
    return declare(search)


def _entering(declarations, **labels):
    def enter(engine):
        kind = engine.__module__.split(".")[1]
        ENTRIES.append(Entry(f"{engine.__module__}:{engine.__name__}", kind, **labels))
        return as_adapter(engine, **declarations)

    return enter
