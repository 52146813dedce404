"""The strengths of proof for a wrong move."""

from typing import Literal

Proof = Literal["screen", "brief", "full"]
"""How far a miss is followed up: short of the last budget; by a few misses there, for an engine
that is known to be faulty; or until no sound engine would have missed so often."""
