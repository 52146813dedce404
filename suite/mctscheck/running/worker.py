"""A worker process, seen from inside: it loads the engine and performs tasks until it is killed."""

import faulthandler
import gc
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO

from mctscheck import system
from mctscheck.adapters.engines import load_engine
from mctscheck.cases import Case, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Digest
from mctscheck.observe.failures import ProcessFailure, RuleBroken
from mctscheck.observe.harness import Harness
from mctscheck.probes.facts import facts_of
from mctscheck.running import stacks
from mctscheck.running.current_call import CurrentCall
from mctscheck.running.progress import MOVES_AN_ITERATION, Work
from mctscheck.running.task_handlers import perform
from mctscheck.running.tasks import Digests, Load, Loaded, Outcome, Refused, Task
from mctscheck_spec.game import InputError

# Importing a large framework can take longer than a search may.
_LOADING_ALLOWANCE = 15
# A silent program is killed and quoted inside the call, and a busy system may be slow to kill it.
_PROGRAM_ALLOWANCE = 5
# A search soon has nodes for so many plies, and need not make those moves again.
_PLIES_IN_THE_TREE = 4


class WorkerHost:
    def __init__(self, load: Load, notice: CurrentCall | None = None) -> None:
        self._load = load
        self._notice = notice
        self._searches: Sequence[Search] = ()
        self._allowance = _PROGRAM_ALLOWANCE if load.source.kind == "exec" else 0

    def calling(self, case: Case, seconds: float) -> None:
        if self._notice:
            self._notice.post(case, seconds + self._allowance)
            self._searches = () if case.steps else case.searches

    def returned(self) -> None:
        if self._notice:
            self._notice.clear()
            for search in self._searches:
                self._notice.count(_work_of(search))
            self._searches = ()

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


def _work_of(search: Search) -> Work:
    position = search.position
    if position.is_own:
        return Work(search.iterations, search.iterations * MOVES_AN_ITERATION)
    height = facts_of(position.game).below(position.state).height
    return Work(search.iterations, search.iterations * max(height - _PLIES_IN_THE_TREE, 0.1))


def serve(
    load: Load, tasks: SimpleQueue[Task | Digests], pipe: IO[bytes], notice: CurrentCall
) -> None:
    def send(reply: object) -> None:
        pipe.write(pickle.dumps(reply))
        pipe.flush()

    notice.post(None, load.options.timeout + _LOADING_ALLOWANCE)
    try:
        engine = load_engine(load.source, load.options.timeout)
    except InputError as error:
        send(Refused(str(error)))
        Event().wait()  # To end now would race with that reply.
    notice.clear()
    send(Loaded(engine.declarations, engine.offers))
    subject = Subject(Harness(engine, load.options, WorkerHost(load, notice)))
    while True:
        task = tasks.get()
        try:
            send(perform(subject, task))
        except InputError as error:
            send(Refused(str(error)))
        except Exception:
            send(Outcome(error=traceback.format_exc(limit=-3)))
        # What the subject remembers stays for good, so collections need not walk it again.
        gc.collect()
        gc.freeze()


def _listen(pipe: IO[bytes], tasks: SimpleQueue[Task | Digests], stacks_file: int) -> None:
    """The requests end when the parent dies, or wants to know where the engine is stuck."""
    try:
        while True:
            tasks.put(pickle.load(pipe))
    finally:
        try:
            stacks.write(stacks_file)
        finally:
            system.kill_family(os.getpid())


def main(serve: Callable[..., None] = serve) -> None:
    system.lead_family()
    descriptors = list(map(system.inherited, sys.argv[1:]))
    del sys.argv[1:]  # An engine's module may parse them.
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    requests_pipe, replies_pipe, call_file, stacks_file = descriptors
    faulthandler.enable(stacks_file)
    gc.set_threshold(20_000)  # Trees are many small objects, and few of them are garbage.
    # Neither is ever closed: that would wait for the thread that reads.
    requests, replies = open(requests_pipe, "rb"), open(replies_pipe, "wb")  # noqa: SIM115
    load: Load = pickle.load(requests)
    tasks: SimpleQueue[Task | Digests] = SimpleQueue()
    Thread(target=_listen, args=[requests, tasks, stacks_file], daemon=True).start()
    timeout = load.options.timeout
    Thread(target=stacks.write_when_stuck, args=[stacks_file, timeout], daemon=True).start()
    serve(load, tasks, replies, CurrentCall(call_file))


if __name__ == "__main__":
    main()
