"""A program's standard streams, as one JSON object a line."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from typing import IO, TypeVar

import msgspec

from mctscheck import system
from mctscheck.adapters.children import CHUNK, Log, Outbox, family_of, in_background, kill
from mctscheck.adapters.tracebacks import quote
from mctscheck.adapters.wire_messages import MAX_LINE, Request, Silence, WireFault
from mctscheck_spec.game import InputError

Message = TypeVar("Message")

_SECONDS_TO_END = 2
_ONE_LINE = "Write each reply as one line of JSON, and everything else to standard error."


def decode(line: bytes, kind: type[Message]) -> Message:
    """The message on one line. Raises a WireFault that quotes the line."""
    came = _quoted(line)
    if len(line) > MAX_LINE:
        mend = "Export the tree only to some depth, and end each reply with a line break."
        raise WireFault(f"a line is longer than {MAX_LINE // 2**20} MiB; it began {came}", mend)
    try:
        return msgspec.json.decode(line, type=kind)
    except msgspec.ValidationError as error:
        mend = "See spec/wire.schema.json for the fields and their types."
        raise WireFault(f"the line {came} is no {kind.__name__.lower()}: {error}", mend) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if "truncated" in str(error) and line.strip():
            raise WireFault(f"the line {came} is only part of a message", _ONE_LINE) from None
        raise WireFault(f"the line {came} is not JSON", _ONE_LINE) from None


class Program:
    """A running engine. No call waits on its streams, so that silence can be timed."""

    def __init__(self, command: str) -> None:
        try:
            words = system.split_command(command)
            self._child = Popen(words, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"cannot start {command!r}: {reason}") from None
        assert self._child.stdin
        assert self._child.stdout
        assert self._child.stderr
        self._requests, self._log = Outbox(self._child.stdin), Log(self._child.stderr)
        self._heard = bytearray()
        self._chunks: SimpleQueue[bytes] = SimpleQueue()
        self._wanted: SimpleQueue[bool] = SimpleQueue()
        in_background(self._read, self._child.stdout)

    def exchange(self, request: Request | None, kind: type[Message], seconds: float) -> Message:
        """Send `request`, if any, and read one line. After a WireFault, close the program."""
        if request and self._heard:
            what = f"the program wrote {_quoted(self._heard)} when nothing was asked"
            raise WireFault(what, _ONE_LINE)
        if request:
            self._requests.send(msgspec.json.encode(request) + b"\n")
        deadline, scanned = time.monotonic() + seconds, 0
        while (end := self._heard.find(b"\n", scanned)) < 0 and len(self._heard) <= MAX_LINE:
            scanned = len(self._heard)
            self._heard += self._listen(deadline, seconds)
        line = bytes(self._heard if end < 0 else self._heard[:end])
        del self._heard[: len(line) + 1]
        return decode(line, kind)

    def close(self) -> None:
        kill(family_of(self._child))
        self._child.kill()
        self._child.wait()
        self._requests.close()
        self._wanted.put(False)

    def _read(self, pipe: IO[bytes]) -> None:
        """A chunk at a time, so that a flood waits in the pipe, and not in our memory."""
        with pipe:
            while self._wanted.get():
                self._chunks.put(pipe.read(CHUNK))

    def _listen(self, deadline: float, seconds: float) -> bytes:
        self._wanted.put(True)
        try:
            if (left := deadline - time.monotonic()) <= 0:
                raise Empty
            chunk = self._chunks.get(timeout=left)
        except Empty:
            self.close()
            mend = "End each message with a line break, and flush it. If the engine is only "
            what = f"the program was silent for {seconds:.0f} s{self._so_far()}"
            raise Silence(what, mend + "slow, raise --timeout.", self._log.last_lines()) from None
        if not chunk:
            raise self._death()
        return chunk

    def _so_far(self) -> str:
        return f", after the unfinished line {_quoted(self._heard)}" if self._heard else ""

    def _death(self) -> WireFault:
        with suppress(TimeoutExpired):
            self._child.wait(_SECONDS_TO_END)
        status = self._child.returncode
        ending = "closed its standard output" if status is None else f"ended with status {status}"
        mend = "Serve requests until the input ends."
        return WireFault(f"the program {ending}{self._so_far()}", mend, self._log.last_lines())


def _quoted(line: bytes | bytearray) -> str:
    return quote(repr(line[:400].decode(errors="replace").rstrip("\r\n")))
