"""All that differs between Windows and POSIX systems. The rest of the suite is one code path."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    import ctypes
    import msvcrt
    import re
    import struct

    _FIRST_EXCEPTION_CODE = 0xC0000000
    _JOB_EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    def join_command(words: Sequence[str]) -> str:
        """The command as a user would type it into this system's shell."""

        def quoted(word: str) -> str:
            if re.fullmatch(r"[\w\\/.:=+*-]+", word):
                return word
            # list2cmdline quotes only for a space, but a shell also acts on & and the like.
            return '"' + subprocess.list2cmdline([" " + word])[2:]

        return " ".join(map(quoted, words))

    def split_command(command: str) -> str | list[str]:
        """What Popen needs to run it. On Windows, each program splits its own command line."""
        return command

    def start_apart(words: list[str], files: list[int], **more: Any) -> subprocess.Popen[bytes]:
        """Start a process that Ctrl-C does not reach. Its last arguments are for `inherited`."""
        handles = list(map(msvcrt.get_osfhandle, files))
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return subprocess.Popen(
            [*words, *map(str, handles)],
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            **more,
        )

    def inherited(argument: str) -> int:
        """The descriptor of a file that `start_apart` has passed to this process."""
        return msvcrt.open_osfhandle(int(argument), os.O_BINARY)

    def lead_family() -> None:
        """Tie every future descendant to this process, even one whose parent ends first."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = ctypes.c_void_p
        # Only this process holds the job, so the job closes when the process ends in any way.
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which LimitFlags is the third field.
        limits = struct.pack("qqI2NIN2I6Q4N", 0, 0, _KILL_ON_JOB_CLOSE, *[0] * 16)
        kernel.SetInformationJobObject(job, _JOB_EXTENDED_LIMITS, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
        msvcrt.SetErrorMode(msvcrt.SEM_NOGPFAULTERRORBOX)  # A crash must not wait for a click.

    def kill_family(leader: int) -> None:
        """Kill the process that `start_apart` started, and its descendants."""
        with suppress(OSError):
            os.kill(leader, signal.SIGTERM)

    def crash_of(status: int) -> str | None:
        """What killed a process, if its exit status says that it did not end by itself."""
        return f"exception code 0x{status:X}" if status >= _FIRST_EXCEPTION_CODE else None

else:

    def join_command(words: Sequence[str]) -> str:
        return shlex.join(words)

    def split_command(command: str) -> str | list[str]:
        return shlex.split(command) or [""]

    def start_apart(words: list[str], files: list[int], **more: Any) -> subprocess.Popen[bytes]:
        arguments = [*words, *map(str, files)]
        return subprocess.Popen(arguments, pass_fds=files, start_new_session=True, **more)

    def inherited(argument: str) -> int:
        return int(argument)

    def lead_family() -> None:
        """Its new session has made this process the leader of a group already."""

    def kill_family(leader: int) -> None:
        # macOS answers with a PermissionError where the group holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)

    def crash_of(status: int) -> str | None:
        return signal.strsignal(-status) if status < 0 else None
