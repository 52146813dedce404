"""A program's standard streams, as one JSON object a line."""

import math
import time
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Event

import msgspec

from mctscheck import system
from mctscheck.adapters.children import CHUNK, Log, family_of, in_background, kill, write_all
from mctscheck.adapters.tracebacks import quote
from mctscheck.adapters.wire_messages import MAX_LINE, Request, Silence, WireFault
from mctscheck_spec.game import InputError

_WATCH_EVERY = 0.1
_SECONDS_TO_END = 2
_ONE_LINE = "Write each reply as one line of JSON, and everything else to standard error."


def decode[Message: msgspec.Struct](line: bytes, kind: type[Message]) -> Message:
    """The message on one line. Raises a WireFault that quotes the line."""
    came = _quoted(line)
    if len(line) > MAX_LINE:
        mend = "Export the tree only to some depth, and end each reply with a line break."
        raise WireFault(f"a line is longer than {MAX_LINE // 2**20} MiB; it began {came}", mend)
    try:
        return msgspec.json.decode(line, type=kind)
    except msgspec.ValidationError as error:
        fields = ", ".join(field.encode_name for field in msgspec.structs.fields(kind))
        mend = (
            f"Send one JSON object, and correct what is named above. Its fields can be: {fields}."
        )
        raise WireFault(f"the line {came} is no {kind.__name__.lower()}: {error}", mend) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if "truncated" in str(error) and line.strip():
            raise WireFault(f"the line {came} is only part of a message", _ONE_LINE) from None
        raise WireFault(f"the line {came} is not JSON", _ONE_LINE) from None


class Program:
    """A running engine. It is killed if it keeps an exchange waiting for too long."""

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
        self._input, self._output = self._child.stdin, self._child.stdout
        self._log = Log(self._child.stderr)
        self._heard = bytearray()
        self._deadline = math.inf
        self._timed_out = self._has_spoken = self._has_answered = False
        self._closed = Event()
        in_background(self._kill_when_late)

    def exchange[Message: msgspec.Struct](
        self, request: Request | None, kind: type[Message], seconds: float
    ) -> Message:
        """Send `request`, if any, and read one line."""
        if request and self._heard:
            what = f"the program wrote {_quoted(self._heard)} when nothing was asked"
            raise WireFault(what, _ONE_LINE)
        self._deadline, scanned = time.monotonic() + seconds, 0
        try:
            if request:
                with suppress(OSError):  # Its death is told below.
                    write_all(self._input, msgspec.json.encode(request) + b"\n")
            while (end := self._heard.find(b"\n", scanned)) < 0 and len(self._heard) <= MAX_LINE:
                scanned = len(self._heard)
                if not (chunk := self._output.read(CHUNK)):
                    break
                self._heard += chunk
        finally:
            self._deadline = math.inf
        if self._timed_out:
            raise self._silence(seconds)
        if end < 0 and len(self._heard) <= MAX_LINE:
            raise self._death()
        line = bytes(self._heard if end < 0 else self._heard[:end])
        del self._heard[: len(line) + 1]
        self._has_spoken = True
        self._has_answered |= request is not None
        return decode(line, kind)

    def close(self) -> None:
        self._closed.set()
        self._kill()
        self._child.wait()
        self._input.close()
        self._output.close()

    def _kill(self) -> None:
        kill(family_of(self._child))
        self._child.kill()

    def _kill_when_late(self) -> None:
        """Its end ends our read or write. Handing each line to a thread would slow a check down."""
        while not self._closed.wait(_WATCH_EVERY):
            if time.monotonic() > self._deadline:
                self._timed_out = True
                self._kill()

    def _so_far(self) -> str:
        return f", after the unfinished line {_quoted(self._heard)}" if self._heard else ""

    def _silence(self, seconds: float) -> Silence:
        mend = "End each message with a line break, and flush it. "
        if self._has_answered and not self._heard:
            mend = "It has answered before, so look for work that does not end. A search must stop "
            mend += "after the iterations that it is asked for. "
        what = f"the program was silent for {seconds:.0f} s{self._so_far()}"
        return Silence(
            what, mend + "If the engine is only slow, raise --timeout.", self._log.last_lines()
        )

    def _death(self) -> WireFault:
        with suppress(TimeoutExpired):
            self._child.wait(_SECONDS_TO_END)
        status = self._child.returncode
        ending = "closed its standard output" if status is None else f"ended with status {status}"
        left_early = self._has_spoken and not status  # Any other status is a crash.
        mend = "Serve requests until the input ends." if left_early else None
        return WireFault(f"the program {ending}{self._so_far()}", mend, self._log.last_lines())


def _quoted(line: bytes | bytearray) -> str:
    return quote(repr(line[:400].decode(errors="replace").rstrip("\r\n")))
