"""The suite's game as an OpenSpiel game, and its tree as a Result. Players +1, -1 become 0, 1."""

import pyspiel

from mctscheck import Result, export_tree

Type = pyspiel.GameType
Information = Type.Information
PLAYERS = {1: 0, -1: 1, 0: pyspiel.PlayerId.CHANCE}
# The bots size nothing by these bounds, so generous ones suit every game.
INFO = pyspiel.GameInfo(
    num_distinct_actions=1024,
    max_chance_outcomes=1024,
    num_players=2,
    min_utility=-1.0,
    max_utility=1.0,
    utility_sum=0.0,
    max_game_length=100_000,
)


class SpielGame(pyspiel.Game):
    def __init__(self, game, start, hidden=False):
        information = (
            Information.IMPERFECT_INFORMATION if hidden else Information.PERFECT_INFORMATION
        )
        kind = Type(
            short_name="mctscheck",
            long_name="A game of mctscheck",
            dynamics=Type.Dynamics.SEQUENTIAL,
            chance_mode=Type.ChanceMode.EXPLICIT_STOCHASTIC,
            information=information,
            utility=Type.Utility.ZERO_SUM,
            reward_model=Type.RewardModel.TERMINAL,
            max_num_players=2,
            min_num_players=2,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=False,
            provides_observation_tensor=False,
        )
        super().__init__(kind, INFO, {})
        self.game, self.start = game, start

    def new_initial_state(self):
        return SpielState(self, self.start)


class SpielState(pyspiel.State):
    def __init__(self, spiel_game, state):
        super().__init__(spiel_game)
        self.game, self.state = spiel_game.game, state

    def current_player(self):
        if self.is_terminal():
            return pyspiel.PlayerId.TERMINAL
        return PLAYERS[self.game.player(self.state)]

    def is_terminal(self):
        return not self.game.actions(self.state)

    def _legal_actions(self, player):
        return self.game.actions(self.state)

    def chance_outcomes(self):
        return [(a, self.game.chance(self.state, a)) for a in self.game.actions(self.state)]

    def _apply_action(self, action):
        self.state = self.game.apply(self.state, action)

    def returns(self):
        payoff = self.game.payoff(self.state) if self.is_terminal() else 0.0
        return [payoff, -payoff]

    def information_state_string(self):
        return repr(self.game.observation(self.state, self.game.player(self.state)))

    def resample_from_infostate(self, player, sampler):
        worlds, point = self.game.worlds(self.state), sampler()
        for world, probability in worlds:
            if point < probability:
                return SpielState(self.get_game(), world)
            point -= probability
        return SpielState(self.get_game(), worlds[-1][0])  # rounding left a remainder


def result(root):
    """Each total is for the player who moved into its node."""
    tree = export_tree(
        root, lambda n: (n.action, n.explore_count, n.total_reward), lambda n: n.children
    )
    # The C++ best_child() crashes the process where there is no child.
    return Result(root.best_child().action if root.children else None, tree)
