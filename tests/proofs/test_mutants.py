"""The mutants that tests/calibrate.py makes of the project's own code."""

from calibration.mutating import mutants_of


def test_each_kind_of_change_is_made_once_and_alone():
    source = "def add(self):\n    with self.lock:\n        self.count += 1\n"
    changed = {mutant.label: mutant.source for mutant in mutants_of(source)}
    assert [label.partition(" -> ")[2] for label in changed] == [
        *("if True:", "self.count -= 1", "pass", "2", "0")
    ]
    assert changed["add: 1 -> 2"] == source.replace("1", "2").rstrip()
