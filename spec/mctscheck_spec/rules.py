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
            "Each search finishes within the time and memory limits, raises no exception, and "
            "returns an action or a well-formed Result.",
        ),
        Rule(
            "move.legal",
            "must",
            "The returned move is legal in the searched position, whenever there are more "
            "iterations than legal actions.",
        ),
        Rule(
            "move.terminal",
            "should",
            "If the game is already over, the search returns no move (None), and updates no node "
            "but the root.",
        ),
        Rule(
            "move.fallback",
            "should",
            "With 0 iterations the search returns the lowest legal action. With only a few, it "
            "returns some legal action.",
        ),
        Rule(
            "play.win",
            "must",
            "A move that wins at once is played: by either player, however many actions there are, "
            "and wherever it comes in their list.",
            theorems=("sign.last-stone",),
        ),
        Rule(
            "play.opponent",
            "must",
            "The opponent must be assumed to choose its best reply, at every depth.",
            (Need.OPPONENT,),
            theorems=("sign.opponent", "sign.negamax"),
        ),
        Rule(
            "play.draw",
            "must",
            "The engine prefers a win to a draw, and a draw to a loss.",
            (Need.DRAWS,),
        ),
        Rule(
            "play.lookahead",
            "must",
            "Where random playouts favour the wrong move, the tree grows deep enough to find the "
            "right one.",
            (Need.OPPONENT,),
            theorems=("oracle.alpha-beta",),
        ),
        Rule(
            "play.explore",
            "must",
            "The best move is found even if its first playouts go badly.",
            (Need.OPPONENT,),
        ),
        Rule(
            "play.converge",
            "must",
            "Given enough iterations, the engine finds a winning move in every position that has "
            "one, in a small game of taking stones from a pile.",
            (Need.OPPONENT,),
            theorems=("oracle.take-away",),
        ),
        Rule(
            "play.strength",
            "must",
            "On hard positions with few iterations, the engine does not play far worse than the "
            "weakest correct engine.",
            (Need.FIXED_MOVE,),
        ),
        Rule(
            "rollout.legal",
            "must",
            "The search applies only legal actions, and calls payoff() only when the game is over.",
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
            "The same position, iterations and seed give the same result, also in another process.",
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
            "A game that lasts 5,000 moves is searched without overflowing the stack or a buffer.",
            (Need.ANY_GAME,),
        ),
    ),
    "Engines that show their tree": (
        Rule(
            "tree.shape",
            "must",
            "Each child's action is legal in its parent's state. Unless the engine samples its "
            "children, no action has two children, and a finished game has none.",
            (Need.TREE,),
        ),
        Rule(
            "tree.counts",
            "must",
            "A node's visit count N is finite, and at least the sum of its children's. Once a node "
            "has children, all but a few of its visits go on to one of them, unless its value is "
            "proven.",
            (Need.TREE,),
            theorems=("sum.visits",),
        ),
        Rule(
            "tree.values",
            "must",
            "Each total W is finite, and below the root all of them add up outcomes in one "
            "consistent way. That may be for either player and on either scale (-1..1 or 0..1), "
            "and may include a starting value, a discount or a share of the best value.",
            (Need.TREE, Need.TOTALS),
            theorems=("sum.totals", "sum.bounded", "sign.negamax", "sign.unit-scale"),
        ),
        Rule(
            "tree.conservation",
            "should",
            "A new root's N equals the iterations asked for, and the sum of its children's N. Any "
            "other node with children has one visit more than they have together. A reused root's "
            "N grows by the iterations asked for.",
            (Need.TREE,),
            theorems=("sum.visits", "sum.iterations"),
        ),
        Rule(
            "tree.no-empty-child",
            "should",
            "Every child in the tree has been visited at least once.",
            (Need.TREE,),
            theorems=("step.no-empty-child",),
        ),
        Rule(
            "tree.growth",
            "should",
            "An iteration adds at most one node to the tree, for the lowest action that has not "
            "been tried.",
            (Need.TREE,),
            theorems=("step.path",),
        ),
        Rule(
            "tree.root-view",
            "should",
            "At every node, W is kept for the root player: +1 for each of its wins and -1 for each "
            "of its losses.",
            (Need.TREE, Need.TOTALS),
            theorems=("sign.negamax",),
        ),
        Rule(
            "backup.path",
            "must",
            "An iteration changes only the nodes on one path from the root. Each of them gains one "
            "visit, and the same outcome.",
            (Need.TREE, Need.SERIAL, Need.STEPS, Need.FORMULA),
            theorems=("step.path", "backup.discounted"),
        ),
        Rule(
            "select.untried-first",
            "must",
            "A node with many visits has tried every action, either before repeating any or sooner "
            "or later.",
            (Need.TREE, Need.STANDARD),
        ),
        Rule(
            "select.formula",
            "must",
            "Both players choose among visited children by the UCT score, mean + "
            "c*sqrt(ln(N_parent)/N), or a correct variant of it. c is one positive number: the "
            "declared one, if any. Children whose value is proven are exempt.",
            (Need.TREE, Need.UCT),
            theorems=("sign.negamax", "sign.unit-scale", "sign.opponent"),
        ),
        Rule(
            "select.puct",
            "must",
            "Both players choose among visited children by the PUCT score, mean + "
            "c*prior*sqrt(N_parent)/(1+N), or a correct variant of it. c is one positive number: "
            "the declared one, if any. Children whose value is proven are exempt.",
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
            "The returned move is optimal, or has the most visits or the best mean among the moves "
            "that do not lose. The exploration bonus plays no part in choosing it.",
            (Need.TREE, Need.UCT, Need.FIXED_MOVE),
            theorems=("choice.most-visited",),
        ),
        Rule(
            "move.most-visited",
            "should",
            "The returned move is that of the most visited child. Ties go to the lowest action.",
            (Need.TREE, Need.FIXED_MOVE),
            theorems=("choice.most-visited",),
        ),
        Rule(
            "budget.iterations",
            "must",
            "The search runs no more iterations than it was asked for, except for one visit that "
            "sets up the root, or to finish a batch. It may stop early.",
            (Need.TREE,),
            theorems=("sum.iterations",),
        ),
    ),
    "Live engines": (
        Rule(
            "cancel.atomic",
            "must",
            "Whenever a search is cancelled, the tree holds the completed iterations and nothing "
            "else, and can be searched further.",
            (Need.CANCEL, Need.TREE),
            theorems=("step.all-or-nothing", "step.no-empty-child"),
        ),
        Rule(
            "cancel.prompt",
            "should",
            "A cancel interrupts a long playout, and does not wait for it to end.",
            (Need.CANCEL,),
            theorems=("protocol.stops",),
        ),
        Rule(
            "cancel.quiescent",
            "must",
            "When cancel() returns, the background search has ended, and it never touches the tree "
            "again.",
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
            "No iteration starts after the time limit, except the search's first. No half-finished "
            "iteration is left in the tree.",
            (Need.DEADLINE,),
            theorems=("step.all-or-nothing",),
        ),
        Rule(
            "commit.stale",
            "must",
            "A result carries the version of the real game that was searched. If the game has "
            "another version by then, commit() rejects the move and changes nothing, even if the "
            "position is the same.",
            (Need.VERSIONS,),
            theorems=("protocol.stale-is-harmless", "protocol.atomic"),
        ),
        Rule(
            "commit.legal",
            "must",
            "commit() rejects an illegal action, even if the version is current.",
            (Need.VERSIONS,),
            theorems=("protocol.legal-moves",),
        ),
        Rule(
            "commit.once",
            "must",
            "When two threads commit a move for the same version at once, exactly one move is "
            "played.",
            (Need.VERSIONS, Need.THREADS),
            theorems=("protocol.consumed-once", "protocol.atomic"),
        ),
        Rule(
            "reroot.keep",
            "must",
            "After a move is played, that move's child becomes the root, and keeps all its "
            "statistics.",
            (Need.REUSE, Need.TREE),
            theorems=("reuse.subtree",),
        ),
        Rule(
            "reroot.view",
            "must",
            "After a move, the kept totals are still read for the right player, so the search goes "
            "on playing well. The totals and the nodes' records of whose turn it is are flipped "
            "together, or not at all.",
            (Need.REUSE,),
            theorems=("reuse.view", "sign.flip-keeps-choices"),
        ),
        Rule(
            "reroot.mismatch",
            "must",
            "If no child of the root holds the state that the real game has reached, the search "
            "starts from a new root.",
            (Need.REUSE,),
        ),
        Rule(
            "reroot.count",
            "must",
            "A search reports as its iterations how much the root's N grew. A reused root keeps "
            "the visits that it got as a leaf, and every new visit goes on to a child.",
            (Need.REUSE, Need.TREE),
            theorems=("sum.visits", "sum.iterations"),
        ),
        Rule(
            "reroot.release",
            "should",
            "After a move, the part of the tree that can no longer be reached is freed.",
            (Need.REUSE, Need.THREADS),
            theorems=("reuse.subtree",),
        ),
    ),
    "Declared features": (
        Rule(
            "play.extra-turn",
            "must",
            "Each choice is made for the player who really moves there, also when a player moves "
            "twice in a row.",
            (Need.EXTRA_TURNS, Need.ANY_GAME, Need.OPPONENT),
            theorems=("sign.negamax",),
        ),
        Rule(
            "play.graded",
            "must",
            "A greater payoff is preferred to a smaller one, also between two wins or two losses.",
            (Need.GRADED, Need.ANY_GAME),
        ),
        Rule(
            "chance.weights",
            "must",
            "Where chance moves, as in a roll of dice, every visit draws a new outcome by the "
            "game's probabilities.",
            (Need.CHANCE, Need.ANY_GAME),
        ),
        Rule(
            "chance.expectation",
            "must",
            "The returned move has the best expected value. Chance is treated as neither a helper "
            "nor an opponent.",
            (Need.CHANCE, Need.ANY_GAME),
        ),
        Rule(
            "hidden.no-peek",
            "must",
            "The engine does not use hidden information: the odds of its moves are the same in "
            "all states that look alike to the player to move.",
            (Need.HIDDEN, Need.ANY_GAME),
        ),
        Rule(
            "hidden.no-fusion",
            "must",
            "The search does not count on choosing differently later in states that will look the "
            "same to the player.",
            (Need.HIDDEN, Need.ANY_GAME),
        ),
        Rule(
            "hidden.weights",
            "must",
            "States that look the same to the player to move are weighted by their probabilities.",
            (Need.HIDDEN, Need.ANY_GAME),
        ),
        Rule(
            "solo.no-flip",
            "must",
            "In a game with one player, the search picks that player's best move at every depth.",
            (Need.SINGLE_AGENT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.view",
            "must",
            "An evaluator's estimate is backed up for the same player and on the same scale as a "
            "payoff. A finished game is scored by its payoff, not by the evaluator.",
            (Need.EVALUATOR, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.prior",
            "must",
            "The evaluator's priors guide the search, and count only for legal actions. Given "
            "enough iterations, the results outweigh a wrong prior.",
            (Need.EVALUATOR, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.normalised",
            "should",
            "The priors of the legal actions are scaled to add up to 1, so any weight that the "
            "evaluator gives to illegal actions changes nothing.",
            (Need.EVALUATOR, Need.TREE, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.no-weight",
            "should",
            "If the evaluator gives every legal action a prior of 0, they all get the same prior.",
            (Need.EVALUATOR, Need.TREE, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "evaluator.first-descent",
            "should",
            "The priors also guide the very first choice of a child.",
            (Need.EVALUATOR, Need.TREE, Need.PUCT, Need.ANY_GAME),
        ),
        Rule(
            "noise.root",
            "must",
            "If the engine declares noise in its priors, the noise changes the visits at every "
            "root, new or reused, and at no other node.",
            (Need.NOISE, Need.TREE, Need.ANY_GAME),
        ),
        Rule(
            "parallel.settled",
            "must",
            "When a parallel search returns, every update has been counted, and every virtual loss "
            "(a temporary loss that steers other descents away) has been undone.",
            (Need.PARALLEL, Need.TREE, Need.ANY_GAME),
            theorems=("virtual.undone", "virtual.repels"),
        ),
        Rule(
            "parallel.spread",
            "must",
            "Among equally good moves, virtual loss (a temporary loss that steers other descents "
            "away) sends the descents of one batch to different moves.",
            (Need.PARALLEL, Need.TREE, Need.FORMULA, Need.ANY_GAME),
        ),
        Rule(
            "solver.values",
            "must",
            "Every value that the engine marks as proven is the true value of that position.",
            (Need.TREE, Need.PROOFS),
            theorems=("solver.sound",),
        ),
        Rule(
            "solver.climbs",
            "should",
            "A node is marked as proven as soon as one of its moves is proven to win, or all of "
            "them are proven to lose.",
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
            "A search that makes moves on the board it was given undoes them all before it "
            "returns, also when cancelled.",
            (Need.BOARD,),
        ),
    ),
    "Planners": (
        Rule(
            "solo.explore",
            "must",
            "In a game with one player, the best move is found even if its first playouts go "
            "badly.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "solo.lookahead",
            "must",
            "In a game with one player, where random playouts favour the wrong move, the tree "
            "looks at the player's next choice and finds the right one.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "solo.deepens",
            "must",
            "In a game with one player, more iterations make the tree deeper, so that a choice up "
            "to 8 moves ahead is seen.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "solo.converge",
            "must",
            "Given enough iterations, the engine finds the only winning sequence of moves in a "
            "small game with one player.",
            (Need.ANY_GAME, Need.ALONE),
        ),
        Rule(
            "reward.backup",
            "must",
            "At each step, in the tree and in playouts, value = reward + discount * later value. A "
            "node's W may count the rewards from the move into it, from the node itself, or from "
            "the root.",
            (Need.REWARDS, Need.TREE, Need.TOTALS),
            theorems=("backup.discounted",),
        ),
        Rule(
            "reward.sum",
            "must",
            "Every reward along a sequence of moves counts, including the first and the last, and "
            "so does the final payoff.",
            (Need.REWARDS,),
            theorems=("backup.discounted",),
        ),
        Rule(
            "reward.owner",
            "must",
            "A reward counts for the player whom the game pays, whoever makes the move, and "
            "whichever player the engine is searching for.",
            (Need.REWARDS, Need.OPPONENT),
        ),
        Rule(
            "reward.now-or-later",
            "must",
            "Between a reward now and a greater one later, the engine takes the one that is worth "
            "more after discounting.",
            (Need.REWARDS,),
        ),
        Rule(
            "plan.discount",
            "must",
            "The totals W are discounted by the discount that the adapter declares.",
            (Need.DISCOUNT, Need.ANY_GAME, Need.TREE, Need.TOTALS),
        ),
        Rule(
            "plan.horizon",
            "must",
            "The search looks as many moves ahead as its declared horizon: the last of those moves "
            "counts, and no playout is longer.",
            (Need.HORIZON,),
        ),
        Rule(
            "scale.alike",
            "must",
            "The optimal move is still found when all rewards are multiplied by 0.01, or by 100.",
            (Need.ANY_SCALE, Need.ANY_GAME),
        ),
        Rule(
            "scale.range",
            "must",
            "If selection normalises values by the least and greatest seen, those bounds are taken "
            "over the quantity that is normalised: a move's reward plus the discounted value after "
            "it.",
            (Need.RANGE, Need.ANY_GAME, Need.TREE, Need.TOTALS, Need.SERIAL),
        ),
        Rule(
            "env.stops",
            "must",
            "step() is never called on an environment that has terminated or been truncated.",
            (Need.ANY_GAME, Need.ENVIRONMENT),
        ),
        Rule(
            "env.copies",
            "must",
            "In a random environment, each visit of a move draws its outcome anew, and copies of "
            "the environment draw theirs independently.",
            (Need.CHANCE, Need.ANY_GAME, Need.ENVIRONMENT),
        ),
    ),
    "Sampled children": (
        Rule(
            "sample.credit",
            "must",
            "Each score is backed up to its own node and all that node's ancestors, and to no "
            "other node. A node may keep a sum, or a value that leans towards its best child.",
            (Need.SAMPLED, Need.TREE),
            theorems=("sum.visits", "sum.totals"),
        ),
        Rule(
            "sample.once",
            "must",
            "No score is backed up twice, and no score of a batch is left out.",
            (Need.SAMPLED, Need.ANY_GAME, Need.TREE),
        ),
        Rule(
            "sample.levels",
            "must",
            "Selection goes down one level at a time. It compares a node's children with each "
            "other, not all the nodes of the tree.",
            (Need.SAMPLED, Need.ANY_GAME, Need.STANDARD, Need.TREE, Need.TOTALS),
        ),
        Rule(
            "sample.prefers",
            "must",
            "Among the sampled children of a node, more visits go to those that score better for "
            "the player who chooses there.",
            (Need.SAMPLED, Need.ANY_GAME, Need.STANDARD, Need.TREE),
        ),
        Rule(
            "sample.deepens",
            "must",
            "More iterations make the tree deeper: children are selected again, and get children "
            "of their own.",
            (Need.SAMPLED, Need.ANY_GAME),
        ),
        Rule(
            "sample.answer",
            "must",
            "The returned move is one of those sampled at the root. No other sampled move beats it "
            "on all of score, visits and how often it was sampled.",
            (Need.SAMPLED, Need.TREE),
        ),
        Rule(
            "sample.line",
            "must",
            "If the result has a line (its best sequence of moves), that starts with the returned "
            "move and was really generated, and the reported value is that sequence's.",
            (Need.SAMPLED,),
        ),
        Rule(
            "sample.informed",
            "must",
            "In a tiny game, a search that has scored both a losing move and a better one does not "
            "keep choosing the losing one.",
            (Need.FEW_TRIES, Need.ANY_GAME, Need.FIXED_MOVE),
        ),
    ),
    "Your own game": (
        Rule(
            "game.markov",
            "must",
            "States that compare equal have the same player, actions, next states and payoff, "
            "however they were reached.",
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
            "Every game ends, however it is played. Payoffs lie in [-1, 1] and are for player +1, "
            "and probabilities add up to 1.",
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
