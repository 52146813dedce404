"""Engines that keep a tree, and perhaps the real game, between searches."""
