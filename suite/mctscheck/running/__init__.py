"""Running checks: worker processes, deadlines, shrinking, diagnosis and the verdict."""
