"""A worker process, seen from inside: it loads the engine and performs tasks until it is killed."""

import faulthandler
import gc
import os
import select
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import closing
from multiprocessing.connection import Connection
from threading import Thread
from typing import TYPE_CHECKING

from mctscheck.adapters.engines import load_engine
from mctscheck.cases import Case, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Digest
from mctscheck.observe.failures import ProcessFailure, RuleBroken
from mctscheck.observe.harness import Harness
from mctscheck.running.current_call import CurrentCall
from mctscheck.running.task_handlers import perform
from mctscheck.running.tasks import Digests, Load, Loaded, Outcome, Refused
from mctscheck_spec.game import InputError

if TYPE_CHECKING:
    from mctscheck.running.tasks import Task

# Importing a large framework can take longer than a search may.
_LOADING_ALLOWANCE = 15


class WorkerHost:
    def __init__(self, load: Load, notice: CurrentCall | None = None) -> None:
        self._load = load
        self._notice = notice

    def calling(self, case: Case, seconds: float) -> None:
        if self._notice:
            self._notice.post(case, seconds)

    def returned(self) -> None:
        if self._notice:
            self._notice.clear()

    def afresh(self, searches: Sequence[Search], hash_seed: int) -> list[Digest]:
        from mctscheck.running.process import Process, WorkerDied

        with closing(Process(self._load, hash_seed=hash_seed)) as process:
            process.start()
            try:
                reply: list[Digest] | Outcome = process.ask(Digests(tuple(searches)))
            except WorkerDied as lost:
                died = ProcessFailure(
                    lost.summary,
                    details=lost.evidence,
                    rule="engine.answers",
                    case=lost.case,
                    mend=lost.cause,
                )
                raise RuleBroken(died) from None
        if isinstance(reply, list):
            return reply
        if reply.failure is None:
            raise RuntimeError(reply.error)
        rule, told = reply.failure.rule, reply.failure.finding
        raise RuleBroken(
            ProcessFailure(
                told.summary, details=told.evidence, rule=rule, case=told.case, mend=told.cause
            )
        )


def serve(pipe: Connection, notice: CurrentCall) -> None:
    load: Load = pipe.recv()
    notice.post(None, load.options.timeout + _LOADING_ALLOWANCE)
    try:
        engine = load_engine(load.source, load.options.timeout)
    except InputError as error:
        pipe.send(Refused(str(error)))
        return
    notice.clear()
    pipe.send(Loaded(engine.declarations, engine.offers))
    subject = Subject(Harness(engine, load.options, WorkerHost(load, notice)))
    while True:
        task: Task | Digests = pipe.recv()
        try:
            pipe.send(perform(subject, task))
        except InputError as error:
            pipe.send(Refused(str(error)))
        except Exception:
            pipe.send(Outcome(error=traceback.format_exc(limit=-3)))
        # What the subject remembers stays for good, so collections need not walk it again.
        gc.collect()
        gc.freeze()


def _die_with_parent(pipe: int) -> None:
    hangup = select.poll()
    hangup.register(pipe, select.POLLHUP)
    hangup.poll()
    os.killpg(0, signal.SIGKILL)


def main(pipe: int, notice: int, stacks: int) -> None:
    for descriptor in (pipe, notice, stacks):
        os.set_inheritable(descriptor, False)
    faulthandler.enable(stacks)
    faulthandler.register(signal.SIGTERM, stacks, chain=True)
    Thread(target=_die_with_parent, args=[pipe], daemon=True).start()
    gc.set_threshold(20_000)  # Trees are many small objects, and few of them are garbage.
    del sys.argv[1:]  # An engine's module may parse them.
    serve(Connection(pipe), CurrentCall(notice))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
