import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A shell's background job ignores Ctrl-C, and the tests that send one would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def run_cli(tmp_path):
    """Runs the command in a process of its own, in an empty folder."""

    def run(*arguments, **more):
        environment = os.environ | {"COLUMNS": "500", "TMPDIR": str(tmp_path.parent)}
        environment["PYTHONIOENCODING"] = "utf-8"
        environment["PYTHONPATH"] = os.pathsep.join([str(ROOT / "tests"), str(ROOT / "examples")])
        command = [sys.executable, "-m", "mctscheck", *map(str, arguments)]
        settings = {
            "cwd": tmp_path,
            "env": environment,
            "capture_output": True,
            "encoding": "utf-8",
        }
        return subprocess.run(command, **settings | more)

    return run
