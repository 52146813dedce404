"""Engines with a declared feature: one module a feature, sound engines first."""
