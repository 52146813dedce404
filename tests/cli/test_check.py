"""`check`, `replay` and `init`, as a user runs them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr
from itertools import islice

import pytest
from calibration.common import ROOT

import mctscheck
from mctscheck.cli import progress
from mctscheck.system import join_command

QUICK = ("--only", "play.opponent", "--jobs", "1")


@pytest.fixture
def engines(tmp_path):
    for name in ("plain_uct.py", "cooperative.py"):
        shutil.copy(ROOT / "examples" / name, tmp_path)


def test_a_failure_is_explained_saved_and_replayed(run_cli, engines, tmp_path):
    done = run_cli("check", "cooperative.py:search", *QUICK, "--report", "my out")
    assert done.returncode == 1
    assert "Likely cause: Selection maximises" in done.stdout
    report = json.loads((tmp_path / "my out/report.json").read_text())
    assert (report["verdict"], report["rules"][0]["status"]) == ("fail", "fail")
    replay = re.search("Replay: mctscheck (.*) cooperative.py:search", done.stdout)[1]
    for engine, status in [("cooperative.py", 1), ("plain_uct.py", 0)]:
        typed = f"{join_command([sys.executable])} -m mctscheck {replay} {engine}"
        again = subprocess.run(typed, shell=True, cwd=tmp_path, capture_output=True)
        assert (again.returncode, b"play.opponent" in again.stdout) == (status, True)


@pytest.mark.parametrize("encoding", ["cp1251", "cp1252"])
def test_output_survives_a_pipe_that_is_not_utf8(run_cli, engines, tmp_path, encoding):
    (tmp_path / "cooperative.py").rename(tmp_path / "\u265e.py")
    settings = {"env": os.environ | {"PYTHONIOENCODING": encoding}, "encoding": encoding}
    checked = run_cli("check", "\u265e.py", *QUICK, "--report", "out", **settings)
    replayed = run_cli("replay", "out/cases/play.opponent.json", "\u265e.py", **settings)
    for done in (checked, replayed):
        assert (done.returncode, "+- " in done.stdout, "Error" in done.stderr) == (1, True, False)
    assert "\\u265e2.py" in run_cli("init", "\u265e2.py", **settings).stdout


def test_a_glob_of_rules_is_not_matched_against_files(run_cli, engines, tmp_path):
    (tmp_path / "move.lengths").touch()
    assert run_cli("check", "plain_uct.py", "--only", "move.le*", "--jobs=1").returncode == 0


def test_nothing_is_written_into_the_users_folder(run_cli, engines, tmp_path):
    shutil.copy(ROOT / "examples/live_uct.py", tmp_path)
    before = sorted(tmp_path.rglob("*"))
    assert run_cli("check", "live_uct.py:Engine", "--only", "reroot.count").returncode == 0
    assert run_cli("check", "cooperative.py", *QUICK).returncode == 1
    assert sorted(tmp_path.rglob("*")) == before


def test_replay_needs_neither_hypothesis_nor_z3_nor_numba(run_cli, tmp_path):
    engine = "catalogue.live.faulty_cancel:AttachesEarly"
    run_cli("check", engine, "--only", "cancel.atomic", "--report", "out")
    for name in ("hypothesis", "z3", "numba"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    done = run_cli("replay", "out/cases/cancel.atomic.json", engine)
    assert (done.returncode, done.stdout[:18]) == (1, "FAIL cancel.atomic")


@pytest.mark.parametrize(
    ("source", "name", "words"),
    [
        (None, "mine.py:search", "there is no file mine.py"),
        ("import missing", "mine.py:search", "install it"),
        ("def search(:", "mine.py:search", "Mend the syntax in mine.py, line 1"),
        ("def find(a, b, c, d): ...", "mine.py:search", "after the colon: find"),
        ("def search(state): ...", "mine.py:search", "must take (game, state, iterations, seed)"),
        ("class Engine: ...", "mine.py:Engine", "must take (game, state, seed)"),
        ("import os; os._exit(4)", "mine.py:search", "with status 4"),
        ("import mctscheck; mctscheck.adapter(supports={'luck'})", "mine:search", "Choose from"),
    ],
)
def test_an_engine_that_cannot_be_loaded_exits_2(run_cli, tmp_path, source, name, words):
    if source:
        (tmp_path / "mine.py").write_text(source)
    done = run_cli("check", name, "--jobs", "1")
    assert done.returncode == 2
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_several_engines_are_summed_up_and_none_stops_the_rest(run_cli, engines, tmp_path):
    names = ["gone.py", "catalogue.hostile:segfaults", "cooperative.py", "plain_uct.py"]
    done = run_cli("check", *names, *QUICK, "--report", "out")
    verdicts = re.findall(r"ERROR|FAIL|PASS", done.stdout.rpartition("Verdict")[2])
    assert (done.returncode, verdicts) == (1, ["ERROR", "FAIL", "FAIL", "PASS"])
    assert len(list(tmp_path.glob("out/*/report.json"))) == 4


def test_an_unwritable_folder_is_refused_before_the_engine_is_loaded(run_cli, tmp_path):
    (tmp_path / "file").touch()
    done = run_cli("check", "gone.py", "--report", "file/out")
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)


def test_init_writes_an_adapter_that_passes_and_never_overwrites(run_cli, tmp_path):
    command = run_cli("init").stdout.partition("with: mctscheck ")[2]
    assert run_cli(*shlex.split(command), "--strict", "--only", "tree.*").returncode == 0
    (tmp_path / "mcts_adapter.py").write_text("mine")
    assert run_cli("init").returncode == 2
    assert (tmp_path / "mcts_adapter.py").read_text() == "mine"


def verdicts_in(folder):
    return [json.loads(path.read_text())["verdict"] for path in folder.rglob("report.json")]


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ([], ["gone.py"], ["error"]),
        ([], ["plain_uct.py", "--only", "nothing"], []),
        ([], ["plain_uct.py", "--efort", "quick"], []),
        ([], ["gone.py", "lost.py"], ["error", "error"]),
        (["plain_uct.py:search"], ["gone.py"], ["error"]),
    ],
)
def test_no_earlier_pass_outlives_a_run(run_cli, engines, tmp_path, first, second, left):
    run_cli("check", "plain_uct.py", *first, "--only", "move.legal", "--jobs=1", "--report=out")
    assert set(verdicts_in(tmp_path / "out")) == {"pass"}
    assert run_cli("check", *second, "--report", "out").returncode == 2
    assert verdicts_in(tmp_path / "out") == left
    assert len(list((tmp_path / "out").rglob("junit.xml"))) == len(left)


def test_from_python_an_engine_that_cannot_be_loaded_is_reported_too(tmp_path):
    mctscheck.check(f"{ROOT}/examples/plain_uct.py", only="move.legal", jobs=1, report=tmp_path)
    with pytest.raises(mctscheck.InputError):
        mctscheck.check("gone.py", jobs=1, report=tmp_path)
    assert verdicts_in(tmp_path) == ["error"]


@pytest.mark.parametrize(
    ("source", "option"),
    [
        ("search = adapter(waive={'move.legal': 'old'})(search)", "--only=move.legal"),
        ("", "--require=cancel.atomic"),
    ],
)
def test_a_failure_without_a_case_leaves_nothing_behind(run_cli, engines, tmp_path, source, option):
    (tmp_path / "mine.py").write_text(f"from plain_uct import *\n{source}")
    (tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    done = run_cli("check", "mine.py", "--only=move.legal", option, env=environment)
    assert (done.returncode, list((tmp_path / "temporary").iterdir())) == (1, [])


def test_a_long_check_shows_signs_of_life_in_a_pipe(monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.01)
    reading, writing = os.pipe()
    with (
        open(reading) as log,
        open(writing, "w") as stream,
        redirect_stderr(stream),
        progress.showing_progress("mine.py") as note,
    ):
        assert log.readline().startswith("Checking mine.py: no task done yet, after ")
        note.tasks(3, 40)
        assert any("3 of 40 tasks done" in line for line in islice(log, 1000))
