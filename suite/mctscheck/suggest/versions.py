"""Loading one version of an engine after another into the same worker."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from os.path import realpath

from msgspec.structs import replace

from mctscheck.adapters.engines import Source, load_engine
from mctscheck.adapters.tracebacks import is_library
from mctscheck.cases import Case, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Digest
from mctscheck.observe.harness import Harness
from mctscheck.observe.pace import Pace
from mctscheck.running.current_call import CurrentCall
from mctscheck.running.tasks import Load
from mctscheck.subgames import LOADED
from mctscheck.suggest.watchdog import Watchdog


class Versions:
    """The harness's host. A version is a new import of all the user's modules; libraries stay."""

    def __init__(self, load: Load, notice: CurrentCall) -> None:
        self._load, self._notice = load, notice
        self._source: Source = load.source
        self._foreign = set(sys.modules)
        self._search_path = list(sys.path)
        self._watchdog = Watchdog()
        self._pace = Pace(0.0)
        self._harness: Harness | None = None
        self._last: Subject | None = None
        self.slack = load.options.timeout
        """The seconds that a call may take beyond what the speed of all versions predicts."""

    def load(self, edited: dict[str, bytes], *, same_game: bool = True) -> Subject:
        """Raises InputError if that version cannot be loaded."""
        self._source = replace(self._load.source, edited=tuple(edited.items()))
        subject = Subject(self._import())
        if self._last and same_game:
            # Making or finding the probes takes longer than most versions survive.
            for new, old in (
                (subject.built, self._last.built),
                (subject.probes, self._last.probes),
            ):
                vars(new).update(vars(old) | {"merges_lines": new.merges_lines})
        self._last = subject
        return subject

    def files(self) -> dict[str, str]:
        """The real path of each file that can be edited, by the name that its code has for it."""
        loaders = (getattr(sys.modules[name], "__loader__", None) for name in self._own_modules())
        return {
            each.path: realpath(each.path) for each in loaders if isinstance(each, SourceFileLoader)
        }

    def calling(self, case: Case, seconds: float) -> None:
        self._notice.post(None, seconds + self._load.options.timeout)
        if case.searches and self._harness:
            self._watchdog.arm(self._harness.engine.seconds + self.slack)

    def returned(self) -> None:
        self._watchdog.disarm()
        self._notice.clear()

    def afresh(self, searches: Sequence[Search], hash_seed: int) -> list[Digest]:
        """New modules stand in for a new process. The whole check uses a real one."""
        with self._aside():
            harness = self._import()
            return [harness.search(search).digest for search in searches]

    def _import(self) -> Harness:
        for name in self._own_modules():
            del sys.modules[name]
        sys.path[:] = self._search_path
        self._notice.post(None, self._load.options.timeout + 15)
        try:
            engine = load_engine(self._source, self._load.options.timeout)
        finally:
            self._notice.clear()
        self._harness = Harness(engine, self._load.options, self)
        self._harness.pace = self._pace
        return self._harness

    def _own_modules(self) -> list[str]:
        for name in sys.modules.keys() - self._foreign:
            module = sys.modules[name]
            # Native code cannot be loaded twice.
            is_python = (getattr(module, "__dict__", {}).get("__file__") or ".py").endswith(".py")
            if not (is_python and hasattr(module, "__dict__")) or is_library(module):
                self._foreign.add(name)
        return list(sys.modules.keys() - self._foreign)

    @contextmanager
    def _aside(self) -> Iterator[None]:
        modules = {name: sys.modules[name] for name in self._own_modules()}
        books, harness = dict(LOADED), self._harness
        try:
            yield
        finally:
            sys.modules.update(modules)
            LOADED.update(books)
            self._harness = harness
