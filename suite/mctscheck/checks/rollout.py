"""rollout.*: what an engine asks of the game."""

from collections.abc import Iterator
from contextlib import suppress

from mctscheck.adapters.watched import WatchedGame
from mctscheck.cases import Case, Position, Search
from mctscheck.checks.bench import Answer, Bench
from mctscheck.checks.facts import facts_of
from mctscheck.checks.live.scripts import cancels_everywhere
from mctscheck.checks.one_game_probes import OneGameProbes
from mctscheck.checks.probes import SEEDS
from mctscheck.checks.registry import on_cases, on_each
from mctscheck.checks.samples import Samples, too_alike, unlike_random_play
from mctscheck.checks.sketches import after, buried
from mctscheck.checks.statistics import mean_margin
from mctscheck.checks.violation import Unjudged, Violation
from mctscheck.reports.text import counted
from mctscheck_oracle import random_play
from mctscheck_spec.build import Sketch, from_sketch
from mctscheck_spec.needs import Need

_PLAYOUTS = 600
_SHORT = 10
_UNIFORM = "Choose each playout move uniformly from actions(), until the game is over."
_RESEEDED = "The generator is seeded again, or copied, in each iteration. Seed it once a search."


@on_each("rollout.legal", lambda bench: bench.probes.trees)
def legal(bench: Bench, search: Search) -> int:
    if not bench.recall(search).calls:  # The bench refuses an illegal call.
        raise Unjudged("play the suite's game through its methods, so that the calls can be seen")
    return 1


def _whole_then_cancelled(bench: Bench) -> Iterator[Case]:
    # Building the other probes takes searches, which a spoilt board would break.
    yield Case("rollout.restores", (bench.probes.survey()[0],))
    yield from (Case("rollout.restores", (search,)) for search in bench.probes.trees)
    if Need.CANCEL in bench.engine.offers:
        for position, steps in cancels_everywhere(bench, []):
            yield Case("rollout.restores", (Search(position, 0, 0),), tuple(steps))


@on_cases("rollout.restores", _whole_then_cancelled)
def restores(bench: Bench, case: Case) -> int:
    """A case with steps does not come here: the live checks judge it."""
    search = case.searches[0]
    game = bench.watch(search.position.game)
    try:
        bench.search(search)
    except Violation:
        # A board that one iteration leaves changed makes the next one go wrong.
        with suppress(Violation):
            bench.search(Search(search.position, 1, search.seed), edge="move.fallback")
        if game.misuse is None:
            require_restored(game, [], search.position)
        raise
    return require_restored(game, [], search.position)


def require_restored(game: WatchedGame, lines: list[list[int]], position: Position) -> int:
    """`lines` are those of the boards that were out before the search."""
    for index, board in enumerate(game.boards):
        before = lines[index] if index < len(lines) else board.line[:1]
        if board.line != before:
            moves = counted(abs(len(board.line) - len(before)), "move")
            raise Violation(
                f"the board is left {moves} from where it was",
                "A push() has no pop() on some path: an early return, or the playout's moves.",
                position=position,
                rule="rollout.restores",
            )
    return bool(game.boards)


def _playout_games(bench: Bench) -> Iterator[Search]:
    """Wide layers that the tree cannot cross, and then the choices that are counted."""
    rng = bench.rng("playouts")
    if isinstance(probes := bench.probes, OneGameProbes):
        for search in probes.noisy(4) + probes.lopsided():
            yield Search(search.position, len(search.position.actions) + 1, search.seed)
        return
    lasts: list[Sketch] = [[1, -1], [-1, 0, 1], [[1, -1], [-1, 1]], [1, 1, -1, -1, -1]]
    lasts.append([1, -1] * 6)  # Among many ends, few independent playouts meet.
    for layers, last in enumerate([*lasts, after(150, [1, 1, -1])]):
        table = from_sketch(buried(last, _SHORT + layers % 2), rng.choice((1, -1)), rng)
        iterations = _PLAYOUTS if last in lasts else 2 * _SHORT
        yield Search(Position(table), iterations, rng.randrange(SEEDS))


@on_each("rollout.uniform", _playout_games, shrinks=False)
def uniform(bench: Bench, search: Search) -> int:
    if search.position.origin:
        return _judge_first_samples(bench, search)
    if bench.habits.transposes or "evaluator" in bench.declared.supports:
        raise Unjudged("applies to engines that score leaves by playouts and share no nodes")
    table = search.position.game
    runs = _short_searches(bench, search)
    ends = [end for _, scored in runs for end in scored]
    if len(ends) >= search.iterations / 2:
        if summary := unlike_random_play(table, ends):
            raise Violation(summary, _UNIFORM)
        if summary := too_alike(table, [scored for _, scored in runs]):
            raise Violation(summary, _RESEEDED)
        return 1
    if runs[0][0].calls > _SHORT and not ends:
        raise Violation("no playout reached the end of the game", _UNIFORM)
    return _judge_mean(bench, [answer for answer, _ in runs])


def _short_searches(bench: Bench, search: Search) -> list[tuple[Answer, list[int]]]:
    """The budget in searches too short for a tree to reach, and so steer, the counted choices."""

    def run(iterations: int, seed: int) -> tuple[Answer, list[int]]:
        samples = Samples()
        answer = bench.search(Search(search.position, iterations, seed), hook=samples)
        return answer, samples.ends(search.position.game)

    runs = [run(_SHORT, search.seed // 2 + n) for n in range(search.iterations // _SHORT)]
    if len({(answer.digest, tuple(ends)) for answer, ends in runs}) == 1:
        return [run(search.iterations, search.seed)]  # An engine with a fixed seed.
    return runs


def _judge_mean(bench: Bench, answers: list[Answer]) -> int:
    """For an engine whose calls cannot be seen."""
    if not bench.habits.conventions:
        raise Unjudged("call the game's methods in playouts, or show the tree with its totals")
    children = [child for answer in answers if answer.tree for child in answer.tree.visited]
    total = sum(bench.habits.conventions[0].total(child) or 0 for child in children)
    return _require_expected(answers[0].position, total, sum(child.n for child in children))


def _judge_first_samples(bench: Bench, search: Search) -> int:
    """In the engine's own game: children that hold one playout each, over many seeds."""
    if not bench.habits.conventions:
        raise Unjudged("show the tree with its totals")
    convention, game = bench.habits.conventions[0], search.position.game
    expected = random_play(game)
    excess, samples = 0.0, 0
    for seed in range(search.seed // 2, search.seed // 2 + 150):
        tree = bench.search(Search(search.position, search.iterations, seed)).tree
        # The first action's first sample, where nothing has chosen it for its result.
        for child in tree.visited if tree and tree.passed_down <= len(tree.visited) + 1 else ():
            first = child.own == 1 and all(below.own == below.n == 1 for below in child.visited)
            if (
                first
                and child.children is not None
                and (total := convention.total(child)) is not None
            ):
                total -= sum(convention.total(below) or 0 for below in child.visited)
                excess += total - float(expected[child.state])
                samples += 1
    if samples and abs(excess / samples) > mean_margin(samples):
        summary = f"the playouts' mean for player +1 is {excess / samples:+.2f} from uniform play's"
        raise Violation(summary, _UNIFORM)
    return bool(samples)


def _require_expected(position: Position, total: float, samples: float) -> int:
    if not samples or facts_of(position.game).constant(position.state) is not None:
        return 0
    expected = float(random_play(position.game)[position.state])
    if abs(total / samples - expected) > mean_margin(samples):
        raise Violation(
            f"playouts average {total / samples:.2f} for player +1; uniform play gives "
            f"{expected:.2f}",
            _UNIFORM,
        )
    return 1
