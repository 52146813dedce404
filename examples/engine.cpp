// Plain UCT behind the wire protocol. It needs nlohmann/json (Debian: nlohmann-json3-dev).
//   g++ -std=c++17 -O2 -o engine examples/engine.cpp && mctscheck check --exec ./engine
// Totals are for the player to move at the root.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

using nlohmann::json;

const double C = std::sqrt(2.0);

struct State {
  int player;
  std::vector<int> actions, successors;
  double payoff;  // for player +1
};

using Game = std::vector<State>;

struct Node {
  int state;
  int action;
  long n = 0;
  double w = 0;
  std::vector<int> children = {};  // indices, in the order of the actions
};

class Search {
 public:
  Search(const Game& game, int state, unsigned seed)
      : game(game), me(game.at(state).player), nodes{{state, 0}}, rng(seed) {}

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
    return has_untried(root) ? json(game[root.state].actions[0]) : json(nullptr);
  }

  json tree() const {
    json rows = json::array();
    for (const Node& node : nodes) {
      json& row = rows.emplace_back();
      row["action"] = node.action;
      row["n"] = node.n;
      row["w"] = node.w;
      row["children"] = node.children;
    }
    return rows;
  }

 private:
  const Game& game;
  const int me;
  std::vector<Node> nodes;
  std::mt19937 rng;

  bool has_untried(const Node& node) const {
    return node.children.size() < game[node.state].actions.size();
  }

  // The first child with the greatest score.
  template <typename Score>
  int best_child(const Node& node, Score score) const {
    return *std::max_element(node.children.begin(), node.children.end(),
                             [&](int a, int b) { return score(nodes[a]) < score(nodes[b]); });
  }

  int select(const Node& node) const {
    const int sign = game[node.state].player == me ? 1 : -1;  // the opponent prefers low values
    return best_child(node, [&](const Node& child) {
      return sign * child.w / child.n + C * std::sqrt(std::log(node.n) / child.n);
    });
  }

  int expand(int parent) {
    const State& state = game[nodes[parent].state];
    const size_t next = nodes[parent].children.size();
    nodes[parent].children.push_back(nodes.size());
    nodes.push_back({state.successors[next], state.actions[next]});
    return nodes.size() - 1;
  }

  double play_out(int state) {
    while (!game[state].actions.empty()) {
      const std::vector<int>& successors = game[state].successors;
      state = successors[std::uniform_int_distribution<size_t>(0, successors.size() - 1)(rng)];
    }
    return game[state].payoff;
  }
};

Game read_game(const json& table) {
  const std::vector<int> none;
  Game game;
  for (const json& row : table.at("states")) {
    game.push_back({row.at("player"), row.value("actions", none), row.value("successors", none),
                    row.value("payoff", 0.0)});
  }
  return game;
}

// A request leaves the game out when it has not changed, so `game` outlives the request.
json answer(const json& request, Game& game) {
  if (request.at("op") != "search") throw std::runtime_error("only search is served");
  if (request.contains("game")) game = read_game(request["game"]);
  Search search(game, request.at("state"), request.at("seed"));
  for (long left = request.at("iterations"); left > 0; --left) search.iterate();
  return {{"action", search.action()}, {"tree", search.tree()}};
}

int main() {
  std::ios::sync_with_stdio(false);
  std::cout << json{{"protocol", 1}, {"declarations", {{"c", C}}}} << std::endl;
  Game game;
  for (std::string line; std::getline(std::cin, line);) {
    try {
      std::cout << answer(json::parse(line), game) << std::endl;
    } catch (const std::exception& error) {
      std::cout << json{{"error", error.what()}} << std::endl;
    }
  }
}
