"""How often engines miss in the pools of play.strength."""

from pkgutil import resolve_name

import catalogue

from calibration.common import each, page, table
from mctscheck.adapters.watched import WatchedGame
from mctscheck.declarations import declarations_of
from mctscheck.options import Options
from mctscheck.probes.built import BuiltProbes
from mctscheck.probes.facts import facts_of
from mctscheck.probes.hard import WEAKEST_MISS_RATE

POOLS = ("Playouts alone", "A trap", "Tic-tac-toe")


def measure(jobs):
    sound = [entry for entry in catalogue.SOUND if _plays_every_pool(entry)]
    weak = [entry for entry in catalogue.FAULTY if entry.rule == "play.strength"]
    rates = dict(zip(sound + weak, each(_miss_rates, sound + weak, 1), strict=True))
    worst = [
        max(sound, key=lambda entry, pool=pool: rates[entry][pool]) for pool in range(len(POOLS))
    ]
    rows = [
        [
            f"The worst of {len(sound)} sound engines",
            *(f"{rates[e][i]:.0%}" for i, e in enumerate(worst)),
        ]
    ]
    rows += [[entry.mistake, *(f"{rate:.0%}" for rate in rates[entry])] for entry in weak]
    lead = f"The share of missed moves. The rule allows {WEAKEST_MISS_RATE:.0%}. "
    lead += "The pools were chosen on these engines."
    text = page("Weak play", "strength", lead, table(["Engine", *POOLS], rows))
    return text, all(max(rates[entry]) <= WEAKEST_MISS_RATE for entry in sound)


def _plays_every_pool(entry):
    engine = resolve_name(entry.target)
    declared = declarations_of(engine)
    plain = declared.draws and not declared.samples and declared.players != 1
    return plain and not isinstance(engine, type)


def _miss_rates(entry):
    engine = resolve_name(entry.target)

    def misses(search):
        table = search.position.table
        answer = engine(WatchedGame(table), table.start, search.iterations, search.seed)
        return getattr(answer, "action", answer) not in facts_of(table).best(table.start)

    pools = BuiltProbes(Options(seed=1), lambda: False, float("inf")).hard()
    return [sum(map(misses, pool[:24])) / 24 for pool in pools]
