"""An edit as a unified diff, byte for byte in the file's own encoding and line endings."""

import difflib
import os
from io import BytesIO
from pathlib import Path


def unified(name: Path, old: bytes, new: bytes) -> bytes:
    """There is no `diff --git` line, as git would then take `name` from the repository's top."""
    # The tab ends a name that has spaces.
    path = os.fsencode(name.as_posix()) + b"\t" * (" " in str(name))
    before, after = BytesIO(old).readlines(), BytesIO(new).readlines()
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + path, b"b/" + path)
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )
