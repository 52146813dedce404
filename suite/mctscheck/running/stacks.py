"""Where a worker's threads stood when it crashed or was stopped. They are written to a file."""

import faulthandler
import os
import re
import time
from traceback import FrameSummary

from mctscheck.adapters.tracebacks import user_lines

_STOPPED = "Stopped:"
_HEADINGS = f"Fatal Python error:|Windows fatal exception:|Timeout|{_STOPPED}"
_FRAME = r'File "(.*)", line (\d+) in (.*)'
_HEARTBEAT_SECONDS = 0.25
_LONGEST = 1 << 16


def write_when_stuck(descriptor: int, timeout: float) -> None:
    """Runs for ever in a thread. Native code that keeps the GIL would keep `write` from running.

    The timer needs no GIL. It is put off for as long as Python runs, because reading the stacks of
    a running thread can crash.
    """
    while True:
        faulthandler.dump_traceback_later(timeout + 2 * _HEARTBEAT_SECONDS, file=descriptor)
        time.sleep(_HEARTBEAT_SECONDS)


def write(descriptor: int) -> None:
    os.write(descriptor, f"{_STOPPED}\n".encode())
    faulthandler.dump_traceback(descriptor)


class Stacks:
    """The last that a worker wrote before it ended. It may have outlived earlier ones."""

    def __init__(self, descriptor: int) -> None:
        os.lseek(descriptor, max(0, os.fstat(descriptor).st_size - _LONGEST), os.SEEK_SET)
        text = os.read(descriptor, _LONGEST).decode(errors="replace").replace("\r", "")
        self._text = re.split(f"(?m)^(?={_HEADINGS})", text)[-1]

    @property
    def fatal_error(self) -> str | None:
        found = re.match("Fatal Python error: (.*)", self._text)
        return found[1] if found else None

    @property
    def user_lines(self) -> tuple[str, ...]:
        lines: list[str] = []
        for stack in self._text.split("\n\n"):
            frames = [FrameSummary(f, int(n), name) for f, n, name in re.findall(_FRAME, stack)]
            lines += user_lines(frames[::-1], libraries=False)
        return tuple(dict.fromkeys(lines))
