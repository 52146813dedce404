"""The tree of `mcts` and of its fork monte-carlo-tree-search, whose nodes have the same fields."""

from mctscheck import export_tree


def export(root):
    # A node does not know its action, so the walk is over (action, node) pairs.
    return export_tree(
        (None, root),
        lambda pair: (pair[0], pair[1].numVisits, pair[1].totalReward),
        lambda pair: pair[1].children.items(),
    )
