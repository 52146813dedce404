"""Run with `pytest benchmarks`. Each group sets our calls beside the peers' for the same work."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
