"""Parsing on this machine's cores: in this process, and in workers that start as the input proves long.

A worker is this module, run as a program that answers pickles on its stdin. Unlike one of multiprocessing's, it ends
by itself when its parent is killed, can be stopped at once, and leaves no semaphores behind.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Self

from nfc_cli.core.errors import NfcError
from nfc_cli.core.parsing.feed import Batch
from nfc_cli.core.parsing.job import Job, Output

BATCH_SIZE = 4_000  # characters: about 30 sentences
SOLO_BATCHES = 4  # until then, a worker would take longer to start than the work takes
QUEUED_PER_WORKER = 3


class LocalRunner:
    """This process counts as one of the `jobs`: it parses whenever the workers have enough to do."""

    batch_size = BATCH_SIZE

    def __init__(self, job: Job, jobs: int) -> None:
        job.backend()  # a broken model should fail now, with or without input
        self._job, self._jobs = job, jobs
        self._threads = ThreadPoolExecutor(max(jobs - 1, 1))  # each minds one worker
        self._own = threading.local()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._closed = False
        self._starting = threading.Lock()
        self._sent: list[Future[Output]] = []
        self._size_done_here = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._closed = True
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.communicate()

    def window(self) -> int:
        return 4 * QUEUED_PER_WORKER * self._jobs

    def submit(self, batch: Batch, more_waiting: bool) -> Future[Output]:
        self._sent = [output for output in self._sent if not output.done()]
        if more_waiting and len(self._sent) < self._room():
            self._sent.append(self._threads.submit(self._ask_worker, batch))
            return self._sent[-1]
        here: Future[Output] = Future()
        here.set_result(self._job.run(batch.file, batch.passages))
        self._size_done_here += batch.size if more_waiting else 0
        return here

    def _room(self) -> int:
        """How many batches the workers may hold. It doubles with each that this process parses from a backlog."""
        doublings = self._size_done_here // BATCH_SIZE - SOLO_BATCHES
        return 0 if doublings < 0 else min(QUEUED_PER_WORKER * (self._jobs - 1), 1 << min(doublings, 20))

    def _ask_worker(self, batch: Batch) -> Output:
        if not hasattr(self._own, "worker"):
            self._own.worker = self._start_worker()
        worker = self._own.worker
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

    def _start_worker(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise NfcError("parsing was stopped")
            self._workers.append(
                subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    process_group=0,  # Ctrl-C is for the parent alone
                )
            )
            return self._workers[-1]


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
