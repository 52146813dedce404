"""One module for each rule prefix. registry.py says how a rule is put together."""
