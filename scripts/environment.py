"""The checkout's own .venv, for the scripts beside this file. They run on any system."""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str = "") -> None:
    """Install this checkout into .venv, unless that is up to date."""
    if not PYTHON.exists():
        python = os.environ.get("PYTHON", sys.executable)
        if subprocess.call([python, "-c", "import sys; sys.exit(sys.version_info < (3, 14))"]):
            print("mctscheck needs Python 3.14 or later. Name one with PYTHON=...", file=sys.stderr)
            sys.exit(2)
        _run(python, "-m", "venv", str(VENV))
    stamp = VENV / f"installed-{extras or 'core'}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv ...", file=sys.stderr, flush=True)
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = f".[{extras}]" if extras else "."
    _run(str(PYTHON), *install, "--constraint", "constraints.txt", "--editable", project)
    _run(str(PYTHON), "-m", "compileall", "-q", "spec", "oracle", "engine", "suite")
    stamp.write_bytes(wanted)


def become(*arguments: str) -> None:
    """Hand over to the Python of .venv, with its signals and its exit status."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl-C reaches both, and this one has to keep waiting.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def _run(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)
