"""Judging a saved case again, in this process, so that a debugger works."""

import faulthandler
import sys
from contextlib import closing

from mctscheck.adapters.engines import Source, load_engine
from mctscheck.cases import Case, require_playable
from mctscheck.diagnose.mistakes import mistakes_of
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import ProcessFailure, RuleBroken, Unjudged
from mctscheck.observe.harness import Harness
from mctscheck.options import Options
from mctscheck.reports.records import RuleResult
from mctscheck.running.attribution import attributed
from mctscheck.running.findings import diagnosed
from mctscheck.running.judging import judge
from mctscheck.running.tasks import Load
from mctscheck.running.worker import WorkerHost
from mctscheck_spec.game import InputError
from mctscheck_spec.rules import RULES


class _ReplayHost(WorkerHost):
    """A call that hangs prints its stacks and exits with status 1, unless it is being debugged."""

    def calling(self, case: Case, seconds: float) -> None:
        if sys.gettrace() is None and "pdb" not in sys.modules:
            faulthandler.dump_traceback_later(seconds + self._allowance, exit=True, file=2)

    def returned(self) -> None:
        faulthandler.cancel_dump_traceback_later()


def replay(case: Case, source: Source, options: Options) -> RuleResult:
    """The broken rule. If there is none, the case's own, with the situations that it judged."""
    with closing(load_engine(source, options.timeout)) as engine:
        names = {getattr(search.position.game, "name", None) for search in case.searches}
        if not names <= set(engine.declarations.own_games or [None]):
            raise InputError(f"the case is for another game than those that {source.text} plays")
        require_playable(case)
        subject = Subject(Harness(engine, options, _ReplayHost(Load(source, options))))
        try:
            subject.require_for(case.rule)
            judged = judge(subject, case)
        except Unjudged as reason:
            raise InputError(f"{case.rule} cannot be judged on this engine: {reason}") from None
        except RuleBroken as error:
            found = diagnosed(error.failure)
            # After a hang or a death, more searches would only cost as much again.
            mistakes = (
                []
                if isinstance(error.failure, ProcessFailure)
                else mistakes_of(subject, [found.rule])
            )
            [found] = attributed({found.rule: found}, mistakes).values()
            rule, finding = RULES[found.rule], found.finding
            return RuleResult(
                rule.id, rule.level, "fail", 1, finding.summary, rule.statement, finding=finding
            )
    rule = RULES[case.rule]
    return RuleResult(rule.id, rule.level, "pass" if judged else "skip", judged, "", rule.statement)
