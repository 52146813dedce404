"""What a table from outside must satisfy before anything plays it."""

from mctscheck_spec.game import CHANCE, InputError
from mctscheck_spec.probabilities import odds_fault
from mctscheck_spec.table import Row, Table


def require_valid(table: Table) -> None:
    """Raises an InputError that names the first fault and its state."""
    if not 0 <= table.start < len(table.states):
        raise InputError(f"the start is state {table.start}, which does not exist")
    if not 0 < table.discount <= 1:
        raise InputError(f"the discount is {table.discount:g}; it must be above 0, and at most 1")
    for state, row in enumerate(table.states):
        if fault := _link_fault(row, len(table.states)) or row_fault(row):
            raise InputError(f"{table.label(state)} {fault}")
    _ = table.bottom_up  # It refuses a cycle.


def row_fault(row: Row) -> str | None:
    """What is wrong with one state, apart from where it leads."""
    if not all(hasattr(action, "__index__") for action in row.actions):
        return f"has the actions {list(row.actions)!r:.80}; they must be ints, so number the moves"
    if list(row.actions) != sorted(set(row.actions)):
        return f"has the actions {list(row.actions)}; they must ascend, with none twice"
    if not all(abs(action) < 2**31 for action in row.actions):
        return "has an action beyond 32 bits"
    if row.actions and row.payoff is not None:
        return "has both actions and a payoff"
    if not row.actions and row.payoff is None:
        return "has neither actions nor a payoff"
    for name, value in (("payoff", row.payoff), ("value", row.value)):
        if value is not None and not -1 <= value <= 1:
            return f"has the {name} {value:g}, outside [-1, 1]; divide it by the largest possible"
    if row.rewards and len(row.rewards) != len(row.actions):
        return f"has {len(row.actions)} actions, but {len(row.rewards)} rewards"
    if not all(weight >= 0 for _, weight in row.priors):
        return "has a negative prior"
    if row.player != CHANCE or not row.actions:
        return "has probabilities, but chance does not move there" if row.chance else None
    if len(row.chance) != len(row.actions):
        return f"has {len(row.actions)} actions, but {len(row.chance)} probabilities"
    return odds_fault(row.chance)


def _link_fault(row: Row, states: int) -> str | None:
    if len(row.actions) != len(row.successors):
        return f"has {len(row.actions)} actions, but {len(row.successors)} successors"
    for action, successor in zip(row.actions, row.successors, strict=True):
        if not 0 <= successor < states:
            return f"leads by action {action} to state {successor}, which does not exist"
    return None
