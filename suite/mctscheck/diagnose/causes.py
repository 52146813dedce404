"""The causes that a report can name, from texts/, and what a diagnosis consists of."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from mctscheck.diagnose.phases import Phase
from mctscheck.observe.failures import Symptom
from mctscheck.observe.trees import ObservedNode

MOST_TIES = 3
"""A longer list of causes says no more than the failure does."""


class Cause(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rules: tuple[str, ...]
    """Those whose failures it can explain. A fitted mistake goes to the first that is broken."""
    text: str
    """The mistake, and its mend."""
    symptom: str | None = None
    """The cause is named whenever this is seen; PLAIN marks its rule's usual cause. One without
    a symptom is named only where it has been fitted to the evidence."""
    phase: Phase = "other"
    """Where in the search the mistake lies, if that is known."""
    declaration: str | None = None
    """What to declare if the engine is meant to be like this."""
    habit: str | None = None
    """A few words for a difference from the contract that does no harm."""


class Diagnosis(NamedTuple):
    cause: str | None
    """The id of a cause; None where the evidence does not single one out."""
    details: tuple[str, ...] = ()
    """What in the evidence points to it."""
    node: ObservedNode | None = None
    """Where the mistake shows best, if that is not where the rule was broken."""
    fitted: bool = False
    """The cause is a `Mistake` that was found in the engine, so it follows from no other."""
    declaration: str | None = None
    """As a cause's, where the evidence decides it."""


class Mistake(NamedTuple):
    """What reproduces all that the engine did in one phase."""

    causes: tuple[str, ...]
    """Their ids. There are several where the evidence cannot tell them apart."""
    observed: tuple[str, ...]


@cache
def causes() -> dict[str, Cause]:
    files = sorted(Path(__file__).with_name("texts").glob("*.toml"))
    # Read as one text, an id that stands in two files is an error.
    text = "\n".join(file.read_text("utf-8") for file in files)
    return msgspec.convert(tomllib.loads(text), dict[str, Cause])


def cause_of_symptom(rule: str, symptom: Symptom) -> str | None:
    """A symptom has the same cause under any rule. Without one, it is the rule's usual cause."""
    usual = symptom in (Symptom.PLAIN, Symptom.AFTER_AN_OPERATION)
    for name, cause in causes().items():
        if (
            (cause.symptom == "PLAIN" and rule in cause.rules)
            if usual
            else cause.symptom == symptom.name
        ):
            return name
    return None
