"""Every rule has a check and a fault that it catches; no sound engine is accused."""

from pkgutil import resolve_name
from random import Random

import catalogue
import pytest
from calibration import false_alarms
from calibration.common import examine, examine_faulty, failures, first_cause, name_of
from calibration.live_seeds import MOST_STEPS, replays
from catalogue import games
from catalogue.one_game import target_of

from mctscheck.declarations import declarations_of
from mctscheck.diagnose.causes import causes
from mctscheck.rules.registry import check_of
from mctscheck_spec.rules import LIVE_RULES, RULES

FIRST_OF_EACH_RULE = list({entry.rule: entry for entry in reversed(catalogue.FAULTY)}.values())
THE_REST = [entry for entry in catalogue.FAULTY if entry not in FIRST_OF_EACH_RULE]


def cases(entries, *marks):
    return [pytest.param(entry, id=name_of(entry), marks=marks) for entry in entries]


@pytest.mark.parametrize("rule", RULES)
def test_rule_has_a_check_and_a_fault(rule):
    assert callable(check_of(rule).cases)
    assert rule in {entry.rule for entry in catalogue.FAULTY} | set(games.FAULTY.values())


@pytest.mark.parametrize("entry", cases(FIRST_OF_EACH_RULE) + cases(THE_REST, pytest.mark.slow))
def test_fault_breaks_its_rule(entry):
    # Only a live engine's steps can show a fault in how it chooses from a reused tree.
    only = [entry.rule, "reroot.keep"] if entry.rule == "move.final" else entry.rule
    broken = failures(examine_faulty(entry, only=only))
    assert entry.rule in broken
    if entry.rule in LIVE_RULES:
        assert 0 < len(broken[entry.rule].finding.case.steps) <= MOST_STEPS


@pytest.mark.slow
@pytest.mark.parametrize("entry", cases(FIRST_OF_EACH_RULE))
def test_saved_case_replays(entry):
    case = failures(examine_faulty(entry, only=entry.rule))[entry.rule].finding.case
    assert replays(case, entry.target)


@pytest.mark.parametrize(
    "entry", cases(catalogue.SOUND[::48]) + cases(catalogue.SOUND, pytest.mark.slow)
)
def test_sound_engine_passes(entry):
    report = examine(entry.target, seed=len(entry.target))
    assert report.verdict == "pass", failures(report)


@pytest.mark.slow
@pytest.mark.parametrize("run", false_alarms.runs()[:12], ids=str)
def test_mixed_variations_pass(run):
    assert not false_alarms.alarm(run)


@pytest.mark.slow
@pytest.mark.parametrize("number", [844, 1442])
def test_puct_gets_the_time_to_reach_a_win_among_many_actions(number):
    report = examine(f"catalogue.mixed:engine_{number}", seed=number, only="play.win")
    assert report.verdict == "pass"


@pytest.mark.slow
def test_first_cause_is_nearly_always_the_true_one():
    sample = Random(0).sample([entry for entry in catalogue.FAULTY if not entry.hangs], 20)
    wrong = [name_of(e) for e in sample if first_cause(examine_faulty(e)) != e.cause]
    assert len(wrong) <= 2, wrong


def test_every_true_cause_exists():
    assert {entry.cause for entry in catalogue.FAULTY} - {None} <= causes().keys()


FUNCTIONS = [entry for entry in catalogue.SOUND if entry.kind == "function"]


def plays_tictactoe(entry):
    return declarations_of(resolve_name(entry.target)).draws


@pytest.mark.slow
@pytest.mark.parametrize("entry", cases([*filter(plays_tictactoe, FUNCTIONS[::5])]))
def test_sound_engine_passes_on_its_own_board(entry):
    report = examine(target_of(entry))
    assert report.verdict == "pass", failures(report)
