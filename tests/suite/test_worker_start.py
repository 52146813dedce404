"""A worker that cannot be started is not blamed on the engine."""

import sys

import pytest

import mctscheck
from mctscheck import InputError


def refusal(folder, source="def search(game, state, iterations, seed): ..."):
    (folder / "mine.py").write_text(source)
    with pytest.raises(InputError) as refused:
        mctscheck.check(str(folder / "mine.py"), only="move.legal", jobs=1)
    return str(refused.value)


def test_a_worker_that_cannot_import_the_suite(tmp_path, monkeypatch):
    (tmp_path / "msgspec.py").write_text("raise ImportError('a broken install')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    told = refusal(tmp_path)
    assert "could not start a worker process (exit status 1)" in told
    assert "a broken install" in told
    assert "calls exit" not in told


def test_a_python_that_is_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    told = refusal(tmp_path)
    assert "could not start a worker process" in told
    assert "no-python" in told


def test_an_engine_that_exits_as_it_is_imported_is_still_blamed(tmp_path):
    told = refusal(tmp_path, "import os; os._exit(3)")
    assert "Something calls exit" in told
    assert "could not start" not in told
