"""An engine is never asked for more than it allows, and never accused for want of iterations."""

from pkgutil import resolve_name

import catalogue
import pytest
from calibration.common import examine, failures, name_of
from catalogue.bases.uct import Uct
from catalogue.labels import as_adapter
from msgspec.structs import replace

from mctscheck import InputError, adapter
from mctscheck.observe.limit import NEEDS_MORE


def limited(target, most):
    """The same engine. It declares `most`, and raises if it is asked for more."""
    engine = resolve_name(target) if isinstance(target, str) else target

    def search(game, state, iterations, seed):
        assert iterations <= most
        return engine(game, state, iterations, seed)

    if isinstance(engine, type):

        class search(engine):
            def search(self, iterations):
                assert iterations <= most
                return super().search(iterations)

    search.mctscheck_declarations = replace(engine.mctscheck_declarations, max_iterations=most)
    return search


def test_a_rule_that_needs_more_is_skipped_and_the_verdict_says_so():
    report = examine(limited(as_adapter(Uct), 5))
    beyond = {each.id for each in report.rules if each.message == NEEDS_MORE}
    assert report.verdict == "pass"
    assert {"play.strength", "rollout.uniform"} <= beyond
    assert f"max_iterations is too low for {len(beyond)}" in report.message
    assert {"tree.values", "backup.path"} <= {r.id for r in report.rules if r.status == "pass"}


def test_a_wrong_sign_shows_within_the_limit():
    class Helped(Uct):
        def sign(self, node):
            return 1

    report = examine(limited(as_adapter(Helped), 20), only=["select.formula", "play.opponent"])
    assert failures(report)["select.formula"].finding.cause_id == "cooperative-opponent"
    assert "play.opponent" not in {each.id for each in report.rules if each.status == "pass"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "most"),
    [(entry, (5, 16, 50)[n % 3]) for n, entry in enumerate(catalogue.SOUND[::9])],
    ids=lambda each: name_of(each) if isinstance(each, tuple) else each,
)
def test_a_sound_engine_passes_within_any_limit(entry, most):
    report = examine(limited(entry.target, most), measure=True)
    assert report.verdict == "pass", failures(report) or report.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "most"),
    [("CountsFromOne", 5), ("PuctStartingSample", 50), ("PlansWithoutPlayouts", 5)],
)
def test_a_design_is_still_recognised_in_short_searches(name, most):
    [entry] = (each for each in catalogue.SOUND if name_of(each) == name)
    assert examine(limited(entry.target, most)).verdict == "pass"


@pytest.mark.parametrize("most", [0, 1, -5, 2.5, "50"])
def test_a_limit_that_allows_no_search_is_refused(most):
    with pytest.raises(InputError, match="max_iterations"):
        adapter(max_iterations=most)
