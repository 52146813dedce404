"""Engines behind a function adapter, for alternating games of win, draw and loss."""
