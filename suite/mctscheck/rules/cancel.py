"""cancel.*: stopping a search, in each of its game calls in turn."""

from collections.abc import Iterator

from mctscheck.cases import Step
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Unjudged
from mctscheck.rules.registry import Script, on_steps
from mctscheck.rules.scripts import LONG_PLAYOUT, MOVE, cancels_everywhere, search
from mctscheck_spec.needs import Need
from mctscheck_spec.rules import RULES


def _long_playouts(subject: Subject) -> Iterator[Script]:
    positions = subject.probes.long_playouts(LONG_PLAYOUT)
    if not positions:
        raise Unjudged(Need.ANY_GAME.value)
    for position in positions:
        for call in (30, 31, 32, 33):
            yield position, [Step("cancel", 3, call=call)]
        yield position, [Step("cancel_at_once", 3)]


def _at_each_line(subject: Subject, rule: str) -> Iterator[Script]:
    """This one script judges three rules, so only the first of them that counts runs it."""
    rules = ("cancel.answer", "cancel.quiescent", "cancel.atomic")
    counting = set(subject.options.selected) - subject.declared.waive.keys()
    earlier = (each for each in rules[: rules.index(rule)] if each in counting)
    if all(subject.lacks(RULES[each].needs) for each in earlier):
        for position in subject.probes.level()[:1]:
            yield position, [Step("interleave_cancel", 2)]


def _then_each_kind_of_search(subject: Subject) -> Iterator[Script]:
    yield from cancels_everywhere(subject, [], [search(8)], [search(12), MOVE])
    # Each way to begin a search must clear the flag. A cancel in call 0 never lands.
    for position in subject.probes.level():
        for following in (Step("cancel", 16, call=0), Step("deadline", call=90)):
            yield position, [Step("cancel", 3, call=2), following]
    yield from _at_each_line(subject, "cancel.atomic")


def _on_reused_and_fresh_trees(subject: Subject) -> Iterator[Script]:
    yield from cancels_everywhere(subject, [search(8)], [])
    yield from _at_each_line(subject, "cancel.answer")


def _on_a_small_tree(subject: Subject) -> Iterator[Script]:
    yield from cancels_everywhere(subject, [search(4)])
    yield from _at_each_line(subject, "cancel.quiescent")


on_steps("cancel.atomic", _then_each_kind_of_search)
on_steps("cancel.answer", _on_reused_and_fresh_trees)
on_steps("cancel.quiescent", _on_a_small_tree)
on_steps("cancel.prompt", _long_playouts, shrinks=False)
