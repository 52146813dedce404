"""Driving a live engine through steps: scripted ones, and those of a state machine."""
