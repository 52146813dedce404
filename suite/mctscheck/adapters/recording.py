"""Getting hold of a root that an engine keeps in a local variable."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch


@contextmanager
def recording[Made](kind: type[Made]) -> Iterator[list[Made]]:
    """Lists the instances of `kind` that are made inside the block, in order."""
    made: list[Made] = []
    construct = kind.__init__

    def noting(self: Made, *arguments: Any, **keywords: Any) -> None:
        made.append(self)
        construct(self, *arguments, **keywords)

    with patch.object(kind, "__init__", noting):
        yield made
