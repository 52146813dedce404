"""What is right: the rules, the Game protocol, the games, the tree model and its proofs."""
