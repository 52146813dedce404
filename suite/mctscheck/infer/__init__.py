"""Works out which design explains the observations."""
