"""The answer is judged among what was really drawn."""

from collections.abc import Sequence

from mctscheck.cases import Search
from mctscheck.infer import lines
from mctscheck.infer.lines import Line
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Unjudged
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules.registry import on_all
from mctscheck.rules.sample.shared import failure
from mctscheck.subgames import name_of

_FEWEST_ANSWERS = 8
_VISITS_A_DRAW = 4


def _answers(subject: Subject, searches: Sequence[Search]) -> list[Answer]:
    return list(map(subject.observer.answer, searches))


def _single_moves_and_trees(subject: Subject) -> list[Search]:
    single = [] if subject.declared.own_games else subject.sampling.probes.single_moves()
    return single + subject.probes.trees


def _samples_its_move(subject: Subject, _: object) -> bool:
    return subject.declared.samples


@on_all("sample.answer", _single_moves_and_trees, _answers, _samples_its_move)
def among_the_drawn(answers: Sequence[Answer], samples: bool = False) -> int:
    shown = [(answer, answer.root) for answer in answers if answer.root and answer.root.children]
    for answer, root in shown:
        if not root.child(answer.action):
            drawn = ", ".join(map(str, dict.fromkeys(c.action for c in root.children or ())))
            summary = f"the move is {answer.action}, but the root drew only {drawn}"
            raise failure(summary, root, "answer-was-not-drawn")
    # Where the game ends with the move, the score of each child is certain.
    certain = [(a, r) for a, r in shown if not samples and not any(c.actions for c in r.walk()[1:])]
    for answer, root in certain:
        if better := _plainly_better(root, answer):
            chosen = root.child(answer.action)
            summary = (
                f"the move is {answer.action}, worth {_worth(chosen):+g}, though {better.action} "
                f"was drawn, is worth {_worth(better):+g} and has {better.n:g} visits"
            )
            raise failure(summary, chosen, *_mistakes(certain))
    return len(shown)


def _worth(child: ObservedNode | None) -> float:
    assert child
    assert child.parent
    return child.facts.worth(child.parent.state, child.action)


def _plainly_better(root: ObservedNode, answer: Answer) -> ObservedNode | None:
    """A child that leads the move by its score, by its visits and in a vote."""
    children = root.children or []
    chosen = [child for child in children if child.action == answer.action]
    # An engine that never returns to a finished game has only the scores to go by.
    had_time = answer.case.searches[0].iterations >= _VISITS_A_DRAW * len(children)
    by_score_alone = had_time and all(child.n == 1 for child in children)
    for child in root.visited:
        votes = sum(other.action == child.action for other in children)
        leads = by_score_alone or child.n > sum(each.n for each in chosen)
        if leads and votes >= len(chosen) and _worth(child) > _worth(chosen[0]):
            return child
    return None


def _mistakes(answers: list[tuple[Answer, ObservedNode]]) -> list[str]:
    def fitting(move: int | None, drawn: list[ObservedNode]) -> set[str]:
        picks = {
            "answer-is-the-worst": [c for c in drawn if _worth(c) == min(map(_worth, drawn))],
            "answer-is-the-first-draw": drawn[:1],
            "answer-is-the-last-draw": drawn[-1:],
        }
        return {name for name, picked in picks.items() if move in {c.action for c in picked}}

    drawn = ((answer.action, root.children or []) for answer, root in answers)
    fits = [fitting(move, each) for move, each in drawn if len(set(map(_worth, each))) > 1]
    return sorted(set.intersection(*fits)) if len(fits) >= _FEWEST_ANSWERS else []


def _trees_of_every_kind(subject: Subject) -> list[Search]:
    sampling = subject.sampling
    scattered = [] if subject.declared.own_games else sampling.probes.scattered(endless=False)
    return subject.probes.survey + [s for group in sampling.tree_groups for s in group] + scattered


def _lines(subject: Subject, searches: Sequence[Search]) -> list[Line]:
    answers = [answer for answer in _answers(subject, searches) if answer.line is not None]
    if not answers:
        raise Unjudged("return the best line too: Result(action, tree, line=..., value=...)")
    return [Line(answer, answer.line or (), subject.sampling.discount) for answer in answers]


@on_all("sample.line", _trees_of_every_kind, _lines)
def line_and_value(returned: Sequence[Line]) -> int:
    for line in returned:
        if not line.starts_with_the_move or not line.was_generated:
            what = "was never generated" if line.starts_with_the_move else "is not led by the move"
            summary = f"the line {_in_words(line)} {what}; the move is {line.answer.action}"
            raise failure(summary, line.answer.root, *lines.wrong_orders(returned))
    claims = [(line, line.answer.value) for line in returned if line.answer.value is not None]
    if wrong := lines.misvalued(claims, lambda line: line.worths):
        line, value = wrong[0]
        least, greatest = line.worths[0]
        worth = f"{least:.4g}" if least == greatest else f"from {least:.4g} to {greatest:.4g}"
        summary = (
            f"the line {_in_words(line)} is worth {worth}, but its value is given as {value:g}"
        )
        raise failure(summary, next(iter(line.nodes), line.answer.root), *lines.mistakes(claims))
    return len(returned)


def _in_words(line: Line) -> str:
    return str(list(map(name_of, line.actions)))
