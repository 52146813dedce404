// A live UCT engine with reuse, cancel and versions:
//   mctscheck check --exec "node examples/engine.js"
// Totals are for the player to move at the root.
"use strict";

// `mctscheck init my_adapter.js` writes this file beside yours. It seeds Math.random.
const { serve, exportTree } = require("../suite/mctscheck/cli/starters/mctscheck.cjs");

const C = Math.SQRT2;

// The first of the items with the greatest score.
function best(items, score) {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}

// Children are added in the order of the actions, so their number tells which action is next.
function newNode(state, action) {
  return { state, action, n: 0, w: 0, children: [] };
}

function subtree(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

class Engine {
  constructor(game, state) {
    this.game = game;
    this.root = newNode(state);
    this.real = { state, version: 0 };
  }

  actions(state) {
    return this.game.actions(state);
  }

  player(node) {
    return this.game.player(node.state);
  }

  // The suite places a cancel by counting these look-ups.
  successor(state, action) {
    if (++this.steps === this.cancelAt) this.cancelled = true;
    return this.game.apply(state, action);
  }

  search(iterations, cancelAt) {
    Object.assign(this, { cancelAt, steps: 0, cancelled: false });
    const before = this.root.n;
    while (this.root.n - before < iterations && !this.cancelled) this.iterate();
    const { n, children, state } = this.root;
    const action = children.length ? best(children, (c) => c.n).action : this.actions(state)[0];
    const { version } = this.real;
    return { action: action ?? null, iterations: n - before, steps: this.steps, version };
  }

  iterate() {
    const path = [this.root];
    let node = this.root;
    while (node.children.length && node.children.length === this.actions(node.state).length) {
      node = this.select(node);
      path.push(node);
    }
    const action = this.actions(node.state)[node.children.length];
    const leaf = action === undefined ? node : newNode(this.successor(node.state, action), action);
    const payoff = this.playOut(leaf.state);
    if (payoff === null) return; // the tree has not been touched yet
    if (leaf !== node) {
      node.children.push(leaf);
      path.push(leaf);
    }
    for (const each of path) {
      each.n += 1;
      each.w += this.player(this.root) * payoff;
    }
  }

  select(node) {
    const mine = this.player(node) === this.player(this.root);
    const sign = mine ? 1 : -1; // the opponent prefers low values
    return best(node.children, (c) => (sign * c.w) / c.n + C * Math.sqrt(Math.log(node.n) / c.n));
  }

  // The payoff for player +1, or null if cancelled.
  playOut(state) {
    for (let actions; (actions = this.actions(state)).length; ) {
      if (this.cancelled) return null;
      state = this.successor(state, actions[Math.floor(Math.random() * actions.length)]);
    }
    return this.game.payoff(state);
  }

  tree() {
    return exportTree(this.root, {
      action: (node) => node.action,
      n: (node) => node.n,
      w: (node) => node.w,
      children: (node) => node.children,
    });
  }

  advance(action, state) {
    const old = this.root;
    this.root = old.children.find((c) => c.action === action && c.state === state) ?? newNode(state);
    if (this.player(this.root) !== this.player(old)) {
      for (const node of subtree(this.root)) node.w = -node.w;
    }
  }

  commit(action, version) {
    const { state } = this.real;
    if (version !== this.real.version || !this.actions(state).includes(action)) return false;
    this.overwrite(this.game.apply(state, action));
    return true;
  }

  overwrite(state) {
    this.real = { state, version: this.real.version + 1 };
  }
}

let live;

function search(game, state, iterations) {
  const engine = new Engine(game, state);
  return { action: engine.search(iterations).action, tree: engine.tree() };
}

const operations = {
  open(request, game, state) {
    live = new Engine(game, state);
  },
  resume: ({ iterations, cancel_at }) => live.search(iterations, cancel_at),
  tree: () => ({ tree: live.tree() }),
  advance: ({ action, state }) => live.advance(action, state),
  position: () => live.real,
  commit: ({ action, version }) => ({ landed: live.commit(action, version) }),
  overwrite: ({ state }) => live.overwrite(state),
};

serve({ declarations: { c: C }, search, live: ["reuse", "cancel", "versions"], operations });
