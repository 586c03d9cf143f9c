"""Parsing on this machine's cores: in this process, and in workers that start as the input proves long.

A worker is this module, run as a program that answers pickles on its stdin. Unlike one of multiprocessing's, it ends
by itself when its parent is killed, can be stopped at once, and leaves no semaphores behind.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import chain
from queue import SimpleQueue
from typing import IO, Self

from nfc_cli.core.errors import NfcError
from nfc_cli.core.parsing.feed import BATCH_SIZE, Batch
from nfc_cli.core.parsing.job import Job, Output

LONG_BACKLOG = 5  # with less to do, a worker would take longer to start than the work takes
QUEUED_PER_WORKER = 2

Worker = subprocess.Popen[bytes]
Task = tuple[Batch, Future[Output]]


class LocalRunner:
    """This process counts as one of the `jobs`: it parses whatever no worker is ready for."""

    def __init__(self, job: Job, jobs: int) -> None:
        job.backend()  # a broken model should fail now, with or without input
        self._job, self._jobs = job, jobs
        self._minders: dict[Worker, threading.Thread] = {}
        self._starts: list[Future[Output]] = []  # one a worker, done when it has loaded the model
        self._sent: list[Future[Output]] = []
        self._queue: SimpleQueue[Task | None] = SimpleQueue()
        self._size_done_here = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._minders:
            worker.kill()
            self._queue.put(None)
        for worker, minder in self._minders.items():
            minder.join()
            worker.communicate()

    def window(self) -> int:
        return 4 * QUEUED_PER_WORKER * self._jobs

    def submit(self, batch: Batch, backlog: int) -> Future[Output]:
        output: Future[Output] = Future()
        ready = [start.result() for start in self._starts if start.done()]  # raises if one failed to start
        self._sent = [sent for sent in self._sent if not sent.done()]
        if len(self._sent) < len(ready) * min(QUEUED_PER_WORKER, backlog):
            self._sent.append(output)
            self._queue.put((batch, output))
            return output
        if backlog >= LONG_BACKLOG:
            # Their number doubles with each batch left to this process, so that a short job starts few.
            while len(self._minders) < min(self._jobs - 1, 2 ** min(self._size_done_here // BATCH_SIZE, 20)):
                self._start_worker(batch.file)
            self._size_done_here += batch.size
        output.set_result(self._job.run(batch.file, batch.passages))
        return output

    def _start_worker(self, file: str) -> None:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # Ctrl-C is for the parent alone
        )
        self._starts.append(Future())
        minder = threading.Thread(target=self._mind, args=(worker, (Batch(file), self._starts[-1])), daemon=True)
        minder.start()
        self._minders[worker] = minder

    def _mind(self, worker: Worker, warm_up: Task) -> None:
        for batch, output in chain([warm_up], iter(self._queue.get, None)):
            try:
                output.set_result(self._ask(worker, batch))
            except Exception as error:  # raised again by whoever waits for the output
                output.set_exception(error)

    def _ask(self, worker: Worker, batch: Batch) -> Output:
        assert worker.stdin and worker.stdout
        try:
            _send((self._job, batch.file, batch.passages), worker.stdin)
            answer = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = worker.wait()
            cause = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            line = batch.passages[0].line if batch.passages else None
            raise NfcError(f"a worker process {cause}; if memory ran out, lower --jobs", batch.file, line) from None
        if isinstance(answer, NfcError):
            raise answer
        return answer


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a library prints can corrupt them
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), answers:
        while True:
            job, file, passages = pickle.load(sys.stdin.buffer)
            try:
                _send(job.run(file, passages), answers)
            except NfcError as error:
                _send(error, answers)


if __name__ == "__main__":
    _serve()
