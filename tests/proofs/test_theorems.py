"""The theorems hold, and the prover calls nothing proved that is not."""

import json
import subprocess
import sys

import pytest
import z3
from click.testing import CliRunner

from mctscheck.cli import main
from mctscheck_spec import proofs
from mctscheck_spec.model.tree import Search
from mctscheck_spec.proofs import THEOREMS, mistakes, prover, returns
from mctscheck_spec.proofs.theorem import Breach, Claim, Lemma, Theorem
from mctscheck_spec.rules import RULES

X, Y, Z = z3.Ints("x y z")


@pytest.fixture(scope="module")
def printed():
    result = CliRunner().invoke(main, ["prove", "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.output)["theorems"]


def test_every_theorem_is_proved(printed):
    assert {t["name"]: t["status"] for t in printed} == dict.fromkeys(THEOREMS, "proved")
    assert len(printed) >= 20
    assert sum(not theorem["bounded"] for theorem in printed) >= 16


def test_every_broken_variant_is_refuted_in_words_and_numbers(printed):
    for theorem in printed:
        assert theorem["broken_variants_refuted"] == len(theorem["broken_variants"]) >= 1
        for variant in theorem["broken_variants"]:
            assert any(map(str.isdigit, variant["counterexample"])), variant


@pytest.mark.parametrize("theorem", THEOREMS.values(), ids=THEOREMS)
def test_no_induction_goes_through_for_a_broken_variant(theorem):
    """If one did, it would assume its conclusion, or leave out a case that a run can reach."""
    for broken in theorem.broken:
        lemmas = [part for part in theorem.argument(broken()) if isinstance(part, Lemma)]
        # The lemmas on a backup do not include the loop that strings its steps together.
        if lemmas and broken is not returns.BacksUpFromTheRoot:
            proof = toy(lambda model, lemmas=lemmas: lemmas, broken=())
            assert proof.problem.startswith("the induction fails"), broken.mistake


def test_rules_and_theorems_name_each_other():
    cited = {name for rule in RULES.values() for name in rule.theorems}
    assert cited == set(THEOREMS)


class Sound:
    step = 1


class Broken(Sound):
    mistake = "it counts down"
    step = -1


def grows(model):
    yield Claim([X > 0], X + model.step > X, "From {x} it goes down.", {"x": X}, [X == 7])


def toy(claims=grows, model=Sound, broken=(Broken,)):
    return prover.prove(Theorem("toy", "It grows.", claims, model, broken, None))


def test_a_false_theorem_is_refuted_with_a_counterexample():
    assert toy().status == "proved"
    assert (toy(model=Broken).status, toy(model=Broken).problem) == (
        "refuted",
        "From 7 it goes down.",
    )


def test_a_run_refutes_and_a_lost_invariant_does_not():
    def only_by_induction(model):
        yield Lemma([X > 0], X + model.step > X, "a step")

    def with_a_run(model):
        yield from [Breach("From 1 it goes to 0.")] * (model.step < 0)
        yield from only_by_induction(model)

    assert toy(only_by_induction).problem == "this broken variant was not refuted: it counts down"
    assert toy(only_by_induction, Broken).status == "unknown"
    assert [toy(with_a_run, model).status for model in (Sound, Broken)] == ["proved", "refuted"]


def test_contradictory_hypotheses_prove_nothing():
    proof = toy(lambda model: [*grows(model), Claim([X > 0, X < 0], X == 3, "")])
    assert (proof.status, "hypotheses" in proof.problem) == ("unknown", True)


@pytest.mark.parametrize("broken", [(), (Broken, type("Same", (Sound,), {"mistake": "none"}))])
def test_a_theorem_that_nothing_could_break_is_not_proved(broken):
    assert toy(broken=broken).status == "unknown"


def test_giving_up_is_not_a_proof(monkeypatch):
    monkeypatch.setattr(prover, "TIMEOUT_MS", 50)
    fermat = Claim([X > 0, Y > 0, Z > 0], X * X * X + Y * Y * Y != Z * Z * Z, "")
    proof = toy(lambda model: [*grows(model), fermat])
    assert proof.status == "unknown"


def test_a_broken_model_fails_the_command(monkeypatch):
    monkeypatch.setattr(Search, "gain", mistakes.DoubleFlip.gain)
    result = CliRunner().invoke(main, ["prove", "sum.totals"])
    assert result.exit_code == 1
    assert "REFUTED" in result.output
    assert "0 of 1 theorem proved" in result.output


def test_the_command_prints_counterexamples():
    result = CliRunner().invoke(main, ["prove", "protocol.consumed-*"])
    assert result.exit_code == 0
    assert "A has landed, B has landed" in " ".join(result.output.split())


def test_an_unknown_theorem_is_a_usage_error():
    result = CliRunner().invoke(main, ["prove", "sing.*"])
    assert (result.exit_code, "no theorem matches 'sing.*'" in result.output) == (2, True)


def test_prove_all_covers_the_registry(monkeypatch):
    monkeypatch.setattr(prover, "prove", lambda theorem: theorem.name)
    assert proofs.prove_all() == list(THEOREMS)


def test_writing_reports_does_not_import_z3():
    code = (
        "import sys, mctscheck.cli, mctscheck.reports.files, mctscheck.reports.specification\n"
        "import mctscheck_spec.model.tree\n"
        "print('z3' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
