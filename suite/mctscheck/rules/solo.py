"""solo.*: games with one agent."""

from mctscheck.rules.play import finds_best

finds_best("solo.no-flip")
