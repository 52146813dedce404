"""The ways in: Python adapters, the wire, engines with their own board, and games."""
