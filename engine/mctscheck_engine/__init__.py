"""The reference MCTS engine."""
