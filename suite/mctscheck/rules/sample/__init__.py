"""sample.*: engines whose children are draws, such as a language model's replies."""

from mctscheck.rules.sample import answer, credit, depth, descent, informed

__all__ = ["answer", "credit", "depth", "descent", "informed"]
