"""Whatever an engine does, the check ends with a finding and leaves no process."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from calibration.common import ROOT, examine, failures

from mctscheck import InputError
from mctscheck.adapters.wire import WireEngine
from mctscheck.system import join_command

CRASH = "0xC0000005" if os.name == "nt" else "Segmentation fault"


@pytest.mark.parametrize(
    ("name", "rule", "words"),
    [
        ("hangs", "engine.answers", ["no answer within", "in hangs"]),
        ("floods_for_ever", "engine.answers", ["no answer within", "It printed"]),
        ("exits", "engine.answers", ["with status 3", "giving up"]),
        ("calls_exit", "engine.answers", ["SystemExit", "sys.exit(0)"]),
        ("segfaults", "engine.answers", ["process died", CRASH, "from_address(8)"]),
        ("aborts", "engine.answers", ["process died: Abort", "os.abort()"]),
        ("hangs_in_native_code", "engine.answers", ["no answer within", "itertools.repeat(0)"]),
        ("reads_input", "engine.answers", ["EOFError"]),
        ("raises", "engine.answers", ["ZeroDivisionError", "hostile.py, line", "[0] // 0"]),
        ("returns_text", "engine.answers", ["'left' (str), not an int"]),
        ("returns_a_pair", "engine.answers", ["(tuple), not an int"]),
        ("returns_its_own_nodes", "engine.answers", ["where a Node belongs"]),
        ("returns_nan", "tree.values", ["W=nan"]),
        ("returns_a_cycle", "tree.shape", ["cycle"]),
    ],
)
def test_trouble_is_a_finding(name, rule, words):
    timeout = 1 if "no answer within" in words else 30
    report = examine(f"catalogue.hostile:{name}", only="tree.*", timeout=timeout)
    assert (report.verdict, report.fix_first) == ("fail", rule)
    finding = failures(report)[rule].finding
    assert all(word in " ".join([finding.summary, *finding.evidence]) for word in words)
    assert finding.case.rule == rule


def test_memory_is_limited():
    report = examine("catalogue.hostile:eats_memory", memory=200)
    assert "more than 200 MiB" in failures(report)["engine.answers"].message


def test_a_hang_ends_the_run_at_once():
    report = examine("catalogue.hostile:hangs", timeout=1)
    assert not report.complete
    assert sum(result.cases for result in report.rules) == 1


def test_a_crash_on_a_finished_game_is_a_warning_and_the_run_goes_on():
    report = examine("catalogue.hostile:segfaults_at_the_end", only=["move.terminal", "play.win"])
    assert [result.status for result in report.rules] == ["warn", "pass"]
    assert report.verdict == "pass"


def test_printing_is_harmless(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert examine("catalogue.hostile:chatters", only="tree.counts").verdict == "pass"


@pytest.mark.slow
def test_a_slow_engine_is_not_called_hung():
    report = examine("catalogue.hostile:is_slow", only="engine.answers", timeout=1)
    assert report.verdict == "pass"


def test_the_time_limit_gives_no_verdict():
    report = examine("catalogue.hostile:hangs", time_limit=0.5)
    assert (report.verdict, report.complete) == ("error", False)
    assert "time limit" in report.message


def living(folder):
    """Those processes of the file `pids` that do not end."""
    started = []
    for pid in (folder / "pids").read_text().split():
        with suppress(psutil.NoSuchProcess):
            started.append(psutil.Process(int(pid)))
    deadline = time.monotonic() + 30
    while (left := list(filter(_lives, started))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def _lives(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_helper_does_not_outlive_the_engine_that_started_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert examine("catalogue.hostile:abandons_a_helper", only="move.legal").verdict == "fail"
    assert living(tmp_path) == []


def test_a_helper_does_not_outlive_a_program_that_is_closed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    script = "import catalogue.hostile as h; h.start_a_helper(); print('hi', flush=True); input()"
    with pytest.raises(InputError, match="'hi' is not JSON"):
        WireEngine(join_command([sys.executable, "-c", script]), 30)
    assert living(tmp_path) == []


# Windows sends Ctrl-C only through a console, which a test may lack. So the check raises it itself.
RAISES_ON_REQUEST = """
import os, signal, threading
from mctscheck.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
def wait():
    while not os.path.exists("signal"):
        threading.Event().wait(0.05)
    signal.raise_signal(int(open("signal").read()))
threading.Thread(target=wait, daemon=True).start()
main()
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "kill"])
def test_no_process_outlives_an_interrupted_check(tmp_path, name):
    arguments = ["check", "catalogue.hostile:starts_a_helper", "--jobs=1", "--report=out"]
    check = subprocess.Popen(
        [sys.executable, "-c", RAISES_ON_REQUEST, *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests")},
        stdout=subprocess.DEVNULL,
    )
    while not (tmp_path / "pids").exists():
        assert check.poll() is None
        time.sleep(0.05)
    if name == "kill":
        check.kill()
    elif os.name == "nt":
        (tmp_path / "number").write_text(str(signal.Signals[name].value))
        (tmp_path / "number").replace(tmp_path / "signal")
    else:
        check.send_signal(signal.Signals[name])
    status = check.wait()
    assert living(tmp_path) == []
    if name != "kill":
        report = json.loads((tmp_path / "out/report.json").read_text())
        assert (status, report["complete"], report["verdict"]) == (130, False, "error")
