"""treequest's StandardMCTS, with the suite's game in place of a model and of its judge."""

import random

import treequest

from mctscheck import Result, adapter, export_tree

SUPPORTS = {"sampled", "single_agent", "graded", "evaluator"}


def searching(batch):
    @adapter(supports=SUPPORTS, players=1, max_iterations=50)
    def search(game, state, iterations, seed):
        rng = random.Random(seed)

        def generate(parent):
            """One of treequest's states is here a state of the game, with the line to it."""
            at, line = parent or (state, ())
            action = rng.choice(game.actions(at))
            reply = game.apply(at, action)
            return (reply, (*line, action)), (game.evaluate(reply).value + 1) / 2

        algorithm = treequest.StandardMCTS()
        tree = algorithm.init_tree()
        for _ in range(iterations):
            tree, trials = algorithm.ask_batch(tree, batch, ["reply"])
            results = [(trial.trial_id, generate(trial.parent_state)) for trial in trials]
            for result in rng.sample(results, len(results)):
                tree = algorithm.tell(tree, *result)

        def stats(node):
            action = node.state[1][-1] if node.state else None
            return action, tree.visit_counts[node.expand_idx], tree.value_sums[node.expand_idx]

        [((_, line), score)] = treequest.top_k(tree, algorithm, k=1)
        exported = export_tree(tree.tree.root, stats, lambda node: node.children)
        return Result(line[0], exported, line=line, value=score)

    return search


stepwise = searching(batch=1)
batched = searching(batch=2)
