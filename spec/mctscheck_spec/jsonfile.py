"""Reading a JSON file from outside: a game, a case or a report."""

import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec

from mctscheck_spec.game import InputError

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 200
MAX_PARTS = 8_000_000
"""Commas and opening brackets. It is their number, not the size, that makes parsing slow."""
SCHEMA = 1
"""The newest version of every kind of file."""

_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep, which is the limit"


def read_json[Shape](path: Path | str, type: type[Shape], what: str) -> Shape:
    """The file's content as `type`. `what` is a noun for messages: "report", "case file"."""
    try:
        with open(path, "rb") as file:
            return _decode(file.read(MAX_BYTES + 1), type)
    except OSError as error:
        reason = error.strerror or str(error)
    except json.JSONDecodeError as error:
        reason = f"it is not JSON at line {error.lineno}, column {error.colno}: {error.msg}"
    except UnicodeDecodeError as error:
        reason = f"byte {error.start} is not {error.encoding} text; save the file as UTF-8"
    except MemoryError:
        reason = "there is not enough memory for it"
    except RecursionError:
        reason = _TOO_DEEP
    except (ValueError, OverflowError, msgspec.ValidationError) as error:
        reason = str(error)
    raise InputError(f"cannot read the {what} {path}: {reason}")


def _decode[Shape](content: bytes, shape: type[Shape]) -> Shape:
    if len(content) > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // 2**20} MiB, which is the limit")
    if sum(map(content.count, b",[{")) > MAX_PARTS:
        raise InputError(f"it has more than {MAX_PARTS:,} commas and brackets, which is the limit")
    data = json.loads(
        content, object_pairs_hook=_unique_keys, parse_float=_finite, parse_constant=_finite
    )
    _refuse_deep_nesting(data)
    version = data.get("schema") if isinstance(data, dict) else None
    if isinstance(version, int) and version > SCHEMA:
        raise InputError(
            f"it has schema {version}, and this version reads up to {SCHEMA}; upgrade mctscheck"
        )
    return msgspec.convert(data, shape)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key!r} stands twice in one object")
    return fields


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise InputError(f"{text} is not a finite number")
    # JSON has one kind of number, and many programs write a player or an index as 1.0.
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _refuse_deep_nesting(data: Any) -> None:
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        level = [part for part in level if isinstance(part, list | dict)]
        if not level:
            return
        level = [
            inner for part in level for inner in (part.values() if isinstance(part, dict) else part)
        ]
    raise InputError(_TOO_DEEP)
