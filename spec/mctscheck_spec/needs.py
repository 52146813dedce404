"""What an engine must show or support before a rule can be checked."""

from enum import Enum


class Need(Enum):
    """Each value says what to add so that a skipped rule can run, or which engines it is for."""

    TREE = "return Result(action, tree); the root's children are enough"
    TOTALS = "give each Node its total w"
    PROOFS = "give each Node that your solver has proven its exact value, as proven="
    UCT = "applies to engines that select by UCT"
    PUCT = "applies to engines that select by PUCT"
    FORMULA = "applies to engines that select by UCT or PUCT"
    STANDARD = 'applies to engines that do not declare selection="other"'
    STEPS = "use the seed, so that a search of k+1 iterations repeats one of k and adds one more"
    SERIAL = "applies to engines that search one leaf at a time"
    FIXED_MOVE = "applies to engines that do not declare samples=True, a move drawn at random"
    ANY_GAME = "let the engine play any game it is given: its own game has no such position"
    DRAWS = "applies to engines whose game has draws"
    NOISE = "applies to engines that declare noise=True"
    OPPONENT = "applies to engines for two players"
    REUSE = "make the engine a class with advance(action, state)"
    CANCEL = "make the engine a class with cancel()"
    BACKGROUND = "make the engine a class with start(iterations, answer) and cancel()"
    DEADLINE = "make the engine a class with search_for(seconds, clock)"
    VERSIONS = "make the engine a class with position(), commit(action, version), overwrite(state)"
    THREADS = "write the engine in Python: the suite has to pause a thread inside a game call"
    EXTRA_TURNS = 'declare supports={"extra_turns"}'
    GRADED = 'declare supports={"graded"}'
    CHANCE = 'declare supports={"chance"}'
    HIDDEN = 'declare supports={"hidden"}'
    SINGLE_AGENT = 'declare supports={"single_agent"}'
    EVALUATOR = 'declare supports={"evaluator"}'
    PARALLEL = 'declare supports={"parallel"}'
    SAMPLED = 'applies to engines that declare supports={"sampled"}'
    LISTED = "applies to engines that do not sample their children"
    FEW_TRIES = "applies to engines that sample their children, or declare max_iterations"
    REWARDS = 'declare supports={"rewards"}'
    ANY_SCALE = 'declare supports={"any_scale"}'
    RANGE = "applies to planners that may normalise their values by the least and greatest seen"
    DISCOUNT = "applies to engines that declare a discount"
    HORIZON = "applies to engines that declare a horizon"
    ALONE = "applies to engines for one player"
    ENVIRONMENT = "applies to engines that step game.env(state, seed)"
    BOARD = "search on game.board(state), with push and pop"
    OWN_GAME = "declare game=..., or name your game with --game"
