// Connects a C++17 engine to mctscheck, by wire protocol 1. It needs no edits.
// It needs nlohmann/json (Debian: nlohmann-json3-dev). Including it takes over standard output.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace mctscheck {

using nlohmann::json;

struct Estimate {
  double value;
  std::map<int, double> priors;  // by action
};

// One of the suite's games. States and actions are ints, and values are for player +1.
class Table {
 public:
  double discount = 1;

  Table() = default;
  explicit Table(const json& game) : discount(game.value("discount", 1.0)) {
    using Ints = std::vector<int>;
    using Reals = std::vector<double>;
    for (const json& row : game.at("states")) {
      std::optional<Estimate> estimate;
      if (row.contains("value")) {
        estimate = Estimate{row["value"].get<double>(), row.value("priors", std::map<int, double>())};
      }
      rows.push_back({row.at("player").get<int>(), row.value("payoff", 0.0),
                      row.value("actions", Ints()), row.value("successors", Ints()),
                      row.value("rewards", Reals()), row.value("chance", Reals()),
                      row.value("observations", json()), estimate});
    }
  }

  const std::vector<int>& actions(int state) const { return rows.at(state).actions; }
  int apply(int state, int action) const { return rows.at(state).successors[place(state, action)]; }
  int player(int state) const { return rows.at(state).player; }
  double payoff(int state) const { return rows.at(state).payoff; }
  double chance(int state, int action) const { return rows.at(state).chance.at(place(state, action)); }

  double reward(int state, int action) const {
    return rows.at(state).rewards.empty() ? 0 : rows[state].rewards[place(state, action)];
  }

  json observation(int state, int player) const {
    const json& seen = rows.at(state).observations;
    return seen.empty() ? json(state) : seen.at(player == 1 ? 0 : 1);
  }

  const Estimate& evaluate(int state) const {
    if (rows.at(state).estimate) return *rows[state].estimate;
    throw std::logic_error("evaluate needs \"evaluator\" among the declared supports");
  }

 private:
  struct Row {
    int player;
    double payoff;
    std::vector<int> actions, successors;
    std::vector<double> rewards, chance;
    json observations;
    std::optional<Estimate> estimate;
  };
  std::vector<Row> rows;

  std::size_t place(int state, int action) const {
    const std::vector<int>& legal = actions(state);
    const auto found = std::find(legal.begin(), legal.end(), action);
    if (found != legal.end()) return found - legal.begin();
    throw std::invalid_argument("action " + std::to_string(action) + " is not legal in state " +
                                std::to_string(state));
  }
};

// What a search gives. The action is nullptr at the end of the game. The rest may be left out.
struct Result {
  json action;
  json tree = nullptr;
  json more = json::object();  // further fields of the reply, such as a sampler's line
};

namespace detail {

// Standard output is for replies alone, so cout and printf go to standard error.
inline std::FILE* const replies = [] {
  std::FILE* kept = fdopen(dup(1), "w");
  dup2(2, 1);
  return kept;
}();

inline void send(const json& message) {
  const std::string line = message.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
  std::fwrite(line.data(), 1, line.size(), replies);
  std::fflush(replies);
}

template <class Answer>
int loop(const json& declarations, Answer answer) {
  send({{"protocol", 1}, {"declarations", declarations.empty() ? json::object() : declarations}});
  for (std::string line; std::getline(std::cin, line);) {
    try {
      send(answer(json::parse(line)));
    } catch (const std::exception& error) {
      send({{"error", error.what()}});
    } catch (...) {
      send({{"error", "the engine threw something that is no std::exception"}});
    }
  }
  return 0;
}

template <class Search, class Game, class State>
json searched(Search& search, Game& game, State state, const json& request) {
  if (request.at("op") != "search") throw std::runtime_error("unknown op: " + request["op"].dump());
  Result found = search(game, state, request.at("iterations").get<int>(),
                        request.at("seed").get<std::uint64_t>());
  found.more["action"] = std::move(found.action);
  found.more["tree"] = std::move(found.tree);
  return std::move(found.more);
}

// Tell whether a game has the two optional functions.
inline const auto chance = [](auto& game, auto& state, auto& action)
    -> decltype(game.chance(state, action)) { return game.chance(state, action); };
inline const auto describe = [](auto& game, auto& state) -> decltype(game.describe(state)) {
  return game.describe(state);
};

template <class Game, class State>
json rules(Game& game, State& state) {
  const auto actions = game.actions(state);
  json reply = {{"player", game.player(state)}, {"actions", actions}};
  if (actions.empty()) reply["payoff"] = game.payoff(state);
  if constexpr (std::is_invocable_v<decltype(chance), Game&, State&, decltype(*actions.begin())>) {
    if (reply["player"] == 0) {
      for (const auto& action : actions) reply["chance"].push_back(chance(game, state, action));
    }
  }
  if constexpr (std::is_invocable_v<decltype(describe), Game&, State&>) {
    reply["text"] = describe(game, state);
  }
  return reply;
}

// JSON would turn the others into null, which hides the mistake.
inline double finite(double number) {
  if (std::isfinite(number)) return number;
  throw std::domain_error("a node has n or w = " + std::to_string(number));
}

}  // namespace detail

// Your tree as the flat list that a reply holds. Each accessor is a member, such as &Node::visits,
// or a function of one node. `w` and `proven` may be nullptr; `proven` gives a std::optional.
// `children` gives nodes, or pointers of any kind, of which null ones are skipped.
// If your nodes stand in one array, use their indices as the nodes.
template <class Node, class Action, class N, class W, class Children, class Proven = std::nullptr_t>
json export_tree(const Node& root, Action action, N n, W w, Children children, Proven proven = {}) {
  constexpr bool indexed = std::is_integral_v<Node>;
  using Handle = std::conditional_t<indexed, Node, const Node*>;
  std::vector<Handle> queue;
  std::unordered_map<Handle, std::size_t> places;
  const auto place = [&](Handle handle) {
    const auto [entry, fresh] = places.emplace(handle, queue.size());
    if (fresh) queue.push_back(handle);
    return entry->second;
  };
  if constexpr (indexed) place(root); else place(&root);
  json rows = json::array();
  while (rows.size() < queue.size()) {
    const Handle handle = queue[rows.size()];
    const Node& node = [&]() -> const Node& {
      if constexpr (indexed) return handle; else return *handle;
    }();
    json row = {{"n", detail::finite(std::invoke(n, node))}, {"children", json::array()}};
    if (!rows.empty()) row["action"] = std::invoke(action, node);
    if constexpr (!std::is_null_pointer_v<W>) row["w"] = detail::finite(std::invoke(w, node));
    if constexpr (!std::is_null_pointer_v<Proven>) {
      if (const auto value = std::invoke(proven, node)) row["proven"] = *value;
    }
    for (const auto& child : std::invoke(children, node)) {
      if constexpr (indexed) {
        row["children"].push_back(place(child));
      } else if constexpr (std::is_same_v<std::decay_t<decltype(child)>, Node>) {
        static_assert(std::is_reference_v<std::invoke_result_t<Children, const Node&>>,
                      "children must give a reference or pointers: copied nodes would not last");
        row["children"].push_back(place(&child));
      } else if (child) {
        row["children"].push_back(place(&*child));
      }
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

// Answers requests about the suite's games, until the input ends.
// search(game, state, iterations, seed) gives a Result.
template <class Search>
int serve(const json& declarations, Search search) {
  Table game;
  return detail::loop(declarations, [&](const json& request) {
    if (request.contains("moves")) {
      throw std::logic_error("the declarations name a game, but serve was given none");
    }
    if (request.contains("game")) game = Table(request["game"]);  // it is sent only when it changes
    return detail::searched(search, game, request.at("state").get<int>(), request);
  });
}

// The same for your own game. It has initial, actions, apply, player and payoff, and may have
// chance(state, action) and describe(state). An action is an int or a std::string.
template <class Game, class Search>
int serve(json declarations, Game game, Search search) {
  if (!declarations.contains("game") && !declarations.contains("games")) declarations["game"] = "game";
  return detail::loop(declarations, [&](const json& request) {
    auto state = game.initial();
    using Action = std::decay_t<decltype(*game.actions(state).begin())>;
    for (const json& move : request.at("moves")) state = game.apply(state, move.get<Action>());
    if (request.at("op") == "rules") return detail::rules(game, state);
    return detail::searched(search, game, state, request);
  });
}

}  // namespace mctscheck
