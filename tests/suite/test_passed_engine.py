"""`mctscheck.check(engine)` checks the engine that it is handed, and not its file."""

import functools
import importlib
import random
import sys
import threading
from unittest.mock import Mock

import pytest
from calibration.common import ROOT

import mctscheck
from mctscheck import InputError

ENGINE = """
import functools, random, threading
import passed_settings

LOCK = threading.Lock()
OFFSET = 0
OPTIONS = {"offset": 0}
calls = 0

class Guarded:
    def __init__(self):
        self.lock, self.offset = threading.Lock(), 0

GUARDED = Guarded()

class Base:
    def inherited(self):
        return 0

class Chooser(Base):
    offset = 0

    @property
    def counted(self):
        return calls

    def method(self, default=0):
        return default

@functools.cache
def cached():
    return 0 * 1

def search(game, state, iterations, seed):
    global calls
    import passed_lazily
    with LOCK:
        calls += 1
    chooser = Chooser()
    assert chooser.counted == calls
    offset = OFFSET + OPTIONS["offset"] + GUARDED.offset + passed_settings.OFFSET + cached()
    offset += chooser.offset + chooser.method() + chooser.inherited() + passed_lazily.OFFSET
    return random.choice(game.actions(state)) + offset
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    before = set(sys.modules)

    def load(name, source):
        (tmp_path / f"{name}.py").write_text(source)
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield load
    for name in set(sys.modules) - before:
        if name.startswith("passed_"):
            del sys.modules[name]


@pytest.fixture
def mine(load):
    load("passed_settings", "OFFSET = 0")
    load("passed_lazily", "OFFSET = 0")
    return load("passed_engine", ENGINE)


def verdict(engine, rule="move.legal"):
    return mctscheck.check(engine, only=rule, jobs=1, effort="quick").verdict


def test_a_constant_that_was_changed_is_checked(load):
    uct = load("passed_uct", (ROOT / "examples/plain_uct.py").read_text())
    assert verdict(uct.search, "select.formula") == "pass"
    uct.C = 0
    assert verdict(uct.search, "select.formula") == "fail"


def test_an_unchanged_engine_may_hold_what_cannot_be_pickled(mine):
    mine.calls = 5
    assert verdict(mine.search) == "pass"


CHANGES = {
    "a dict": lambda mine, patch: patch.setitem(mine.OPTIONS, "offset", 1000),
    "another module": lambda mine, patch: patch.setattr("passed_settings.OFFSET", 1000),
    "a late import": lambda mine, patch: patch.setattr("passed_lazily.OFFSET", 1000),
    "a class attribute": lambda mine, patch: patch.setattr(mine.Chooser, "offset", 1000),
    "a method": lambda mine, patch: patch.setattr(mine.Base, "inherited", lambda self: 1000),
    "a default": lambda mine, patch: patch.setattr(mine.Chooser.method, "__defaults__", (1000,)),
    "beside a lock": lambda mine, patch: patch.setattr(mine.GUARDED, "offset", 1000),
    "a mock": lambda mine, patch: patch.setattr(mine, "cached", Mock(return_value=1000)),
    "a library": lambda mine, patch: patch.setattr(random, "choice", lambda actions: 1000),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_monkeypatch_is_checked(mine, monkeypatch, change):
    CHANGES[change](mine, monkeypatch)
    assert verdict(mine.search) == "fail"


@pytest.mark.parametrize("wrap", [functools.partial, lambda inner: lambda *given: inner(*given)])
def test_a_change_behind_a_wrapper_is_checked(mine, wrap):
    assert verdict(wrap(mine.search)) == "pass"
    mine.OFFSET = 1000
    assert verdict(wrap(mine.search)) == "fail"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ offset\n", "+ offset + 1000\n"),
        ("0 * 1", "1000 * 1"),
        ("    offset = 0\n", "    offset = 0\n    def inherited(self): return 1000\n"),
    ],
)
def test_an_edit_after_the_import_is_not_checked(mine, tmp_path, old, new):
    (tmp_path / "passed_engine.py").write_text(ENGINE.replace(old, new))
    assert verdict(f"{tmp_path / 'passed_engine.py'}:search") == "fail"
    assert verdict(mine.search) == verdict(functools.partial(mine.search)) == "pass"


def test_a_change_that_cannot_be_sent_is_refused(mine):
    mine.cached = threading.Lock()
    with pytest.raises(InputError, match=r"cached of .*passed_engine\.py differs"):
        verdict(mine.search)
