"""A program's standard streams, as one JSON object a line."""

import os
import shlex
import subprocess
import time
from contextlib import suppress
from select import select
from typing import TypeVar

import msgspec

from mctscheck.adapters.tracebacks import log_lines, quote
from mctscheck.adapters.wire_messages import MAX_LINE, Request, Silence, WireFault
from mctscheck_spec.game import InputError

Message = TypeVar("Message")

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
    """A running engine. Its streams never block, so that silence can be timed."""

    def __init__(self, command: str) -> None:
        pipe = subprocess.PIPE
        try:
            words = shlex.split(command) or [""]
            self._child = subprocess.Popen(words, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"cannot start {command!r}: {reason}") from None
        assert self._child.stdin
        assert self._child.stdout
        assert self._child.stderr
        self._input, self._output = self._child.stdin.fileno(), self._child.stdout.fileno()
        self._errors = self._child.stderr.fileno()
        os.set_blocking(self._input, False)
        self._readable = [self._output, self._errors]
        self._heard = bytearray()
        self._log = b""

    def exchange(self, request: Request | None, kind: type[Message], seconds: float) -> Message:
        """Send `request`, if any, and read one line."""
        if request and self._heard:
            what = f"the program wrote {_quoted(self._heard)} when nothing was asked"
            raise WireFault(what, _ONE_LINE)
        unsent = memoryview(msgspec.json.encode(request) + b"\n" if request else b"")
        deadline, scanned = time.monotonic() + seconds, 0
        while (end := self._heard.find(b"\n", scanned)) < 0 and len(self._heard) <= MAX_LINE:
            scanned = len(self._heard)
            if self._output not in self._readable:
                raise self._death()
            if (left := deadline - time.monotonic()) <= 0:
                mend = "End each message with a line break, and flush it. If the engine is only "
                what = f"the program was silent for {seconds:.0f} s{self._so_far()}"
                raise Silence(what, mend + "slow, raise --timeout.", log_lines(self._log))
            if self._listen(left, sending=bool(unsent)):
                try:
                    unsent = unsent[os.write(self._input, unsent) :]
                except BrokenPipeError:
                    unsent = unsent[:0]  # Its death is told above.
        line = bytes(self._heard if end < 0 else self._heard[:end])
        del self._heard[: len(line) + 1]
        return decode(line, kind)

    def close(self) -> None:
        with self._child:
            self._child.kill()

    def _listen(self, seconds: float, sending: bool = False) -> bool:
        """Take in what the program writes. Returns whether it is ready for more input."""
        ready, writable, _ = select(self._readable, [self._input] * sending, [], seconds)
        for stream in ready:
            if not (chunk := os.read(stream, 1 << 16)):
                self._readable.remove(stream)
            elif stream == self._output:
                self._heard += chunk
            else:
                self._log = (self._log + chunk)[-4096:]
        return bool(writable)

    def _so_far(self) -> str:
        return f", after the unfinished line {_quoted(self._heard)}" if self._heard else ""

    def _death(self) -> WireFault:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self._listen(0)
        what = f"the program ended with status {self._child.returncode}{self._so_far()}"
        return WireFault(what, "Serve requests until the input ends.", log_lines(self._log))


def _quoted(line: bytes | bytearray) -> str:
    return quote(repr(line[:400].decode(errors="replace").rstrip("\r\n")))
