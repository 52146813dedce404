"""solo.*: games with one agent."""

from mctscheck.rules.play import finds_best

finds_best("solo.no-flip")
finds_best("solo.explore", screen=2)
finds_best("solo.lookahead")
finds_best("solo.deepens")
finds_best("solo.converge")
