"""The checks: a file for each rule prefix, and what they share."""
