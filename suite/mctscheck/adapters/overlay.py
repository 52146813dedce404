"""Importing edited copies of the user's files, which exist only in memory."""

from collections.abc import Mapping
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from os.path import realpath
from types import CodeType

_get_code = SourceFileLoader.get_code
_real = lru_cache(maxsize=None)(realpath)


def import_edited(files: Mapping[str, bytes]) -> None:
    """From now on in this process, these bytes stand for the files with these real paths.

    A module keeps its `__file__`, so it still finds its neighbours and its data.
    """

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        source = files.get(_real(self.path))
        return _get_code(self, fullname) if source is None else _compiled(source, self.path)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


@lru_cache(maxsize=64)
def _compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)
