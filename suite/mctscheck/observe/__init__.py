"""Runs the engine and records what it did: moves, trees, single iterations and game calls."""
