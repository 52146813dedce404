// Connects a Node engine to mctscheck, by wire protocol 1. It needs no package and no edits.
// Load it before your engine: it takes over standard output and Math.random.
"use strict";

const readline = require("node:readline");

// Standard output is for replies alone, so the engine's prints go to standard error.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

// Mulberry32, since Math.random takes no seed. Gives a number in [0, 1).
function generator(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

// Replaced only once, because an engine may keep the function that it found when it was loaded.
let random = generator(0);
Math.random = () => random();

// One of the suite's games. States and actions are ints, and values are for player +1.
function tableGame({ states, discount = 1 }) {
  function place(state, action) {
    const index = states[state].actions?.indexOf(action) ?? -1;
    if (index < 0) throw new Error(`action ${action} is not legal in state ${state}`);
    return index;
  }
  return {
    discount,
    actions: (state) => [...(states[state].actions ?? [])], // a copy, as engines pop from it
    apply: (state, action) => states[state].successors[place(state, action)],
    player: (state) => states[state].player,
    payoff: (state) => states[state].payoff ?? 0,
    reward: (state, action) => states[state].rewards?.[place(state, action)] ?? 0,
    chance: (state, action) => states[state].chance[place(state, action)],
    observation: (state, player) => states[state].observations?.[player === 1 ? 0 : 1] ?? state,
    evaluate(state) {
      const { value, priors } = states[state];
      if (value == null) throw new Error('evaluate needs "evaluator" among the declared supports');
      return { value, priors: new Map(priors) };
    },
  };
}

function rules(game, state) {
  const actions = [...game.actions(state)];
  const reply = { player: game.player(state), actions, text: game.describe?.(state) };
  if (!actions.length) reply.payoff = game.payoff(state);
  else if (reply.player === 0) reply.chance = actions.map((action) => game.chance(state, action));
  return reply;
}

// Your tree as the flat list that a reply holds. Each accessor is a function of one node, and
// `w` and `proven` may be left out. `children` gives an array, a Set or a Map; gaps are skipped.
function exportTree(root, { action, n, w, children, proven }) {
  const places = new Map([[root, 0]]);
  const rows = [];
  for (const node of places.keys()) {
    const row = { n: n(node), w: w?.(node), proven: proven?.(node), children: [] };
    if (rows.length) row.action = action(node);
    // JSON would turn these into null, which hides the mistake.
    if (!Number.isFinite(row.n) || (w && !Number.isFinite(row.w))) {
      throw new Error(`a node has n = ${row.n} and w = ${row.w}; they must be finite numbers`);
    }
    const below = children(node) ?? [];
    for (const child of below instanceof Map ? below.values() : below) {
      if (child == null) continue;
      if (!places.has(child)) places.set(child, places.size);
      row.children.push(places.get(child));
    }
    rows.push(row);
  }
  return rows;
}

// Answers requests until the input ends.
//   search(game, state, iterations, seed)  gives { action, tree }, or a promise of it
//   declarations                           what the suite cannot find out by itself
//   game                                   your own game; without it, the suite sends its games
//   live, operations                       for a live engine: { op(request, game, state) }
async function serve({ search, declarations = {}, game: own, live = [], operations = {} }) {
  let game = own;
  let liveRandom = generator(0); // apart, so that other requests leave a live engine undisturbed

  async function answer(request) {
    const { op, moves, iterations, seed } = request;
    if (request.game) game = tableGame(request.game); // it is sent only when it changes
    if (moves && !own) throw new Error("the declarations name a game, but serve was given none");
    random = generator(seed ?? 0);
    const state = moves ? moves.reduce((at, move) => own.apply(at, move), own.initial()) : request.state;
    if (op === "rules") return rules(own, state);
    if (op === "search") {
      const found = await search(game, state, iterations, seed);
      if (found === null || typeof found !== "object") return { action: found ?? null };
      return { ...found, action: found.action ?? null };
    }
    if (!Object.hasOwn(operations, op)) throw new Error(`unknown op: ${op}`);
    if (op === "open") liveRandom = random;
    random = liveRandom;
    return (await operations[op](request, game, state)) ?? {};
  }

  const send = (message) => write(JSON.stringify(message) + "\n");
  if (own && !declarations.games) declarations = { game: own.name ?? "game", ...declarations };
  send({ protocol: 1, declarations, live });
  for await (const line of readline.createInterface({ input: process.stdin })) {
    try {
      send(await answer(JSON.parse(line)));
    } catch (error) {
      const where = String(error?.stack).match(/^\s+(at .*)/m)?.[1] ?? "";
      send({ error: `${error} ${where}`.trim() });
    }
  }
}

module.exports = { serve, exportTree };
