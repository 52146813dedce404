"""The programs that we are timed against, each set up as its own documentation suggests."""

import random
from functools import cache

from pytest import importorskip


class PlainTicTacToe:
    """A game as people write one: nothing here can be compiled. A state is (cells, player)."""

    LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

    def initial(self):
        return (0,) * 9, 1

    def actions(self, state):
        return [] if self.payoff(state) else [i for i, cell in enumerate(state[0]) if not cell]

    def apply(self, state, action):
        cells, player = state
        return (*cells[:action], player, *cells[action + 1 :]), -player

    def player(self, state):
        return state[1]

    def payoff(self, state):
        cells = state[0]
        for a, b, c in self.LINES:
            if cells[a] and cells[a] == cells[b] == cells[c]:
                return cells[a]
        return 0


def spiel_state(name, moves):
    pyspiel = importorskip("pyspiel")
    family, _, size = name.partition(":")
    columns, rows = (size or "7x6").split("x")
    names = {"tictactoe": "tic_tac_toe", "connect4": f"connect_four(rows={rows},columns={columns})"}
    game = pyspiel.load_game(names[family])
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(move)
    return game, state


def spiel_search(name, moves, iterations):
    """open_spiel's C++ MCTSBot: solver off, one rollout, no memory limit."""
    pyspiel = importorskip("pyspiel")
    game, state = spiel_state(name, moves)
    evaluator = pyspiel.RandomRolloutEvaluator(1, 7)
    bot = pyspiel.MCTSBot(game, evaluator, 2**0.5, iterations, 10**6, False, 7, False)
    return lambda: bot.step(state)


def package_search(game, iterations):
    """The package monte-carlo-tree-search, on one of our game objects."""
    searcher = importorskip("mcts.searcher.mcts").MCTS

    class State:
        __slots__ = ("actions", "state")

        # It asks for the actions twice at each state; a careful user would compute them once.
        def __init__(self, state):
            self.state, self.actions = state, game.actions(state)

        def get_current_player(self):
            return game.player(self.state)

        def get_possible_actions(self):
            return self.actions

        def take_action(self, action):
            return State(game.apply(self.state, action))

        def is_terminal(self):
            return not self.actions

        def get_reward(self):
            return game.payoff(self.state)

    def run():
        random.seed(7)
        return searcher(iteration_limit=iterations).search(initial_state=State(game.initial()))

    return run


def has_four(discs, stride):
    for step in (1, stride - 1, stride, stride + 1):
        pairs = discs & discs >> step
        if pairs & pairs >> 2 * step:
            return True
    return False


def count_by_plain_minimax(width, height):
    """A memoised bitboard minimax over every position of Connect Four."""
    stride, values = height + 1, {}
    columns = [(1 << stride * c, 1 << stride * c + height - 1) for c in range(width)]

    def value(last, taken):
        key = last + taken
        if key in values:
            return values[key]
        best = -2
        if has_four(last, stride):
            best = -1
        else:
            for bottom, top in columns:
                if not taken & top:
                    after = taken | taken + bottom
                    score = -value(last ^ after, after)
                    if score > best:
                        best = score
        values[key] = best = 0 if best == -2 else best
        return best

    value(0, 0)
    return len(values)


def best_of(values):
    """(The mover's value, the optimal moves), from the mover's value for each move."""
    top = max(values.values())
    return top, [move for move, value in values.items() if value == top]


def spiel_solve(name, moves):
    search = importorskip("open_spiel.python.algorithms.minimax").alpha_beta_search
    game, state = spiel_state(name, moves)
    options = {"maximum_depth": 42, "maximizing_player_id": state.current_player()}
    return best_of({a: search(game, state.child(a), **options)[0] for a in state.legal_actions()})


@cache
def _easy_game():
    class Bitboards(importorskip("easyAI").TwoPlayerGame):
        """Far faster than the numpy board that easyAI comes with."""

        def __init__(self, width, height):
            self.stride, self.last, self.taken, self.current_player = height + 1, 0, 0, 1
            self.tops = [(c, 1 << self.stride * c + height - 1) for c in range(width)]
            self.full, self.history = width * height, []

        def possible_moves(self):
            return [column for column, top in self.tops if not self.taken & top]

        def make_move(self, column):
            self.history.append((self.last, self.taken))
            self.taken |= self.taken + (1 << self.stride * column)
            self.last ^= self.taken

        def unmake_move(self, column):
            self.last, self.taken = self.history.pop()

        def is_over(self):
            return len(self.history) == self.full or has_four(self.last, self.stride)

        def scoring(self):
            return -100 * has_four(self.last, self.stride)

        def ttentry(self):
            return self.last + self.taken

    return Bitboards


def easy_solve(name, moves):
    """easyAI's negamax, with one transposition table for all moves and a cut-off at a win."""
    easy, negamax = importorskip("easyAI"), importorskip("easyAI.AI.Negamax").negamax
    game = _easy_game()(*map(int, (name.partition(":")[2] or "7x6").split("x")))
    for move in moves:
        game.make_move(move)
    table, values = easy.TranspositionTable(), {}
    for move in game.possible_moves():
        game.make_move(move)
        score = -negamax(game, 42, 42, type(game).scoring, -100, 100, table)
        values[move] = (score > 0) - (score < 0)
        game.unmake_move(move)
    return best_of(values)


def bitbully_solver():
    """A solver in C++ for 7x6 alone, without its opening book. Its table is made beforehand."""
    bitbully = importorskip("bitbully")
    solver = bitbully.BitBully(opening_book=None)

    def solve(moves):
        # The window of -1 to 1 asks only who wins, as we do, and not how soon.
        legal = sorted(bitbully.Board(list(moves)).legal_moves())
        scores = {move: -solver.negamax(bitbully.Board([*moves, move]), -1, 1) for move in legal}
        return best_of({move: (score > 0) - (score < 0) for move, score in scores.items()})

    return solve, solver.reset_transposition_table


def spiel_bot(name, iterations):
    """open_spiel's C++ search of the first choice in one of its own games."""
    pyspiel = importorskip("pyspiel")
    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    evaluator = pyspiel.RandomRolloutEvaluator(1, 7)
    if game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION:
        bot = pyspiel.ISMCTSBot(7, evaluator, 2 * 2**0.5, iterations)
    else:
        bot = pyspiel.MCTSBot(game, evaluator, 2**0.5, iterations, 10**6, False, 7, False)
    return lambda: bot.step(state)


def spiel_puct(iterations):
    """open_spiel's Python search of Connect Four, with an evaluator that costs nothing."""
    mcts = importorskip("open_spiel.python.algorithms.mcts")
    game, state = spiel_state("connect4", ())

    class Free(mcts.Evaluator):
        def evaluate(self, state):
            return 0.0, 0.0

        def prior(self, state):
            return [(action, 1 / 7) for action in state.legal_actions()]

    select = mcts.SearchNode.puct_value
    bot = mcts.MCTSBot(game, 2**0.5, iterations, Free(), solve=False, child_selection_fn=select)
    return lambda: bot.step(state)


def mctx_puct(iterations, roots):
    """mctx, jitted, on so many roots at once. Its model is free too: seven moves and no rules."""
    mctx, jax = importorskip("mctx"), importorskip("jax")
    zeros, logits = jax.numpy.zeros(roots), jax.numpy.zeros((roots, 7))

    def step(params, key, action, embedding):
        output = mctx.RecurrentFnOutput(
            reward=zeros, discount=zeros - 1, prior_logits=logits, value=zeros
        )
        return output, embedding

    root = mctx.RootFnOutput(prior_logits=logits, value=zeros, embedding=zeros)
    run = jax.jit(lambda key: mctx.muzero_policy((), key, root, step, iterations).action)
    run(jax.random.key(7))
    return lambda: run(jax.random.key(7)).block_until_ready()


def gymcts_search(game, iterations):
    """gymcts, on one of our games as an environment that saves and loads its state for free."""
    gym, agent = importorskip("gymnasium"), importorskip("gymcts.gymcts_agent")

    class Environment(importorskip("gymcts.gymcts_env_abc").GymctsABC):
        action_space = gym.spaces.Discrete(len(game.actions(game.initial())))
        state, earned = game.initial(), 0.0

        def get_state(self):
            return self.state, self.earned

        def load_state(self, saved):
            self.state, self.earned = saved

        def get_valid_actions(self):
            return game.actions(self.state)

        def is_terminal(self):
            return not game.actions(self.state)

        def action_masks(self):
            return None

        def step(self, action):
            self.earned += (reward := game.reward(self.state, action))
            self.state = game.apply(self.state, action)
            return self.state, reward, self.is_terminal(), False, {}

        def rollout(self):
            while actions := game.actions(self.state):
                self.earned += game.reward(self.state, action := random.choice(actions))
                self.state = game.apply(self.state, action)
            return self.earned

    def run():
        random.seed(7)
        return agent.GymctsAgent(Environment()).vanilla_mcts_search(num_simulations=iterations)

    return run
