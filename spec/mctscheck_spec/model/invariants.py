"""What is true at each node: of a path by assumption, and of a tree by proof."""

from mctscheck_spec.model.logic import Term, all_of, any_of, implies, negation
from mctscheck_spec.model.tree import Path, Shape, Stats, Tree


def is_descent(shape: Shape, tree: Tree, path: Path, node: Term) -> Term:
    """The path is one line of attached nodes, from the root to a new node or the game's end."""
    above, below = shape.parent(node), path.after(node)
    comes_from_parent = all_of(path.holds(above), above != path.leaf, path.after(above) == node)
    goes_on_to_child = all_of(
        tree.at(node).attached,
        negation(shape.final(node)),
        path.holds(below),
        shape.parent(below) == node,
        below != tree.root,
    )
    return all_of(
        path.holds(tree.root),
        path.holds(path.leaf),
        any_of(negation(tree.at(path.leaf).attached), shape.final(path.leaf)),
        implies(all_of(path.holds(node), node != tree.root), comes_from_parent),
        implies(all_of(path.holds(node), node != path.leaf), goes_on_to_child),
    )


def counts_add_up(node: Stats) -> Term:
    return all_of(node.n == node.own_n + node.below_n, node.own_n >= 0, node.below_n >= 0)


def totals_add_up(node: Stats) -> Term:
    return node.w == node.own_w + node.below_w


def mean_in_range(node: Stats) -> Term:
    return all_of(-node.n <= node.w, node.w <= node.n)


def visited_if_attached(tree: Tree, node: Term) -> Term:
    stats = tree.at(node)
    is_child = all_of(stats.attached, node != tree.root)
    return all_of(stats.n >= 0, implies(is_child, stats.n >= 1))


def one_own_sample(shape: Shape, tree: Tree, node: Term) -> Term:
    stats = tree.at(node)
    inner = all_of(stats.attached, node != tree.root, negation(shape.final(node)))
    return all_of(
        implies(inner, stats.own_n == 1), implies(negation(stats.attached), stats.own_n == 0)
    )
