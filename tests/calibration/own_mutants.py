"""Mutants of the model, and of the engine's commit, cancel and re-root code: what kills each?

Each mutant runs in a fork, which has the libraries loaded, and stops at its first kill.
"""

import importlib
import multiprocessing
import os
import signal
import sys
import tomllib
from collections import Counter
from enum import IntEnum
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

from calibration.common import ROOT, page, share, table
from calibration.mutating import mutants_of

_LIVE_METHODS = "position commit overwrite search start cancel advance tree _search _reroot"
MODEL = dict.fromkeys(sorted((ROOT / "spec/mctscheck_spec/model").glob("[a-z]*.py")), ("",))
ENGINE = {
    ROOT / "engine/mctscheck_engine" / file: scopes
    for file, scopes in {
        "versioned.py": ("",),
        "ownership.py": ("",),
        "live.py": tuple(f"Engine.{name}" for name in _LIVE_METHODS.split()),
        "searcher.py": ("Stop", "Searcher.advance"),
        "worker.py": ("Worker.keep",),
        "tree.py": ("find_child", "copy_subtree", "copy_slot"),
    }.items()
}
"""Each file, and the beginnings of the names of what is mutated in it."""

ONE_MODEL_TESTS = ["tests/proofs/test_one_model.py", "tests/proofs/test_interleavings.py"]
ENGINE_TESTS = ["tests/engine/test_live.py", "tests/engine/test_ownership.py", *ONE_MODEL_TESTS]
CPU_SECONDS, SECONDS = 10, 40
"""For one test or theorem. The slowest takes about 4 s."""


class Fate(IntEnum):
    SURVIVED = 0
    CRASHED_PROVE = 10
    UNPROVED = 11
    FAILED_A_TEST = 12
    HUNG = 13


def measure_model(jobs):
    fates = _fates(MODEL, lambda path: by_proofs(path) or by_tests(ONE_MODEL_TESTS))
    counts = Counter(fates.values())
    by_prove = counts[Fate.UNPROVED] + counts[Fate.CRASHED_PROVE]
    summary = (
        f"`mctscheck prove` alone kills {by_prove} of {len(fates)}, {counts[Fate.CRASHED_PROVE]} "
        f"of them by an exception. The one-model tests kill {counts[Fate.FAILED_A_TEST]} more, and "
        f"{counts[Fate.HUNG]} run out of time."
    )
    return _page("Mutants of the model", "model-mutants", summary, fates)


def measure_engine(jobs):
    # Compiling takes seconds, and only worker.py treats compiled trees apart.
    fates = _fates(ENGINE, lambda path: by_tests(ENGINE_TESTS, compiled=path.stem == "worker"))
    counts = Counter(fates.values())
    summary = (
        f"Of {len(fates)} mutants, {counts[Fate.FAILED_A_TEST]} fail a test and "
        f"{counts[Fate.HUNG]} hang one."
    )
    title = "Mutants of the engine's commit, cancel and re-root code"
    return _page(title, "engine-mutants", summary, fates)


def all_mutants(files):
    for path, scopes in files.items():
        for mutant in mutants_of(path.read_text(), lambda name, s=scopes: name.startswith(s)):
            yield path, mutant


def equivalents():
    return tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text())


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def _fates(files, judge):
    for library in ("z3", "hypothesis.strategies", "numpy"):
        importlib.import_module(library)
    first = next(iter(files))
    assert fate_of(first, first.read_text(), judge) == Fate.SURVIVED, "the original fails"
    fates = {}
    for path, mutant in all_mutants(files):
        fates[name_of(path), mutant.label] = fate = fate_of(path, mutant.source, judge)
        print(fate.name, name_of(path), mutant.label, flush=True)
    return fates


def fate_of(path, source, judge):
    fork = multiprocessing.get_context("fork").Process(target=_live, args=(path, source, judge))
    fork.start()
    fork.join()
    return Fate.HUNG if fork.exitcode in (-signal.SIGALRM, -signal.SIGPROF) else Fate(fork.exitcode)


def _live(path, source, judge):
    """Import the project afresh with `source` in place of the file, and exit with the verdict."""
    usual = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        compile(source, path, "exec") if Path(loader.path) == path else usual(loader, name)
    )
    for name in [name for name in sys.modules if name.startswith("mctscheck")]:
        del sys.modules[name]
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os.chdir(ROOT)
    _wind_up()
    os._exit(judge(path))


def _wind_up():
    signal.alarm(SECONDS)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)


def by_proofs(path):
    def is_about_it(theorem):
        return any(cls.__module__.endswith(f".{path.stem}") for cls in theorem.model.__mro__)

    try:
        from mctscheck_spec.proofs import THEOREMS, prover

        for theorem in [*filter(is_about_it, THEOREMS.values())] or THEOREMS.values():
            _wind_up()
            if prover.prove(theorem).status != "proved":
                return Fate.UNPROVED
    except Exception:
        return Fate.CRASHED_PROVE
    return Fate.SURVIVED


class _Watch:
    def pytest_runtest_setup(self):
        _wind_up()

    def pytest_runtest_logreport(self, report):
        if report.failed:
            os._exit(Fate.FAILED_A_TEST)


def by_tests(files, *, compiled=False):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
    options += [] if compiled else ["-k", "not compiled"]
    return Fate.FAILED_A_TEST if pytest.main([*options, *files], [_Watch()]) else Fate.SURVIVED


def _page(title, part, summary, fates):
    reasons = equivalents()
    survivors = {
        (file, label): reasons.get(file, {}).get(label)
        for (file, label), fate in fates.items()
        if fate == Fate.SURVIVED
    }
    rows = []
    for file in dict.fromkeys(file for file, _ in fates):
        own = [key for key in fates if key[0] == file]
        real = [key for key in own if not survivors.get(key)]
        rows.append([file, *(share(key not in survivors for key in keys) for keys in (own, real))])
    listed = [[file, f"`{label}`", why or "**A gap.**"] for (file, label), why in survivors.items()]
    text = page(
        title,
        part,
        summary,
        table(["File", "Killed, of all", "Of the non-equivalent"], rows),
        "The survivors, with the reason why each is equivalent. These labels are model-labelled.",
        table(["File", "Mutant", "Reason"], listed),
    )
    return text, all(survivors.values())
