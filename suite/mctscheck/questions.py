"""Questions: what the evidence cannot settle, and only the engine's author can."""

from msgspec import Struct


class Reading(Struct, frozen=True):
    declaration: str
    """What to add to `@adapter(...)` if this reading is the right one."""
    meaning: str


class Question(Struct, frozen=True):
    observed: str
    readings: tuple[Reading, ...]
