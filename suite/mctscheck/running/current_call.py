"""The call that a worker is in. It is kept in a file, which outlives a crash."""

import mmap
import os
import time

import msgspec

from mctscheck.cases import Case
from mctscheck.running.progress import Work

# The file starts with five numbers, which both processes map into memory. The case follows.
_DEADLINE, _SECONDS, _CASE_SIZE, _ITERATIONS, _MOVES = range(5)
HEADER_SIZE = 5 * 8
_BETWEEN_CALLS = 0.0


class CurrentCall:
    def __init__(self, descriptor: int) -> None:
        """The file must be at least HEADER_SIZE long."""
        self._descriptor = descriptor
        self._map = mmap.mmap(descriptor, HEADER_SIZE)
        self._header = memoryview(self._map).cast("d")

    def post(self, case: Case | None, seconds: float) -> None:
        os.lseek(self._descriptor, HEADER_SIZE, os.SEEK_SET)
        self._header[_CASE_SIZE] = os.write(self._descriptor, msgspec.msgpack.encode(case))
        self._header[_SECONDS] = seconds
        self._header[_DEADLINE] = time.monotonic() + seconds

    def clear(self) -> None:
        """The case stays: an engine's thread can still bring the process down."""
        self._header[_DEADLINE] = _BETWEEN_CALLS

    def count(self, work: Work) -> None:
        self._header[_ITERATIONS] += work.iterations
        self._header[_MOVES] += work.moves

    @property
    def work(self) -> Work:
        """Of all the calls that have ended."""
        return Work(self._header[_ITERATIONS], self._header[_MOVES])

    @property
    def ever_posted(self) -> bool:
        """Loading the engine is posted too, so until then none of the user's code has run."""
        return self._header[_SECONDS] > 0

    def overrun(self) -> float | None:
        """The seconds that the call was given, if it has taken longer."""
        now = time.monotonic()
        return self._header[_SECONDS] if _BETWEEN_CALLS < self._header[_DEADLINE] < now else None

    def case(self) -> Case | None:
        """Only once the worker has ended, as both processes share one position in the file."""
        os.lseek(self._descriptor, HEADER_SIZE, os.SEEK_SET)
        body = os.read(self._descriptor, int(self._header[_CASE_SIZE]))
        try:
            return msgspec.msgpack.decode(body, type=Case | None)
        except msgspec.DecodeError:
            return None  # The process died while it wrote.

    def close(self) -> None:
        self._header.release()
        self._map.close()
