"""`mctscheck suggest`: the search for a small edit after which an engine passes its check."""
