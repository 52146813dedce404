"""The cause of a sampler's failure: the one known mistake that reproduces its evidence."""

from mctscheck.diagnose.causes import Diagnosis
from mctscheck.rules.sample.shared import SamplerFailure

_FOR_ONE_AGENT = 'supports={"single_agent"} and players=1, if it knows no opponent'


def explain(failure: SamplerFailure) -> Diagnosis:
    if failure.mistakes == ("cooperative-opponent",):
        return Diagnosis("cooperative-opponent", declaration=_FOR_ONE_AGENT)
    return Diagnosis(failure.mistakes[0] if len(failure.mistakes) == 1 else None)
