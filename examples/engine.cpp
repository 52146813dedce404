// Plain UCT behind the wire protocol. It needs nlohmann/json (Debian: nlohmann-json3-dev).
//   g++ -std=c++17 -O2 -o engine examples/engine.cpp && mctscheck check --exec ./engine
// Totals are for the player to move at the root.

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

// `mctscheck init my_adapter.cpp` writes this file beside yours.
#include "../suite/mctscheck/cli/starters/mctscheck.hpp"

using Game = mctscheck::Table;
using nlohmann::json;

const double C = std::sqrt(2.0);

struct Node {
  int state;
  int action;
  long n = 0;
  double w = 0;
  std::vector<int> children = {};  // indices, in the order of the actions
};

class Search {
 public:
  Search(const Game& game, int state, std::uint64_t seed)
      : game(game), me(game.player(state)), nodes{{state, 0}}, rng(seed) {}

  void iterate() {
    std::vector<int> path{0};
    while (!nodes[path.back()].children.empty() && !has_untried(nodes[path.back()])) {
      path.push_back(select(nodes[path.back()]));
    }
    if (has_untried(nodes[path.back()])) path.push_back(expand(path.back()));
    const double outcome = me * play_out(nodes[path.back()].state);
    for (int index : path) {
      nodes[index].n += 1;
      nodes[index].w += outcome;
    }
  }

  json action() const {
    const Node& root = nodes[0];
    if (!root.children.empty()) {
      return nodes[best_child(root, [](const Node& child) { return child.n; })].action;
    }
    return has_untried(root) ? json(game.actions(root.state)[0]) : json(nullptr);
  }

  json tree() const {
    return mctscheck::export_tree(
        0, [&](int i) { return nodes[i].action; }, [&](int i) { return nodes[i].n; },
        [&](int i) { return nodes[i].w; }, [&](int i) { return nodes[i].children; });
  }

 private:
  const Game& game;
  const int me;
  std::vector<Node> nodes;
  std::mt19937 rng;

  bool has_untried(const Node& node) const {
    return node.children.size() < game.actions(node.state).size();
  }

  // The first child with the greatest score.
  template <typename Score>
  int best_child(const Node& node, Score score) const {
    return *std::max_element(node.children.begin(), node.children.end(),
                             [&](int a, int b) { return score(nodes[a]) < score(nodes[b]); });
  }

  int select(const Node& node) const {
    const int sign = game.player(node.state) == me ? 1 : -1;  // the opponent prefers low values
    return best_child(node, [&](const Node& child) {
      return sign * child.w / child.n + C * std::sqrt(std::log(node.n) / child.n);
    });
  }

  int expand(int parent) {
    const int state = nodes[parent].state;
    const int action = game.actions(state)[nodes[parent].children.size()];
    nodes[parent].children.push_back(nodes.size());
    nodes.push_back({game.apply(state, action), action});
    return nodes.size() - 1;
  }

  double play_out(int state) {
    while (!game.actions(state).empty()) {
      const std::vector<int>& actions = game.actions(state);
      std::uniform_int_distribution<size_t> any(0, actions.size() - 1);
      state = game.apply(state, actions[any(rng)]);
    }
    return game.payoff(state);
  }
};

int main() {
  return mctscheck::serve({{"c", C}}, [](const Game& game, int state, int iterations, auto seed) {
    Search search(game, state, seed);
    while (iterations-- > 0) search.iterate();
    return mctscheck::Result{search.action(), search.tree()};
  });
}
