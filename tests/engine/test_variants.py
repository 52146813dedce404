"""The rest of the family, each judged by the oracle."""

from collections import Counter
from math import comb, sqrt

import pytest
from engine.made_games import after_a_deal, assert_whole, blind, guess, guess_later_or_draw, nodes

from mctscheck_engine import Engine, WinFirst, search
from mctscheck_oracle import solve, solve_all, solve_hidden
from mctscheck_spec.build import Turn, from_sketch, tabulate
from mctscheck_spec.game import Estimate, InputError
from mctscheck_spec.games import load_game

STONES = tabulate(load_game("stones:20:1-3"), (18, -1))
"""Too deep for plain UCT at these budgets. Player -1 wins by taking 2."""
TRUTH = solve_all(STONES)


def exact(state):
    return Estimate(TRUTH[state].value, {})


def two_sided_p(hits, tries, odds):
    """An exact binomial test."""
    masses = [comb(tries, k) * odds**k * (1 - odds) ** (tries - k) for k in range(tries + 1)]
    return 2 * min(sum(masses[: hits + 1]), sum(masses[hits:]))


@pytest.mark.parametrize("name", ["boxes:2x1", "dice:6:3"])
def test_extra_turns_graded_payoffs_and_chance_are_played_optimally(name):
    game = load_game(name)
    open_states = [(s, a.best) for s, a in solve_all(game, compiled=False).items() if a.best]
    for state, best in open_states[:: len(open_states) // 12]:
        assert search(game, state, 1500, compiled=False).action in best


def test_chance_is_drawn_by_its_probabilities_in_the_tree_and_in_playouts():
    game = from_sketch([Turn([1, 0, 0], odds=[0.2, 0.0, 0.8])])
    outcomes = search(game, 0, 801).tree.children[0].children
    assert [outcome.action for outcome in outcomes] == [0, 2]
    assert two_sided_p(outcomes[0].n, 800, 0.2) > 1e-4
    wins = sum(search(game, 0, 1, seed).tree.w for seed in range(400))
    assert two_sided_p(int(wins), 400, 0.2) > 1e-4


def test_a_re_root_follows_the_real_roll():
    game = load_game("dice:8:3")
    engine = Engine(game, compiled=False)
    engine.search(300)
    rolled = engine.tree().children[0].children[2]
    assert engine.commit(1, 0) and engine.search(0).action is None
    assert engine.commit(3, 1)
    assert (engine.search(0).tree.n, engine.tree().w) == (rolled.n, -rolled.w)


@pytest.mark.parametrize("seat", [1, -1])
def test_hidden_cards_are_neither_seen_nor_counted_on(seat):
    game, states = after_a_deal(lambda card: guess(card, 2, "dealt"), [0.3, 0.7], seat)
    one, other = (search(game, state, 200) for state in states)
    assert one.tree == other.tree and [one.action] == solve_hidden(game, states[0]).best
    game, states = after_a_deal(guess_later_or_draw, [1 / 3] * 3, seat)
    assert [search(game, states[0], 600).action] == solve_hidden(game, states[0]).best


@pytest.mark.parametrize("policy", [WinFirst(), lambda game, state, actions, rng: actions[-1]])
def test_a_heavy_policy_steers_the_playouts(policy):
    game = from_sketch([[1, 1, 1, -1]])
    assert {search(game, 0, 1, seed, policy=policy).tree.w for seed in range(20)} == {-1}


def test_a_capped_playout_asks_the_heuristic():
    seen = []
    search(STONES, 0, 30, evaluator=exact, depth_cap=2, trace=seen.append)
    assert {len(iteration.playout) for iteration in seen} == {2}
    assert search(STONES, 0, 60, evaluator=exact, depth_cap=0).action == 2


@pytest.mark.parametrize("options", [{}, {"mix": 0.3}, {"selection": "uct"}, {"batch_size": 4}])
def test_an_exact_evaluator_finds_the_win(options):
    assert [search(STONES, 0, 120, evaluator=exact, **options).action] == TRUTH[0].best == [2]


def test_a_value_is_mixed_with_the_playout():
    result = search(from_sketch([[1]]), 0, 1, evaluator=lambda _: Estimate(-1, {}), mix=0.25)
    assert result.tree.w == -0.5


def test_puct_follows_its_formula_with_priors_of_legal_actions_alone():
    game, priors = from_sketch([0.5, 0.0, -0.25]), {0: 1, 1: 2, 2: 5, 9: 100}
    visits = [0, 0, 0]
    for _ in range(90):
        reach = 2 * sqrt(max(sum(visits), 1))
        scores = [
            game.payoff(a + 1) * (n > 0) + reach * priors[a] / 8 / (1 + n)
            for a, n in enumerate(visits)
        ]
        visits[scores.index(max(scores))] += 1
    result = search(game, 0, 90, c=2, evaluator=lambda _: Estimate(-1, priors))
    assert list(result.visits.values()) == visits


def test_values_overrule_a_misleading_prior():
    def misleading(state):
        return Estimate(TRUTH[state].value, {} if state else {1: 0.9, 2: 0.05, 3: 0.05})

    assert [search(STONES, 0, n, evaluator=misleading).action for n in (1, 300)] == [1, 2]


def test_virtual_loss_spreads_a_batch_and_leaves_nothing_behind():
    batches = []

    def evaluate(states):
        batches.append(states)
        return [exact(state) for state in states]

    result = search(STONES, 0, 200, batch_evaluator=evaluate, batch_size=3)
    assert batches[1] == [STONES.apply(0, action) for action in (1, 2, 3)]
    assert max(map(len, batches)) == 3 and result.tree.n == 200
    assert_whole(result.tree)


def test_one_agent_flips_no_sign():
    def again(*children):
        return Turn(children, again=True)

    game = from_sketch([again(again(0, 1), 0.2), again(0.5, 0.6)])
    engine = Engine(game)
    assert [engine.search(400).action] == solve(game).best == [0]
    assert engine.commit(0, 0) and engine.search(0).tree.w > 0
    assert all(node.w >= 0 for node in nodes(engine.tree()))


@pytest.mark.parametrize("batch_size", [1, 4])
@pytest.mark.parametrize("trouble", ["fails", "is cancelled"])
def test_an_evaluator_in_trouble_leaves_only_whole_iterations(batch_size, trouble):
    for unlucky in range(1, 9):
        calls = []

        def evaluate(states, calls=calls, unlucky=unlucky):
            calls.append(states)
            if len(calls) == unlucky:
                if trouble == "fails":
                    raise TimeoutError
                engine.cancel()  # noqa: B023
            return [exact(state) for state in states]

        engine = Engine(STONES, batch_evaluator=evaluate, batch_size=batch_size)
        if trouble == "fails":
            with pytest.raises(TimeoutError):
                engine.search(100)
        else:
            assert engine.search(100).cancelled
        assert engine.tree().n == sum(map(len, calls[1:-1]))
        assert_whole(engine.tree())
        assert engine.search(120).action == 2


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(0.5, "must return Estimate"), ((2, {}), "not in"), ((0, {1: -1}), "not negative")],
)
def test_an_evaluators_nonsense_is_named(answer, cause):
    with pytest.raises(InputError, match=cause):
        search(STONES, 0, 5, evaluator=lambda _: answer)


@pytest.mark.parametrize("temperature", [0.5, 1, 3])
def test_moves_are_drawn_by_visits_to_the_power_of_one_over_temperature(temperature):
    game = from_sketch([0.5, 0.0, 0.25])
    plain, engine = search(game, 0, 40), Engine(game, temperature=temperature)
    assert engine.search(40).tree.children[0].n == plain.visits[0]
    weights = [n ** (1 / temperature) for n in plain.visits.values()]
    odds = [weight / sum(weights) for weight in weights]
    assert list(engine.search(0).odds.values()) == pytest.approx(odds)
    drawn = Counter(engine.search(0).action for _ in range(900))
    assert all(two_sided_p(drawn[action], 900, p) > 1e-4 for action, p in enumerate(odds))
    assert engine.tree() == plain.tree


def test_threads_are_merged_repeatably_and_lose_nothing():
    one, again = (search(STONES, 0, 601, 3, threads=3) for _ in range(2))
    assert one.tree == again.tree
    assert one.iterations == one.tree.n == sum(one.visits.values()) == 601
    for node in nodes(one.tree)[1:]:
        if node.children:
            assert 1 <= node.n - sum(child.n for child in node.children) <= 3


def test_an_observation_that_forgets_a_move_is_refused():
    forgetful = blind([blind([blind([1], "waited")], "waited")], "dealt")
    with pytest.raises(InputError, match="must recall all moves"):
        search(from_sketch(blind([blind([forgetful], "waited")], "start")), 0, 20)
