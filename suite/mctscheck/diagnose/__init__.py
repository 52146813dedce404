"""Names the cause of a failure, and puts the failures in order."""
