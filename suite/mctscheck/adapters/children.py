"""Another process, and the pipes to it.

Only a blocking read or write works on a pipe on every system. So whatever must not wait is left
to a thread, which also closes its pipe.
"""

from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from subprocess import Popen
from threading import Thread
from typing import IO, TYPE_CHECKING

from mctscheck.adapters.tracebacks import log_lines

if TYPE_CHECKING:
    import psutil

CHUNK = 1 << 16
_TAIL = 4096
_LAST_WORDS_SECONDS = 1


def in_background(work: Callable[..., object], *arguments: object) -> Thread:
    thread = Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def write_all(pipe: IO[bytes], message: bytes) -> None:
    """An unbuffered pipe may take only a part at a time."""
    unsent = memoryview(message)
    while unsent:
        unsent = unsent[pipe.write(unsent) :]


class Outbox:
    """Writes to an unbuffered pipe without making the sender wait for a reader."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._queue: SimpleQueue[bytes] = SimpleQueue()
        in_background(self._write, pipe)

    def send(self, message: bytes) -> None:
        self._queue.put(message)

    def close(self) -> None:
        self._queue.put(b"")

    def _write(self, pipe: IO[bytes]) -> None:
        # A reader that has died is noticed by the end of its replies.
        with suppress(OSError), pipe:
            while message := self._queue.get():
                write_all(pipe, message)


class Log:
    """Drains an unbuffered pipe, and keeps only its end, so a flood costs no memory."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._tail = b""
        self._reader = in_background(self._read, pipe)

    def last_lines(self) -> tuple[str, ...]:
        """For a process that has ended. A descendant may still hold the pipe open."""
        self._reader.join(_LAST_WORDS_SECONDS)
        return log_lines(self._tail)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(CHUNK):
                self._tail = (self._tail + chunk)[-_TAIL:]


def family_of(child: Popen[bytes]) -> list[psutil.Process]:
    """The process and its descendants, or nothing once it has ended."""
    import psutil  # Most workers never need it.

    with suppress(psutil.Error):
        if child.returncode is None:
            head = psutil.Process(child.pid)
            return [head, *head.children(recursive=True)]
    return []


def kill(family: list[psutil.Process]) -> None:
    import psutil

    for member in family:
        with suppress(psutil.Error):
            member.kill()
