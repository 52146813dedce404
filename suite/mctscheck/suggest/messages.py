"""What a screening worker is asked, and what it answers."""

from msgspec import Struct

from mctscheck.cases import Case
from mctscheck.infer.conventions import View
from mctscheck.reports.records import RuleResult

Place = tuple[str, int]
"""A file's real path, and a line of it."""
Names = dict[str, set[str]]
"""The traits seen in the values of dotted names: {"node.visits": {"number", "count", "zero"}}."""


class Trace(Struct, frozen=True):
    """Run the unedited engine on these cases, the most telling first, and watch its lines."""

    cases: tuple[Case, ...]


class Traced(Struct, frozen=True):
    hits: dict[Place, int]
    """How often each line of the user's own files ran."""
    failing: set[Place]
    """Those that ran in the first case."""
    peculiar: set[Place]
    """Those that ran there, and not in ordinary searches."""
    stack: list[Place]
    """Where the engine raised, innermost last."""
    looping: set[Place]
    """The lines of the loop that it never left."""
    of_game: set[Place]
    """Those that run when the suite asks the engine's own game for its rules."""
    names: dict[Place, Names]
    installed: set[str]
    """Files of installed packages whose functions the user's code called in a search."""


class Try(Struct, frozen=True):
    """Screen the engine with one file edited."""

    path: str
    source: bytes
    cases: tuple[Case, ...]
    """Cases that the worker has not been told of yet, on which some version has failed."""
    patient: bool


class Tried(Struct, frozen=True):
    results: tuple[RuleResult, ...] = ()
    """Of every rule, if none failed."""
    view: View | None = None
    """Whose view its totals then take."""
    slow: bool = False
    """It was cut short, so it may yet pass when it is tried patiently."""
    spoilt: bool = False
    """It left threads running, so the worker must be replaced."""
