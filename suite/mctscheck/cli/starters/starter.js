// An adapter for mctscheck. It passes as it stands: put your own engine in its place.
const { serve, exportTree } = require("./mctscheck.cjs");

//: own
// Put your game here. A state can be anything. An action is an int or a string.
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];
const won = (board, mark) => LINES.some((line) => [...line].every((i) => board[i] === mark));
const game = {
  name: "my-game",
  initial: () => ".........",
  // The legal actions; none at the end of the game.
  actions: (board) => game.payoff(board) ? [] : [...board].flatMap((c, i) => c === "." ? [i] : []),
  apply: (board, i) => board.slice(0, i) + (game.player(board) === 1 ? "X" : "O") + board.slice(i + 1),
  // Who moves: +1 or -1.
  player: (board) => (board.replaceAll(".", "").length % 2 ? -1 : 1),
  // At the end: the result for player +1, from -1 to 1.
  payoff: (board) => won(board, "X") - won(board, "O"),
};

//: any
// The suite hands over its games. States and actions are ints.
//   game.actions(state)        the legal actions; empty at the end of the game
//   game.apply(state, action)  the next state
//   game.player(state)         +1 or -1
//   game.payoff(state)         at the end: the result for player +1, from -1 to 1
//: all
serve({
//: own
  game,
//: all
  declarations: { c: Math.SQRT2 }, // Every declaration is optional.
  search(game, state, iterations, seed) {
    const { action, root } = uct(game, state, iterations); // Call your engine here. Math.random is seeded.
    // The action alone is enough for a check. With the tree, more rules can be checked.
    const tree = exportTree(root, {
      action: (node) => node.action,
      n: (node) => node.visits,
      w: (node) => node.total,
      children: (node) => node.children,
    });
    return { action, tree };
  },
});

// A stand-in for your engine. Delete it.
function uct(game, start, iterations) {
  const make = (state, action, mover) => ({ state, action, mover, visits: 0, total: 0, children: [] });
  const best = (nodes, score) => nodes.reduce((a, b) => (score(b) > score(a) ? b : a));
  const me = game.player(start); // Totals are for this player.
  const root = make(start, null, 0);
  for (let i = 0; i < iterations; i++) {
    const path = [root];
    let node = root, actions;
    while ((actions = game.actions(node.state)).length && node.children.length === actions.length) {
      const log = Math.log(node.visits);
      path.push((node = best(node.children, (c) => me * c.mover * c.total / c.visits + Math.sqrt((2 * log) / c.visits))));
    }
    let state = node.state;
    if (actions.length) {
      const action = actions[node.children.length];
      state = game.apply(state, action);
      path.push(make(state, action, game.player(node.state)));
      node.children.push(path.at(-1));
    }
    while ((actions = game.actions(state)).length) {
      state = game.apply(state, actions[Math.floor(Math.random() * actions.length)]);
    }
    for (const each of path) {
      each.visits += 1;
      each.total += me * game.payoff(state);
    }
  }
  const action = root.children.length ? best(root.children, (c) => c.visits).action : game.actions(start)[0];
  return { action, root };
}
