"""The mean of each child, as the player who chooses among them should see it."""

from mctscheck.checks.conventions import Convention
from mctscheck.checks.facts import facts_of
from mctscheck.checks.shown import Shown


def means(node: Shown, convention: Convention | None) -> dict[int, float]:
    """By action, for the mover at `node`, on -1..1.

    A child with one payoff on every line needs no W. Any other is left out unless W is known.
    """
    facts = facts_of(node.origin.game)
    found = {}
    for child in node.visited:
        if (payoff := facts.constant(child.state)) is not None:
            found[child.action] = node.row.player * payoff
        elif convention and (total := convention.total(child)) is not None:
            found[child.action] = node.row.player * total / child.n
    return found
