// A live UCT engine with reuse, cancel and versions:
//   mctscheck check --exec "node examples/engine.js"
// Totals are for the player to move at the root.
"use strict";

const readline = require("node:readline");

const C = Math.SQRT2;

// Mulberry32, since Math.random takes no seed. Gives a number in [0, 1).
function generator(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

// The first of the items with the greatest score.
function best(items, score) {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}

// Children are added in the order of the actions, so their number tells which action is next.
function newNode(state, action) {
  return { state, action, n: 0, w: 0, children: [] };
}

// Breadth first, so each node's children stand side by side.
function subtree(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

class Engine {
  constructor(states, state, seed) {
    this.states = states;
    this.random = generator(seed);
    this.root = newNode(state);
    this.real = { state, version: 0 };
  }

  actions(state) {
    return this.states[state].actions ?? [];
  }

  player(node) {
    return this.states[node.state].player;
  }

  // The suite places a cancel by counting these look-ups.
  successor(state, index) {
    if (++this.steps === this.cancelAt) this.cancelled = true;
    return this.states[state].successors[index];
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
    const next = node.children.length;
    const action = this.actions(node.state)[next];
    const leaf = action === undefined ? node : newNode(this.successor(node.state, next), action);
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
    for (let width; (width = this.actions(state).length); ) {
      if (this.cancelled) return null;
      state = this.successor(state, Math.floor(this.random() * width));
    }
    return this.states[state].payoff;
  }

  tree() {
    let next = 1;
    return subtree(this.root).map(({ action, n, w, children }) => {
      return { action, n, w, children: children.map(() => next++) };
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
    const index = this.actions(this.real.state).indexOf(action);
    if (version !== this.real.version || index < 0) return false;
    this.overwrite(this.states[this.real.state].successors[index]);
    return true;
  }

  overwrite(state) {
    this.real = { state, version: this.real.version + 1 };
  }
}

let states; // a request leaves the game out when it has not changed
let live;

const operations = {
  search({ state, iterations, seed }) {
    const engine = new Engine(states, state, seed);
    return { action: engine.search(iterations).action, tree: engine.tree() };
  },
  open({ state, seed }) {
    live = new Engine(states, state, seed);
  },
  resume: ({ iterations, cancel_at }) => live.search(iterations, cancel_at),
  tree: () => ({ tree: live.tree() }),
  advance: ({ action, state }) => live.advance(action, state),
  position: () => live.real,
  commit: ({ action, version }) => ({ landed: live.commit(action, version) }),
  overwrite: ({ state }) => live.overwrite(state),
};

function send(message) {
  process.stdout.write(JSON.stringify(message) + "\n");
}

send({ protocol: 1, declarations: { c: C }, live: ["reuse", "cancel", "versions"] });
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    const request = JSON.parse(line);
    states = request.game?.states ?? states;
    if (!Object.hasOwn(operations, request.op)) throw new Error(`unknown op: ${request.op}`);
    send(operations[request.op](request) ?? {});
  } catch (error) {
    send({ error: String(error) });
  }
});
