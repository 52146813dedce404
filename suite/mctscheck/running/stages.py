"""Judging in stages. To prove a wrong move is dear, so every rule is screened first.

Once an engine is known to be faulty, no verdict rests on its further wrong moves. Only the one
that is reported first is then followed to the last budget, and briefly.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from mctscheck.diagnose.order import can_explain
from mctscheck.diagnose.phases import can_break
from mctscheck.running.attribution import diagnosis_of, ranked
from mctscheck.running.ledger import Ledger
from mctscheck.running.tasks import Explain, Judge, RuleFailure, Task
from mctscheck_spec.rules import LIVE_RULES, RULES


def judge_in_stages(ledger: Ledger, tasks: Sequence[Task]) -> None:
    outcomes = ledger.pool.outcomes
    attempts = {t: Judge(t.rule, "screen") if isinstance(t, Judge) else t for t in tasks}
    ledger.settle(attempts)
    suspects = {
        found.rule: found
        for task, screen in attempts.items()
        if task not in outcomes and screen in outcomes and (found := outcomes[screen].failure)
    }
    ledger.run(_explanation([*ledger.broken, *suspects]))
    everything = ledger.explained(ledger.broken | suspects)
    for rule, first in ranked(everything).items():
        if rule not in suspects:
            continue
        proved = {
            other: diagnosis_of(everything.get(other, found))
            for other, found in ledger.broken.items()
            if ledger.fails_the_engine(other)
        }
        faulty = any(can_explain(other, diagnosis, rule) for other, diagnosis in proved.items())
        # A waiver must fail once its rule holds, so that takes the whole proof too.
        if not (faulty and ledger.fails_the_engine(rule)):
            ledger.run([Judge(rule)])
        elif first and first in proved:
            screened = outcomes[Judge(rule, "screen")]
            outcomes[Judge(rule)] = replace(screened, failure=_following(suspects[rule], first))
        else:
            ledger.settle({Judge(rule): Judge(rule, "brief")})


def _explanation(broken: Iterable[str]) -> list[Task]:
    """Mistakes are looked for only where one could be why a rule is broken."""
    musts = frozenset(rule for rule in broken if RULES[rule].level == "must")
    of_searches = any(can_break("expansion", rule) for rule in musts - LIVE_RULES)
    return [Explain(musts)] if of_searches else []


def _following(found: RuleFailure, first: str) -> RuleFailure:
    """It has no case to replay, as a replay asks for the whole proof."""
    said = f"No larger budget was tried, since {first} is broken too."
    finding = replace(found.finding, evidence=(*found.finding.evidence, said), case=None)
    return replace(found, finding=finding, tentative=False)
