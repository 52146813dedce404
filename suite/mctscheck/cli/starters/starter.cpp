// An adapter for mctscheck. It passes as it stands: put your own engine in its place.
#include <random>

#include "mctscheck.hpp"

//: own
// Put your game here. A state can be anything. An action is an int or a std::string.
using State = std::string;
struct Game {
  State initial() const { return "........."; }
  // The legal actions; none at the end of the game.
  std::vector<int> actions(const State& board) const {
    std::vector<int> open;
    if (payoff(board) != 0) return open;
    for (int i = 0; i < 9; ++i) if (board[i] == '.') open.push_back(i);
    return open;
  }
  State apply(State board, int i) const { return board.replace(i, 1, player(board) == 1 ? "X" : "O"); }
  // Who moves: +1 or -1.
  int player(const State& board) const { return std::count(board.begin(), board.end(), '.') % 2 ? 1 : -1; }
  // At the end: the result for player +1, from -1 to 1.
  double payoff(const State& board) const {
    for (const char* line : {"012", "345", "678", "036", "147", "258", "048", "246"}) {
      const char a = board[line[0] - '0'], b = board[line[1] - '0'], c = board[line[2] - '0'];
      if (a != '.' && a == b && b == c) return a == 'X' ? 1 : -1;
    }
    return 0;
  }
};
//: any
// The suite hands over its games. States and actions are ints.
//   game.actions(state)        the legal actions; empty at the end of the game
//   game.apply(state, action)  the next state
//   game.player(state)         +1 or -1
//   game.payoff(state)         at the end: the result for player +1, from -1 to 1
using Game = mctscheck::Table;
using State = int;
//: all

// A stand-in for your engine. Delete Node and uct.
struct Node {
  State state;
  int action, mover;
  double visits = 0, total = 0;
  std::vector<Node> children = {};

  template <class Score>
  Node& best(Score score) {
    return *std::max_element(children.begin(), children.end(), [&](auto& a, auto& b) { return score(a) < score(b); });
  }
};

Node uct(const Game& game, State start, int iterations, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const int me = game.player(start);  // Totals are for this player.
  Node root{start, 0, 0};
  for (int i = 0; i < iterations; ++i) {
    Node* node = &root;
    std::vector<Node*> path{node};
    std::vector<int> actions;
    while (!(actions = game.actions(node->state)).empty() && node->children.size() == actions.size()) {
      const double log = std::log(node->visits);
      path.push_back(node = &node->best([&](Node& c) { return me * c.mover * c.total / c.visits + std::sqrt(2 * log / c.visits); }));
    }
    if (!actions.empty()) {
      const int action = actions[node->children.size()];
      node->children.push_back({game.apply(node->state, action), action, game.player(node->state)});
      path.push_back(&node->children.back());
    }
    State state = path.back()->state;
    while (!(actions = game.actions(state)).empty()) state = game.apply(state, actions[random() % actions.size()]);
    for (Node* each : path) each->visits += 1, each->total += me * game.payoff(state);
  }
  return root;
}

mctscheck::Result search(const Game& game, State state, int iterations, std::uint64_t seed) {
  if (game.actions(state).empty()) return {nullptr};
  Node root = uct(game, state, iterations, seed);  // Call your engine here.
  const int action = root.children.empty() ? game.actions(state)[0] : root.best([](Node& c) { return c.visits; }).action;
  // The action alone is enough for a check. With the tree, more rules can be checked.
  return {action, mctscheck::export_tree(root, &Node::action, &Node::visits, &Node::total, &Node::children)};
}

int main() {
  // Every declaration is optional.
//: own
  return mctscheck::serve({{"game", "my-game"}, {"c", std::sqrt(2.0)}}, Game(), search);
//: any
  return mctscheck::serve({{"c", std::sqrt(2.0)}}, search);
//: all
}
