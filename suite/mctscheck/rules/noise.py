"""noise.*: random noise in the root's priors, as AlphaZero adds in self-play."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from mctscheck.cases import Search, Step
from mctscheck.infer.habits import unevenness
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Symptom, broken
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules.registry import Script, on_each
from mctscheck.rules.scripts import MOVE, search
from mctscheck_spec.needs import Need

_SEEDS = 12
_BUDGET = 400
_EVEN = 2
"""Equal moves with equal priors get visits that are no further apart than this."""


def _equal_moves(subject: Subject) -> list[Search]:
    return [Search(position, _BUDGET, 0) for position in subject.probes.equal_moves()]


def _on_a_reused_root(subject: Subject) -> Iterator[Script]:
    if Need.REUSE in subject.harness.engine.offers:
        steps: list[Step] = [search(40), MOVE, search(4 * _BUDGET)]
        yield from ((position, steps) for position in subject.probes.equal_moves()[:1])


def until_uneven(root_for_seed: Callable[[int], ObservedNode | None]) -> list[ObservedNode]:
    """Roots for one seed after another, until one shows noise."""
    roots = []
    for root in filter(None, map(root_for_seed, range(_SEEDS))):
        roots.append(root)
        if unevenness(root) > _EVEN:
            break
    return roots


def _roots(subject: Subject, probe: Search) -> list[ObservedNode]:
    def root(seed: int) -> ObservedNode | None:
        # Faint noise shows only in a long search.
        budget = probe.iterations * (1 if seed < _SEEDS / 2 else 10)
        return subject.observer.run(replace(probe, iterations=budget, seed=seed)).root

    return until_uneven(root)


def _is_even_without_noise(subject: Subject, _: object) -> bool:
    return not subject.habits.batches and subject.declared.selection != "other"


@on_each(
    "noise.root",
    _equal_moves,
    _roots,
    _is_even_without_noise,
    scripts=_on_a_reused_root,
    shrinks=False,
)
def at_the_root(roots: list[ObservedNode], even_without_noise: bool = False) -> int:
    if not roots:
        return 0
    if unevenness(roots[-1]) <= _EVEN:
        summary = f"equal moves got equal visits at the root, in each of {len(roots)} seeds"
        raise broken(summary, node=roots[-1])
    for child in roots[-1].visited if even_without_noise else ():
        if (
            child.n >= _BUDGET / 8
            and len(child.visited) == len(child.actions)
            and unevenness(child) > 2 * _EVEN
        ):
            summary = f"at {child.name}, equal moves are {unevenness(child):g} visits apart"
            raise broken(summary, Symptom.NOISE_BELOW_THE_ROOT, node=child)
    return 1
