"""What shortens an adapter, and the adapter's own mistakes, which are named as such."""

from math import inf
from types import SimpleNamespace

import pytest
from calibration.common import examine, failures, first_cause
from catalogue.bases.engine import MoveOnly
from catalogue.bases.puct import Puct
from catalogue.bases.uct import TreeNode, Uct
from catalogue.own_games import Hex

from mctscheck import InputError, OwnGame, adapter, export_tree, recording

HEX = Hex(4)
SIGNS = ["game.finite", "play.win", "tree.values"]


def on_its_own_rules(payoff, engine=Uct):
    game = OwnGame(
        initial=HEX.initial, actions=HEX.actions, apply=HEX.apply, player=HEX.player, payoff=payoff
    )

    @adapter(game=game)
    def search(_, state, iterations, seed):
        return engine(HEX, state, seed).search(iterations)

    return search


class Hidden(MoveOnly, Uct):
    pass


@pytest.mark.slow
@pytest.mark.parametrize(
    ("payoff", "cause"),
    [
        (lambda state: -state[4], "adapter-payoff-reversed"),
        (lambda state: state[4] * state[2], "adapter-payoff-one-sided"),
        (lambda state: max(0, state[4]), "adapter-payoff-one-sided"),
    ],
    ids=["reversed", "for the player to move", "0 for a loss"],
)
def test_a_payoff_in_the_wrong_view_is_the_adapters_mistake(payoff, cause):
    assert first_cause(examine(on_its_own_rules(payoff), only=SIGNS)) == cause


@pytest.mark.slow
def test_a_reversed_payoff_is_told_from_moves_alone():
    report = examine(on_its_own_rules(lambda state: -state[4], Hidden), only="play.*")
    assert first_cause(report) == "adapter-payoff-reversed"


@pytest.mark.slow
def test_a_fault_of_the_engine_is_not_put_on_a_right_adapter():
    class Helpful(Uct):
        def sign(self, node):
            return 1

    report = examine(on_its_own_rules(HEX.payoff, Helpful), only="select.formula")
    assert first_cause(report) == "cooperative-opponent"


def test_a_missing_seed_is_told_with_the_call_to_add():
    target = "catalogue.function.unconventional:GlobalGeneratorUnseeded"
    finding = failures(examine(target, only="replay.seed", strict=True))["replay.seed"].finding
    assert finding.summary.endswith("for lack of random.seed(seed)")
    assert finding.cause_id == "adapter-leaves-generator-unseeded"


@pytest.mark.slow
@pytest.mark.parametrize("trusts_the_network", [False, True])
def test_on_an_own_game_the_evaluator_is_no_use_at_the_end(trusts_the_network):
    @adapter(game=HEX, supports={"evaluator"})
    def search(game, state, iterations, seed):
        class WithNetwork(Puct):
            def assess(self, state, actions):
                return game.evaluate(state)

            def final_value(self, state):
                guess = game.evaluate(state).value
                return guess if trusts_the_network else HEX.payoff(state)

        return WithNetwork(HEX, state, seed).search(iterations)

    report = examine(search, only=["tree.values", "play.win"])
    assert first_cause(report) == ("end-scored-by-evaluator" if trusts_the_network else None)


def test_a_board_that_moves_in_place_is_copied_first():
    game = OwnGame(initial=list, actions=len, play=list.append, player=len, payoff=len)
    board = game.initial()
    assert (game.apply(board, 7), board) == ([7], [])
    with pytest.raises(InputError, match="just one of apply="):
        OwnGame(initial=list, actions=len, player=len, payoff=len)


def test_children_in_a_dict_take_their_actions_from_its_keys():
    shared = SimpleNamespace(n=2, below={5: SimpleNamespace(n=1, below={})})
    root = SimpleNamespace(n=3, below={"a": shared, "b": shared})
    first, second = export_tree(root, lambda node: (node.n, None), lambda node: node.below).children
    assert (first.action, second.action, second.n, second.children[0].action) == ("a", "b", 2, 5)
    assert first.children is second.children
    with pytest.raises(InputError, match="a dict from action to child"):
        export_tree(root, lambda node: (node.n, None), lambda node: node.below.values())


def test_recording_lists_what_is_made_inside_it_only():
    with recording(TreeNode) as made:
        engine = Uct(HEX, HEX.initial(), 0)
        engine.think(3)
    engine.think(3)
    assert made == [engine.root, *engine.root.children[:3]]


class TugOfWar:
    """A state is the rope's place, who pulls, and the moves made. Six places win."""

    def __init__(self, limit):
        self.limit = limit

    def initial(self):
        return 0, 1, 0

    def actions(self, state):
        return [] if abs(state[0]) >= 6 or state[2] >= self.limit else [-1, 0, 1]

    def apply(self, state, action):
        return state[0] + action, -state[1], state[2] + 1

    def player(self, state):
        return state[1]

    def payoff(self, state):
        return int(state[0] / 6)


class DrawLoses(Uct):
    def reward(self, end):
        return super().reward(end) or -1


@pytest.mark.parametrize(
    ("engine", "rules", "verdict"), [(Uct, TugOfWar(inf), "pass"), (DrawLoses, None, "fail")]
)
@pytest.mark.slow
def test_a_move_limit_counts_only_for_an_engine_that_knows_it(engine, rules, verdict):
    @adapter(game=TugOfWar(40))
    def search(game, state, iterations, seed):
        return engine(rules or game, state, seed).search(iterations)

    assert examine(search, effort="quick", only=["tree.*", "play.draw"]).verdict == verdict
