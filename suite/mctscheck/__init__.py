"""A specification-driven verification suite for Monte Carlo tree search."""
