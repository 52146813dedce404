"""A worker process, seen from outside: it is watched for death, time and memory."""

import os
import pickle
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Event
from typing import Any

import psutil

from mctscheck import system
from mctscheck.adapters.children import Log, Outbox, family_of, in_background, kill
from mctscheck.cases import Case
from mctscheck.running.current_call import HEADER_SIZE, CurrentCall
from mctscheck.running.progress import Work
from mctscheck.running.stacks import Stacks
from mctscheck.running.tasks import Load, Loaded, Refused
from mctscheck_spec.game import InputError

_WATCH_EVERY = 0.1
_SECONDS_TO_END = 2
_NO_MORE_REPLIES = object()
_NOT_STARTED = "mctscheck could not start a worker process"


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
    program = "mctscheck.running.worker"

    def __init__(self, load: Load, halt: Event | None = None, hash_seed: int = 0) -> None:
        self._load = load
        self._halt = halt or Event()
        self._open = ExitStack()
        call_file, self._stacks = (
            self._open.enter_context(TemporaryFile()).fileno()  # noqa: SIM115
            for _ in range(2)
        )
        os.write(call_file, bytes(HEADER_SIZE))
        self._call = CurrentCall(call_file)
        self._open.callback(self._call.close)
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        self._requests = Outbox(open(requests, "wb", buffering=0))  # noqa: SIM115
        self._open.callback(self._requests.close)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        in_background(self._receive, replies)
        settings = {
            "PYTHONHASHSEED": str(hash_seed),
            "PYTHONSAFEPATH": "",
            # Otherwise an engine that prints a symbol would crash where the locale lacks it.
            "PYTHONIOENCODING": "utf-8:backslashreplace",
        }
        try:
            # multiprocessing would run the caller's script again, and cannot set the hash seed.
            self._child = system.start_apart(
                [sys.executable, "-P", "-m", self.program],
                [their_requests, their_replies, call_file, self._stacks],
                bufsize=0,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | settings,
            )
        except OSError as error:
            self._open.close()
            raise InputError(
                f"{_NOT_STARTED}: {error}\n  Check that the Python at {sys.executable!r} can be "
                "run, and that the system has room for another process."
            ) from None
        finally:
            os.close(their_requests)
            os.close(their_replies)
        assert self._child.stdout
        self._log = Log(self._child.stdout)
        self._killed = False
        self.work = Work()
        """What it has asked of the engine, when it was last looked at."""
        self._open.callback(lambda: self._kill(family_of(self._child)))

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
        self._requests.send(pickle.dumps(request))
        while not self._halt.is_set():
            self.work = self._call.work
            try:
                reply = self._replies.get(timeout=_WATCH_EVERY)
            except Empty:
                self._watch()
                continue
            if reply is _NO_MORE_REPLIES:
                raise self._death()
            if isinstance(reply, Refused):
                raise InputError(reply.message)
            if isinstance(reply, Exception):
                raise reply
            return reply
        raise Halted

    def close(self) -> None:
        self._open.close()

    def _receive(self, descriptor: int) -> None:
        try:
            with open(descriptor, "rb") as pipe:
                while True:
                    self._replies.put(pickle.load(pipe))
        except EOFError, OSError, pickle.UnpicklingError:
            self._replies.put(_NO_MORE_REPLIES)
        except Exception as error:
            self._replies.put(error)

    def _watch(self) -> None:
        if self._child.poll() is not None:
            raise self._death()
        if seconds := self._call.overrun():
            cause = (
                "A loop never ends, or threads wait for each other. If the engine is only slow, "
            )
            raise self._stop(f"no answer within {seconds:.0f} s", cause + "raise --timeout.")
        limit = self._load.options.memory
        if max(map(_resident, family_of(self._child)), default=0) > limit * 2**20:
            cause = "Something grows without end. If the engine needs this much, raise --memory."
            raise self._stop(f"the engine took more than {limit:,} MiB of memory", cause)

    def _stop(self, summary: str, cause: str) -> WorkerDied:
        family = family_of(self._child)
        self._requests.close()  # The worker writes its stacks, and ends.
        self._await_end(family)
        evidence = Stacks(self._stacks).user_lines + self._log.last_lines()
        return WorkerDied(summary, cause, evidence, self._call.case(), costly=True)

    def _death(self) -> WorkerDied:
        self._await_end(family_of(self._child))
        status, stacks = self._child.returncode, Stacks(self._stacks)
        evidence = self._log.last_lines()
        crash = system.crash_of(status) or stacks.fatal_error
        if not self._call.ever_posted:
            summary = f"{_NOT_STARTED} ({crash or f'exit status {status}'})"
            cause = (
                f"Your engine has not run yet. A worker is a new process of {sys.executable}, "
                "which must be able to import mctscheck and its dependencies. Install them for "
                "that Python, and check that no file on PYTHONPATH hides one of its modules. "
                "It does not see changes to sys.path."
            )
        elif crash:
            summary = f"the engine's process died: {crash}"
            cause = "Native code crashed, or the system ran out of memory."
            evidence = stacks.user_lines + evidence
        else:
            summary = f"the engine ended its process, with status {status}"
            cause = "Something calls exit. Return a move, or raise an exception."
        return WorkerDied(summary, cause, evidence, self._call.case(), costly=False)

    def _await_end(self, family: list[psutil.Process]) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_SECONDS_TO_END)
        self._kill(family)

    def _kill(self, family: list[psutil.Process]) -> None:
        """Only once: afterwards its process id may be another's."""
        if not self._killed:
            self._killed = True
            # The first reaches descendants that left the group, the second those without a parent.
            kill(family)
            system.kill_family(self._child.pid)
            self._child.wait()


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
