"""Probes: positions and searches that isolate one rule, built as tables or found in a game."""
