"""What the rules for samplers have in common."""

from dataclasses import dataclass

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Failure, RuleBroken
from mctscheck.observe.trees import ObservedNode


@dataclass(frozen=True, kw_only=True)
class SamplerFailure(Failure):
    mistakes: tuple[str, ...]
    """The known mistakes that reproduce all the evidence."""


def failure(summary: str, node: ObservedNode | None, *mistakes: str, seen: str = "") -> RuleBroken:
    details = (seen,) if seen else ()
    return RuleBroken(SamplerFailure(summary, details=details, node=node, mistakes=mistakes))


def root_at(subject: Subject, search: Search, iterations: int) -> ObservedNode:
    return subject.observer.root(replace(search, iterations=iterations))
