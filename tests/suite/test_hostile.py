"""Whatever an engine does, the check ends with a finding and leaves no process."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
from calibration.common import ROOT, examine, failures


@pytest.mark.parametrize(
    ("name", "rule", "words"),
    [
        ("hangs", "engine.answers", ["no answer within", "in hangs"]),
        ("floods_for_ever", "engine.answers", ["no answer within", "It printed"]),
        ("exits", "engine.answers", ["with status 3", "giving up"]),
        ("calls_exit", "engine.answers", ["SystemExit", "sys.exit(0)"]),
        ("segfaults", "engine.answers", ["Segmentation fault", "ctypes.string_at(0)"]),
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


def test_printing_is_harmless():
    assert examine("catalogue.hostile:chatters", only="tree.counts").verdict == "pass"


@pytest.mark.slow
def test_a_slow_engine_is_not_called_hung():
    report = examine("catalogue.hostile:is_slow", only="engine.answers", timeout=1)
    assert report.verdict == "pass"


def test_the_time_limit_gives_no_verdict():
    report = examine("catalogue.hostile:hangs", time_limit=0.5)
    assert (report.verdict, report.complete) == ("error", False)
    assert "time limit" in report.message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_an_interrupted_check(tmp_path, number):
    os.mkfifo(tmp_path / "pids")
    command = [sys.executable, "-m", "mctscheck", "check", "catalogue.hostile:starts_a_helper"]
    check = subprocess.Popen(
        [*command, "--jobs=1", "--report=out"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests")},
        stdout=subprocess.DEVNULL,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    started = [psutil.Process(int(pid)) for pid in (tmp_path / "pids").read_text().split()]
    check.send_signal(number)
    status = check.wait()
    _, left = psutil.wait_procs(started, timeout=5)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []
    if number != signal.SIGKILL:
        report = json.loads((tmp_path / "out/report.json").read_text())
        assert (status, report["complete"], report["verdict"]) == (130, False, "error")
