"""The registry of rules. `mctscheck rules` and spec/README.md are generated from it."""

from typing import Literal, NamedTuple

from mctscheck_spec.needs import Need


class Rule(NamedTuple):
    id: str
    level: Literal["must", "should"]
    statement: str
    needs: tuple[Need, ...] = ()
    theorems: tuple[str, ...] = ()
    """The theorems about the model that stand behind the rule."""


SECTIONS: dict[str, tuple[Rule, ...]] = {
    "Any engine": (
        Rule(
            "engine.answers",
            "must",
            "Each search ends in time, within its memory, with a well-formed answer and no "
            "exception.",
        ),
        Rule(
            "move.legal",
            "must",
            "Once the budget exceeds the number of actions, the move is legal at the root.",
        ),
        Rule(
            "move.terminal",
            "should",
            "At the end of the game there is no move, and only the root is updated.",
        ),
        Rule(
            "move.fallback",
            "should",
            "A budget of 0 gives the lowest legal action, and every other tiny budget a legal one.",
        ),
        Rule(
            "play.win",
            "must",
            "An immediate win is played, from both seats, wherever it stands among however many "
            "actions.",
            theorems=("sign.last-stone",),
        ),
        Rule(
            "play.opponent",
            "must",
            "The opponent must be assumed to choose its best reply, at every depth.",
            (Need.OPPONENT,),
            theorems=("sign.opponent", "sign.negamax"),
        ),
        Rule("play.draw", "must", "Wins rank above draws, and draws above losses.", (Need.DRAWS,)),
        Rule(
            "play.lookahead",
            "must",
            "Where random playouts mislead, the growing tree corrects them.",
            (Need.OPPONENT,),
            theorems=("oracle.alpha-beta",),
        ),
        Rule(
            "play.explore",
            "must",
            "The best move is found even if its first samples are bad.",
            (Need.OPPONENT,),
        ),
        Rule(
            "play.converge",
            "must",
            "Given enough iterations, every won position of a small stone game gets a winning "
            "move.",
            (Need.OPPONENT,),
            theorems=("oracle.take-away",),
        ),
        Rule(
            "play.strength",
            "must",
            "On hard positions and small budgets, the engine is not far worse than the weakest "
            "sound one.",
            (Need.FIXED_MOVE,),
        ),
        Rule(
            "rollout.legal",
            "must",
            "Only legal actions are applied, and only finished games are asked for a payoff.",
        ),
        Rule(
            "rollout.uniform",
            "should",
            "A playout runs to the end of the game and gives each legal action the same chance, "
            "whatever earlier playouts did.",
        ),
        Rule(
            "replay.seed",
            "should",
            "Equal inputs and seeds give equal results, also in another process.",
            theorems=("choice.one-order",),
        ),
        Rule(
            "replay.isolated",
            "must",
            "No statistics or settings pass from one search into an unrelated later one.",
        ),
        Rule(
            "budget.long-game",
            "should",
            "A game that lasts 5,000 plies is searched without an overflow.",
            (Need.ANY_GAME,),
        ),
    ),
    "Engines that show their tree": (
        Rule(
            "tree.shape",
            "must",
            "A node's children carry legal actions. Unless they are sampled, those are distinct, "
            "and a finished game has no children.",
            (Need.TREE,),
        ),
        Rule(
            "tree.counts",
            "must",
            "N is finite and covers the children's visits; an unsolved node with children takes "
            "few samples of its own.",
            (Need.TREE,),
            theorems=("sum.visits",),
        ),
        Rule(
            "tree.values",
            "must",
            "W is finite, and one way of keeping it accounts for every W below the root: a sum of"
            " outcomes in some view and scale, which may have a starting sample, a discount or a "
            "share of the best value.",
            (Need.TREE, Need.TOTALS),
            theorems=("sum.totals", "sum.bounded", "sign.negamax", "sign.unit-scale"),
        ),
        Rule(
            "tree.conservation",
            "should",
            "A new root's N is the budget and the sum over its children; other inner nodes hold "
            "one sample more than their children. A reused root grows by the budget.",
            (Need.TREE,),
            theorems=("sum.visits", "sum.iterations"),
        ),
        Rule(
            "tree.no-empty-child",
            "should",
            "Every child has been visited.",
            (Need.TREE,),
            theorems=("step.no-empty-child",),
        ),
        Rule(
            "tree.growth",
            "should",
            "An iteration adds at most one node, for the lowest untried action.",
            (Need.TREE,),
            theorems=("step.path",),
        ),
        Rule(
            "tree.root-view",
            "should",
            "W counts +1 for a win of the root player and -1 for a loss, at every node.",
            (Need.TREE, Need.TOTALS),
            theorems=("sign.negamax",),
        ),
        Rule(
            "backup.path",
            "must",
            "An iteration changes one path from the root and nothing else: each of its nodes "
            "gains one visit and the same outcome.",
            (Need.TREE, Need.SERIAL, Need.STEPS, Need.FORMULA),
            theorems=("step.path", "backup.discounted"),
        ),
        Rule(
            "select.untried-first",
            "must",
            "A much visited node tries every action: first of all, or in the end.",
            (Need.TREE, Need.STANDARD),
        ),
        Rule(
            "select.formula",
            "must",
            "Both seats choose among visited children by mean + c*sqrt(ln(N_parent)/N) or a sound"
            " form of it, with one positive c: the declared one, if any. Solved children are "
            "exempt.",
            (Need.TREE, Need.UCT),
            theorems=("sign.negamax", "sign.unit-scale", "sign.opponent"),
        ),
        Rule(
            "select.puct",
            "must",
            "Both seats choose among visited children by mean + c*P*sqrt(N_parent)/(1+N) or a "
            "sound form of it, with one positive c: the declared one, if any. Solved children are"
            " exempt.",
            (Need.TREE, Need.PUCT),
        ),
        Rule(
            "select.ties",
            "should",
            "Among children with equal scores, the lowest action is chosen.",
            (Need.TREE, Need.FORMULA, Need.SERIAL, Need.ANY_GAME),
            theorems=("choice.one-order",),
        ),
        Rule(
            "move.final",
            "must",
            "The move is optimal, or leads by visits or by mean among the moves that do not lose:"
            " the exploration bonus plays no part in it.",
            (Need.TREE, Need.UCT, Need.FIXED_MOVE),
            theorems=("choice.most-visited",),
        ),
        Rule(
            "move.most-visited",
            "should",
            "The move is the child with the most visits, and the lowest action among equals.",
            (Need.TREE, Need.FIXED_MOVE),
            theorems=("choice.most-visited",),
        ),
        Rule(
            "budget.iterations",
            "must",
            "The budget is never exceeded, but for one visit that sets up the root, or to finish "
            "a batch. A search may stop early.",
            (Need.TREE,),
            theorems=("sum.iterations",),
        ),
    ),
    "Live engines": (
        Rule(
            "cancel.atomic",
            "must",
            "Wherever a cancel lands, the tree holds the completed iterations and nothing else, "
            "and can be searched further.",
            (Need.CANCEL, Need.TREE),
            theorems=("step.all-or-nothing", "step.no-empty-child"),
        ),
        Rule(
            "cancel.prompt",
            "should",
            "A cancel ends a long playout before the playout ends by itself.",
            (Need.CANCEL,),
            theorems=("protocol.stops",),
        ),
        Rule(
            "cancel.quiescent",
            "must",
            "When cancel returns the search has ended, and it never touches the tree again.",
            (Need.BACKGROUND,),
            theorems=("protocol.quiet-after-cancel",),
        ),
        Rule(
            "cancel.answer",
            "must",
            "A cancelled search answers exactly once, with a legal move if it completed an "
            "iteration.",
            (Need.CANCEL,),
            theorems=("protocol.one-answer",),
        ),
        Rule(
            "budget.deadline",
            "must",
            "After the time limit no iteration starts, other than the first, and the tree stays "
            "whole.",
            (Need.DEADLINE,),
            theorems=("step.all-or-nothing",),
        ),
        Rule(
            "commit.stale",
            "must",
            "A result names the version it was searched at. Any other version rejects it and "
            "stays as it is, even if the position is the same.",
            (Need.VERSIONS,),
            theorems=("protocol.stale-is-harmless", "protocol.atomic"),
        ),
        Rule(
            "commit.legal",
            "must",
            "A commit rejects an illegal action, even at the right version.",
            (Need.VERSIONS,),
            theorems=("protocol.legal-moves",),
        ),
        Rule(
            "commit.once",
            "must",
            "When two commits of one version race, exactly one is played.",
            (Need.VERSIONS, Need.THREADS),
            theorems=("protocol.consumed-once", "protocol.atomic"),
        ),
        Rule(
            "reroot.keep",
            "must",
            "After a move, that move's child is the root, with all its statistics.",
            (Need.REUSE, Need.TREE),
            theorems=("reuse.subtree",),
        ),
        Rule(
            "reroot.view",
            "must",
            "Kept totals and player marks change view together or not at all, so that the search "
            "goes on playing well.",
            (Need.REUSE,),
            theorems=("reuse.view", "sign.flip-keeps-choices"),
        ),
        Rule(
            "reroot.mismatch",
            "must",
            "Where no child holds the real state, the search starts from a new root.",
            (Need.REUSE,),
        ),
        Rule(
            "reroot.count",
            "must",
            "A search reports the growth of the root's N as its iterations, and a reused root "
            "keeps its own samples and takes no more.",
            (Need.REUSE, Need.TREE),
            theorems=("sum.visits", "sum.iterations"),
        ),
        Rule(
            "reroot.release",
            "should",
            "The part of the tree that a move cuts off is freed.",
            (Need.REUSE, Need.THREADS),
            theorems=("reuse.subtree",),
        ),
    ),
    "Declared features": (
        Rule(
            "play.extra-turn",
            "must",
            "The sign is that of the player who moves, whatever the depth.",
            (Need.EXTRA_TURNS, Need.ANY_GAME, Need.OPPONENT),
            theorems=("sign.negamax",),
        ),
        Rule(
            "play.graded",
            "must",
            "A greater payoff is preferred to a smaller one, anywhere in the range.",
            (Need.GRADED, Need.ANY_GAME),
        ),
        Rule(
            "chance.weights",
            "must",
            "Every visit to a chance node draws a new outcome, by the game's probabilities.",
            (Need.CHANCE, Need.ANY_GAME),
        ),
        Rule(
            "chance.expectation",
            "must",
            "The move has the best expected value: chance neither helps nor opposes.",
            (Need.CHANCE, Need.ANY_GAME),
        ),
        Rule(
            "hidden.no-peek",
            "must",
            "The move's distribution is the same in states that the mover cannot tell apart.",
            (Need.HIDDEN, Need.ANY_GAME),
        ),
        Rule(
            "hidden.no-fusion",
            "must",
            "No plan relies on acting differently in states that will look the same.",
            (Need.HIDDEN, Need.ANY_GAME),
        ),
        Rule(
            "hidden.weights",
            "must",
            "The states that the mover cannot tell apart count by their probabilities.",
            (Need.HIDDEN, Need.ANY_GAME),
        ),
        Rule(
            "solo.no-flip",
            "must",
            "A lone agent maximises at every depth.",
            (Need.SINGLE_AGENT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.view",
            "must",
            "An estimate is backed up in the view and scale of a payoff, and a finished game uses"
            " its payoff.",
            (Need.EVALUATOR, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.prior",
            "must",
            "Priors guide the search, count for legal actions only, and yield to values in the "
            "end.",
            (Need.EVALUATOR, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.normalised",
            "should",
            "Weight on illegal actions changes nothing: the legal priors are scaled to add up to "
            "1.",
            (Need.EVALUATOR, Need.TREE, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.no-weight",
            "should",
            "Where no legal action has any weight, the priors are even.",
            (Need.EVALUATOR, Need.TREE, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.first-descent",
            "should",
            "The priors guide the very first descent too.",
            (Need.EVALUATOR, Need.TREE, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "noise.root",
            "must",
            "Declared noise changes the visits at every root, fresh or reused, and at no other "
            "node.",
            (Need.NOISE, Need.TREE, Need.ANY_GAME),
        ),
        Rule(
            "parallel.settled",
            "must",
            "A parallel search returns with every update counted and every virtual loss undone.",
            (Need.PARALLEL, Need.TREE, Need.ANY_GAME),
            theorems=("virtual.undone", "virtual.repels"),
        ),
        Rule(
            "parallel.spread",
            "must",
            "Virtual loss spreads the leaves of a batch over equal moves.",
            (Need.PARALLEL, Need.TREE, Need.FORMULA, Need.ANY_GAME),
        ),
        Rule(
            "solver.values",
            "must",
            "Every proven value is the true one.",
            (Need.TREE, Need.PROOFS),
            theorems=("solver.sound",),
        ),
        Rule(
            "solver.climbs",
            "should",
            "A node is proven as soon as one of its moves is proven to win, or all to lose.",
            (Need.TREE, Need.PROOFS),
            theorems=("solver.climbs",),
        ),
        Rule(
            "solver.move",
            "must",
            "A move that is proven to win is played, and one that is proven to lose is avoided.",
            (Need.TREE, Need.PROOFS, Need.FIXED_MOVE),
        ),
        Rule(
            "rollout.restores",
            "must",
            "A search leaves the mutable board as it was handed over, also when cancelled.",
            (Need.BOARD,),
        ),
    ),
    "Planners": (
        Rule(
            "solo.explore",
            "must",
            "A lone agent finds the best move even if its first samples are bad.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "solo.lookahead",
            "must",
            "Where random play misleads a lone agent, its next choice in the tree corrects it.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "solo.deepens",
            "must",
            "The tree deepens with the budget, so that a choice up to 8 moves ahead is seen.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "solo.converge",
            "must",
            "Given enough iterations, the one line of a small game that wins is found.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "reward.backup",
            "must",
            "Each backup follows G = r + g*G', in the tree and in playouts. W may count from the "
            "move into its node, from the node, or from the root.",
            (Need.REWARDS, Need.TREE, Need.TOTALS),
            theorems=("backup.discounted",),
        ),
        Rule(
            "reward.sum",
            "must",
            "Every reward of a line counts, the first and the last too, and so does its payoff.",
            (Need.REWARDS,),
            theorems=("backup.discounted",),
        ),
        Rule(
            "reward.owner",
            "must",
            "A reward goes to the player whom the game pays, whoever moves and from both seats.",
            (Need.REWARDS, Need.OPPONENT),
        ),
        Rule(
            "reward.now-or-later",
            "must",
            "The choice between a reward now and a greater one later flips where the discount "
            "says.",
            (Need.REWARDS,),
        ),
        Rule(
            "plan.discount",
            "must",
            "W has the declared discount.",
            (Need.DISCOUNT, Need.ANY_GAME, Need.TREE, Need.TOTALS),
        ),
        Rule(
            "plan.horizon",
            "must",
            "The last move within the declared horizon counts, and no playout is longer.",
            (Need.HORIZON,),
        ),
        Rule(
            "scale.alike",
            "must",
            "The optimal move is found at 0.01 times and at 100 times the rewards.",
            (Need.ANY_SCALE, Need.ANY_GAME),
        ),
        Rule(
            "scale.range",
            "must",
            "A range that scales the values is tracked over what it scales: a move's reward and "
            "the discounted value after it, together.",
            (Need.RANGE, Need.ANY_GAME, Need.TREE, Need.TOTALS, Need.SERIAL),
        ),
        Rule(
            "env.stops",
            "must",
            "An environment is never stepped once it has terminated or been truncated.",
            (Need.ANY_GAME, Need.ENVIRONMENT),
        ),
        Rule(
            "env.copies",
            "must",
            "Each visit of a move draws its outcome anew, and copies of an environment draw "
            "independent ones.",
            (Need.CHANCE, Need.ANY_GAME, Need.ENVIRONMENT),
        ),
    ),
    "Sampled children": (
        Rule(
            "sample.credit",
            "must",
            "Each score reaches its own node and that node's ancestors, and no other: as a sum, or "
            "as a value that leans to the best child.",
            (Need.SAMPLED, Need.TREE),
            theorems=("sum.visits", "sum.totals"),
        ),
        Rule(
            "sample.once",
            "must",
            "No score is backed up twice, and none of a batch is left out.",
            (Need.SAMPLED, Need.ANY_GAME, Need.TREE),
        ),
        Rule(
            "sample.levels",
            "must",
            "Selection descends level by level: it compares siblings, not all descendants.",
            (Need.SAMPLED, Need.ANY_GAME, Need.STANDARD, Need.TREE, Need.TOTALS),
        ),
        Rule(
            "sample.prefers",
            "must",
            "Among the children that were drawn, more visits go to those that score better for "
            "their mover.",
            (Need.SAMPLED, Need.ANY_GAME, Need.STANDARD, Need.TREE),
        ),
        Rule(
            "sample.deepens",
            "must",
            "The tree deepens with the budget: children are chosen again, and expanded in turn.",
            (Need.SAMPLED, Need.ANY_GAME),
        ),
        Rule(
            "sample.answer",
            "must",
            "The move was drawn, and no other that was drawn leads it by score, by visits and in a "
            "vote.",
            (Need.SAMPLED, Need.TREE),
        ),
        Rule(
            "sample.line",
            "must",
            "A returned line begins with the move and was really generated, and its reported value "
            "is that line's.",
            (Need.SAMPLED,),
        ),
        Rule(
            "sample.informed",
            "must",
            "In a tiny game, a search that has scored both a loss and a better move does not keep "
            "choosing the loss.",
            (Need.FEW_TRIES, Need.ANY_GAME, Need.FIXED_MOVE),
        ),
    ),
    "Your own game": (
        Rule(
            "game.markov",
            "must",
            "Equal states agree on player, actions, successors and payoff, however they were "
            "reached.",
            (Need.OWN_GAME,),
        ),
        Rule(
            "game.pure",
            "must",
            "Applying an action does not change the state it was applied to.",
            (Need.OWN_GAME,),
        ),
        Rule(
            "game.finite",
            "must",
            "Every line of play ends, payoffs lie in [-1, 1], and probabilities add up to 1.",
            (Need.OWN_GAME,),
        ),
    ),
}

RULES: dict[str, Rule] = {rule.id: rule for rules in SECTIONS.values() for rule in rules}
FOR_SAMPLERS = frozenset(
    {rule.id for rule in SECTIONS["Sampled children"] + SECTIONS["Your own game"]}
    | {"engine.answers", "move.legal", "rollout.legal", "rollout.restores", "tree.shape"}
    | {"replay.seed", "replay.isolated"}
)
"""All that an engine with sampled children is held to. The rest count on every action's being
tried, and on one backup an iteration."""
LIVE_RULES = frozenset(rule.id for rule in SECTIONS["Live engines"])
