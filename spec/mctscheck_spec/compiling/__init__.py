"""Compiles games and the loops that play them, with numba. `fast` is the way in."""
