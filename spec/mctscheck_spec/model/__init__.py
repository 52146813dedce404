"""The contract as executable steps, written once for both plain numbers and z3 terms.

The proofs run these steps on symbols. The tests run them on numbers, beside the reference engine.
"""
