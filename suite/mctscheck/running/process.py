"""A worker process, seen from outside: it is watched for death, time and memory."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Pipe, wait
from threading import Event
from traceback import FrameSummary
from typing import Any

import psutil

from mctscheck.adapters.tracebacks import log_lines, user_lines
from mctscheck.cases import Case
from mctscheck.running.current_call import CurrentCall
from mctscheck.running.tasks import Load, Loaded, Refused
from mctscheck_spec.game import InputError

_WATCH_EVERY = 0.1
_TAIL = 4096
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')


@dataclass
class WorkerDied(Exception):
    """The engine took its worker down, or had to be stopped."""

    summary: str
    cause: str | None
    evidence: tuple[str, ...]
    case: Case | None
    costly: bool
    """It used up a limit, so meeting it again would cost as much again."""


class Halted(Exception):
    """The run was stopped from outside."""


class Process:
    def __init__(self, load: Load, halt: Event | None = None, hash_seed: int = 0) -> None:
        self._load = load
        self._halt = halt or Event()
        self._tail = b""
        self._open = ExitStack()
        self._pipe, theirs = Pipe()
        self._open.enter_context(self._pipe)
        notice, self._stacks = (
            self._open.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            for _ in range(2)
        )
        self._notice = CurrentCall(notice.fileno())
        descriptors = [theirs.fileno(), notice.fileno(), self._stacks.fileno()]
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "mctscheck.running.worker", *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=descriptors,
                env=os.environ | {"PYTHONHASHSEED": str(hash_seed), "PYTHONSAFEPATH": ""},
                start_new_session=True,
            )
        self._open.enter_context(self._child)
        assert self._child.stdout
        self._output = self._child.stdout.fileno()
        self._open.callback(self._kill)

    def start(self) -> Loaded:
        try:
            loaded: Loaded = self.ask(self._load)
        except WorkerDied as lost:
            lines = [
                f"{self._load.source.text} could not be loaded: {lost.summary}",
                *lost.evidence,
            ]
            raise InputError("\n  ".join([*lines, lost.cause or ""]).strip()) from None
        return loaded

    def ask(self, request: object) -> Any:
        with suppress(ConnectionError):  # Its death is told below.
            self._pipe.send(request)
        watched: list[Any] = [self._pipe, self._output]
        looked = time.monotonic()
        while not self._halt.is_set():
            ready = wait(watched, _WATCH_EVERY)
            if self._output in ready and not self._read_output():
                watched.remove(self._output)
            if self._pipe in ready:
                try:
                    reply = self._pipe.recv()
                except (EOFError, ConnectionError):
                    raise self._death() from None
                if isinstance(reply, Refused):
                    raise InputError(reply.message)
                return reply
            if time.monotonic() - looked >= _WATCH_EVERY:
                self._watch()
                looked = time.monotonic()
        raise Halted

    def close(self) -> None:
        self._open.close()

    def _read_output(self) -> bool:
        chunk = os.read(self._output, 1 << 16)
        self._tail = (self._tail + chunk)[-_TAIL:]
        return bool(chunk)

    def _watch(self) -> None:
        if self._child.poll() is not None:
            raise self._death()
        if seconds := self._notice.overrun():
            cause = (
                "A loop never ends, or threads wait for each other. If the engine is only slow, "
            )
            raise self._stop(f"no answer within {seconds:.0f} s", cause + "raise --timeout.")
        limit = self._load.options.memory
        if max(map(_resident, self._family()), default=0) > limit * 2**20:
            cause = "Something grows without end. If the engine needs this much, raise --memory."
            raise self._stop(f"the engine took more than {limit:,} MiB of memory", cause)

    def _stop(self, summary: str, cause: str) -> WorkerDied:
        family = self._family()
        self._child.send_signal(signal.SIGTERM)  # The worker writes its stacks, and ends.
        self._await_end(family)
        return WorkerDied(summary, cause, self._evidence(), self._notice.case(), costly=True)

    def _death(self) -> WorkerDied:
        self._await_end()
        status = self._child.returncode
        if status is not None and status < 0:
            summary = f"the engine's process died: {signal.strsignal(-status)}"
            cause = "Native code crashed, or the system ran out of memory."
        else:
            summary = f"the engine ended its process, with status {status}"
            cause = "Something calls exit. Return a move, or raise an exception."
        return WorkerDied(summary, cause, self._evidence(), self._notice.case(), costly=False)

    def _await_end(self, family: Sequence[psutil.Process] = ()) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self._kill(family)
        if wait([self._output], 0):
            self._read_output()

    def _evidence(self) -> tuple[str, ...]:
        lines: list[str] = []
        for stack in (
            os.pread(self._stacks.fileno(), 1 << 16, 0).decode(errors="replace").split("\n\n")
        ):
            frames = [FrameSummary(file, int(n), name) for file, n, name in _FRAME.findall(stack)]
            lines += user_lines(frames[::-1], libraries=False)
        return (*dict.fromkeys(lines), *log_lines(self._tail))

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._child.returncode is None:
                worker = psutil.Process(self._child.pid)
                return [worker, *worker.children(recursive=True)]
        return []

    def _kill(self, family: Sequence[psutil.Process] = ()) -> None:
        for member in family or self._family():
            with suppress(psutil.Error):
                member.kill()
        # The group also holds the descendants whose parents have ended.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
