"""Measurements of the suite: faults caught, false alarms and mechanical mutants."""
