"""One interface to an engine, whichever way it came in."""

import inspect
import pickle
import sys
from dataclasses import fields
from typing import Any, Literal, Protocol

from msgspec import Struct

from mctscheck.adapters.loading import load_named
from mctscheck.adapters.overlay import import_edited
from mctscheck.adapters.own_live import OwnLive
from mctscheck.adapters.rulebook import Rulebook, load_rulebooks, rulebook_of, usable
from mctscheck.adapters.watched import Watch
from mctscheck.cases import Position, Search
from mctscheck.declarations import Declarations, declarations_of
from mctscheck.subgames import Subgame
from mctscheck_spec.game import InputError
from mctscheck_spec.needs import Need
from mctscheck_spec.results import Result

_METHODS = {
    Need.REUSE: ("advance",),
    Need.CANCEL: ("cancel",),
    Need.BACKGROUND: ("start", "cancel"),
    Need.DEADLINE: ("search_for",),
    Need.VERSIONS: ("commit", "position", "overwrite"),
}


class Source(Struct, frozen=True):
    """Where an engine comes from, in a form that can be sent to a worker."""

    kind: Literal["named", "exec", "pickled"]
    text: str
    """FILE.py:NAME, the command, or the pickled object's name."""
    pickle: bytes = b""
    search_path: tuple[str, ...] = ()
    """The caller's sys.path, for a check that is started from Python."""
    slots: bytes = b""
    """For an engine that was passed as an object: the pickled slots of its snapshot."""
    edited: tuple[tuple[str, bytes], ...] = ()
    """Real paths, each with the bytes to import in place of that file's own."""

    @property
    def arguments(self) -> list[str]:
        """How a command line names it."""
        if self.kind == "exec":
            return ["--exec", self.text]
        return [self.text if self.kind == "named" else f"FILE.py:{self.text}"]


class Engine(Protocol):
    declarations: Declarations
    offers: frozenset[Need]
    """The live operations."""
    books: list[Rulebook]
    """Its own games; none if it plays the suite's."""
    seconds: float
    """What the next call may take. Only an engine in another process can be held to it here."""

    def search(self, game: Watch, search: Search) -> object:
        """The engine's answer, unchecked."""

    def open(self, game: Watch, position: Position, seed: int) -> Any:
        """A live engine: one that keeps its tree between searches."""

    def close(self) -> None: ...


_BESIDE_THE_TREE = [each for each in fields(Result) if each.name != "tree"]


def state_of(position: Position) -> Any:
    """The state as a live engine's methods take it."""
    return position.state


class PythonEngine:
    def __init__(self, target: Any, name: str) -> None:
        self.target = target
        self.seconds = 0.0
        self.declarations = declarations_of(target)
        own = usable(target.mctscheck_game) if self.declarations.game else None
        self.books = load_rulebooks(self.declarations, own)
        self.offers: frozenset[Need] = frozenset()
        if not inspect.isclass(target):
            _require_signature(target, name, "game", "state", "iterations", "seed")
            return
        _require_signature(target, name, "game", "state", "seed")
        _require_signature(getattr(target, "search", None), f"{name}.search", "self", "iterations")
        offers = {Need.THREADS}
        for need, methods in _METHODS.items():
            if hasattr(target, methods[0]):
                if missing := [method for method in methods if not hasattr(target, method)]:
                    raise InputError(f"{name} has {methods[0]}() but no {missing[0]}(). Add it")
                offers.add(need)
        self.offers = frozenset(offers)

    def search(self, game: Watch, search: Search) -> object:
        position = search.position
        if not self.offers:
            return self.target(game.handed, _handed_state(position), search.iterations, search.seed)
        live = self.open(game, position, search.seed)
        answer = live.search(search.iterations)
        if not hasattr(live, "tree"):
            return answer
        is_result = hasattr(answer, "tree" if position.is_own else "action")
        if isinstance(answer, Result):
            # A subclass may have another constructor, so the fields are copied into a plain one.
            kept = {each.name: getattr(answer, each.name, None) for each in _BESIDE_THE_TREE}
            return Result(tree=live.tree(), **kept)
        return Result(answer.action if is_result else answer, live.tree())

    def open(self, game: Watch, position: Position, seed: int) -> Any:
        live = self.target(game.handed, _handed_state(position), seed)
        if isinstance(position.game, Subgame):
            return OwnLive(live, rulebook_of(position.game), position.line)
        return live

    def close(self) -> None:
        """A Python engine holds nothing of ours."""


def load_engine(source: Source, timeout: float) -> Engine:
    sys.dont_write_bytecode = True  # The user's folder gets no __pycache__.
    sys.path[:0] = [folder for folder in source.search_path if folder not in sys.path]
    if source.kind == "exec":
        from mctscheck.adapters.wire import WireEngine

        return WireEngine(source.text, timeout)
    if source.edited:
        import_edited(dict(source.edited))
    if source.slots:
        from mctscheck.adapters.snapshot import restore

        restore(pickle.loads(source.slots), source.text)
    if source.kind == "pickled":
        return PythonEngine(pickle.loads(source.pickle), source.text)
    return PythonEngine(load_named(source.text, "search"), source.text)


def _handed_state(position: Position) -> Any:
    if isinstance(position.game, Subgame):
        book = rulebook_of(position.game)
        book.handed = book.fresh(position.line)
        return book.handed
    return position.state


def _require_signature(function: Any, name: str, *parameters: str) -> None:
    wanted = f"({', '.join(parameters)})"
    if not callable(function):
        raise InputError(f"{name} is not callable. It must take {wanted}")
    if inspect.iscoroutinefunction(function):
        raise InputError(f"{name} is async. Wrap it in a plain function that calls asyncio.run")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return  # A compiled function may not tell.
    try:
        signature.bind(*parameters)
    except TypeError:
        raise InputError(f"{name} takes {signature}, but it must take {wanted}") from None
