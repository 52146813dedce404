"""The state machine as a plain Hypothesis test, without workers."""

from collections import Counter

import pytest
from calibration.common import examine, failures
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from mctscheck.adapters.engines import Source, load_engine
from mctscheck.infer.subject import Subject
from mctscheck.live.machine import machine_for
from mctscheck.observe.failures import RuleBroken
from mctscheck.observe.harness import Harness
from mctscheck.options import Options
from mctscheck.running.tasks import Load
from mctscheck.running.worker import WorkerHost

SETTINGS = settings(
    max_examples=60,
    stateful_step_count=25,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)


def run_machine(target):
    load, cases = Load(Source("named", target), Options()), Counter()
    subject = Subject(Harness(load_engine(load.source, 30), load.options, WorkerHost(load)))
    run_state_machine_as_test(seed(1)(machine_for(subject, cases)), settings=SETTINGS)
    return cases


def test_the_reference_engine_survives_random_steps():
    cases = run_machine("mctscheck.adapters.reference:Live")
    met = {"cancel.atomic", "cancel.quiescent", "commit.stale", "commit.once", "reroot.keep"}
    assert met <= set(+cases)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("faulty_cancel:AttachesEarly", "cancel.atomic"),
        ("faulty_commit:ComparesPositions", "commit.stale"),
        ("faulty_reuse:KeepsOldTotals", "reroot.view"),
    ],
)
def test_random_steps_alone_find_a_fault(name, rule):
    with pytest.raises(RuleBroken) as caught:
        run_machine(f"catalogue.live.{name}")
    assert caught.value.failure.rule == rule


@pytest.mark.parametrize(
    ("name", "first"), [("AlsoAttachesEarly", "cancel.atomic"), ("AlsoCountsTwice", "tree.values")]
)
def test_random_steps_go_on_after_a_failure_and_blame_nothing_sound(name, first):
    report = examine(f"catalogue.live.two_faults:{name}", only=[first, "commit.legal"])
    assert set(failures(report)) == {first, "commit.stale"}
