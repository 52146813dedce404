"""The call that a worker is in. It is kept in a file, which outlives a crash."""

import os
import struct
import time

import msgspec

from mctscheck.cases import Case

_HEADER = struct.Struct("ddq")
"""When the call began, the seconds that it may take (0 between calls), and the case's size."""


class CurrentCall:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def post(self, case: Case | None, seconds: float) -> None:
        body = msgspec.msgpack.encode(case)
        os.pwrite(self._descriptor, _HEADER.pack(time.monotonic(), seconds, len(body)) + body, 0)

    def clear(self) -> None:
        """The case stays: an engine's thread can still bring the process down."""
        os.pwrite(self._descriptor, struct.pack("dd", 0, 0), 0)

    def overrun(self) -> float | None:
        """The seconds that the call was given, if it has taken longer."""
        began, seconds, _ = self._header()
        return seconds if 0 < seconds < time.monotonic() - began else None

    def case(self) -> Case | None:
        body = os.pread(self._descriptor, self._header()[2], _HEADER.size)
        try:
            return msgspec.msgpack.decode(body, type=Case | None)
        except msgspec.DecodeError:
            return None  # The process died while it wrote.

    def _header(self) -> tuple[float, float, int]:
        return _HEADER.unpack(
            os.pread(self._descriptor, _HEADER.size, 0).ljust(_HEADER.size, b"\0")
        )
