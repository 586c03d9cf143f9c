"""The workers, and the order in which requests get them.

Requests that wait together share a batch, and the parts of a long one go to several workers. There is one worker more
than there are jobs, and long work never has them all, so a short request finds one even beside a very long sentence.
"""

import asyncio
import os
import pickle
import sys
from bisect import insort
from collections import deque
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from operator import attrgetter
from typing import Any

from nfc_cli.api.serving import WorkerModels
from nfc_cli.core.errors import NfcError
from nfc_cli.core.parsing.passages import PART, Passage
from nfc_cli.core.processes import own_process_group
from nfc_cli.core.progress import Observer
from nfc_cli.server.limits import Limits, Refusal
from nfc_cli.server.worker import LENGTH, Task, as_failure, framed

SHORT = 1_000  # the most characters in a short request
CHARACTERS_A_SECOND = 20_000  # for each job; a queue that would outlast the timeout at this rate is full
_BATCH = PART  # characters
_PASSAGE_COST = 8  # characters added for each passage, so that blank lines fill a batch too
_CHECK_SECONDS = 0.25  # between checks of a running batch
_ABANDONED_CHECKS = 12  # before a worker is killed for work that nobody awaits; not at once, as a new one starts slowly
_RETRY_SECONDS = 2.0  # after a worker has failed to start
_SIZE_PER_SECOND_OF_DELAY = 2_000  # a request of this many characters queues as if it had come a second later


def size_of(passages: Sequence[Passage]) -> int:
    return sum(passage.size + _PASSAGE_COST for passage in passages)


def in_parts(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """Consecutive passages that are about enough for one batch."""
    part: list[Passage] = []
    size = 0
    for passage in passages:
        if part and size + passage.size > _BATCH:
            yield part
            part, size = [], 0
        part.append(passage)
        size += passage.size + _PASSAGE_COST
    yield part


@dataclass(eq=False, slots=True)
class _Request:
    waiting: deque[tuple[int, Task]]
    is_alone: bool  # whether it shares no batch with other requests
    due: float  # the queue is sorted by this time
    done: asyncio.Future[Exception | None]
    answers: dict[int, Any] = field(default_factory=dict)
    task_count: int = 0


_Batch = list[tuple[_Request, int, Task]]


@dataclass(eq=False, slots=True)
class _Queue:
    waiting: list[_Request] = field(default_factory=list)
    requests: int = 0  # in hand, whether they wait or run
    size: int = 0

    def __bool__(self) -> bool:
        return bool(self.waiting)

    def take_batch(self, jobs: int) -> _Batch:
        """Take the next tasks: at most one job's share of the requests, so that other workers get some too."""
        batch: _Batch = []
        size = 0
        while self.waiting and len(batch) < ceil(self.requests / jobs):
            request = self.waiting[0]
            size += size_of(request.waiting[0][1].passages)
            if batch and (size > _BATCH or request.is_alone or batch[0][0].is_alone):
                break
            batch.append((request, *request.waiting.popleft()))
            if not request.waiting:
                del self.waiting[0]
        return batch


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process, self.is_alive, self.is_on_long_work = process, True, False

    @classmethod
    async def start(cls) -> "_Worker":
        settings = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", f"import {Task.__module__} as worker; worker.main()"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | settings,
            **own_process_group(),
        )
        return cls(process)

    async def ask(self, message: object) -> Any:
        """Send the worker a message and give its answer. Raises EOFError if it has died."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(framed(message))
        [length] = LENGTH.unpack(await self.process.stdout.readexactly(LENGTH.size))
        return pickle.loads(await self.process.stdout.readexactly(length))

    def kill(self) -> None:
        self.is_alive = False
        with suppress(ProcessLookupError):
            self.process.kill()


class Pool:
    """The worker processes and their two queues. Two workers start with the server, and more when requests wait."""

    def __init__(self, models: WorkerModels, jobs: int, limits: Limits, observer: Observer) -> None:
        self._models, self._jobs, self._limits, self._observer = models, jobs, limits, observer
        self._short, self._long = _Queue(), _Queue()
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []  # the latest is used first, since it is likeliest to have a language loaded
        self._busy: set[_Worker] = set()
        self._background: set[asyncio.Task[None]] = set()
        self._is_starting, self._is_dispatch_due = True, False

    @property
    def is_ready(self) -> bool:
        return bool(self._idle or self._busy)

    async def start(self) -> None:
        for failure in await asyncio.gather(self._add_worker(), self._add_worker(), return_exceptions=True):
            if failure:
                raise failure
        self._is_starting = False

    async def close(self) -> None:
        self._is_starting = True  # so that no further worker starts
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        workers, self._workers = self._workers, set()
        for worker in workers:
            worker.kill()
        await asyncio.gather(*(worker.process.communicate() for worker in workers))

    async def run(self, tasks: Sequence[Task], size: int, *, is_alone: bool = False) -> list[Any]:
        """The answers to one request's tasks, whose text has `size` characters. Cancelling this drops the work.

        `is_alone` gives the request batches of its own. It is for work that may be slow on any text, like a search.
        """
        queue, loop = self._long if is_alone or size > SHORT else self._short, asyncio.get_running_loop()
        if queue.size >= CHARACTERS_A_SECOND * self._limits.timeout * self._jobs:
            raise Refusal(503, f"the server is busy with {queue.size:,} characters of text; try again in a moment")
        due = loop.time() + size / _SIZE_PER_SECOND_OF_DELAY
        request = _Request(deque(enumerate(tasks)), is_alone, due, loop.create_future(), task_count=len(tasks))
        insort(queue.waiting, request, key=attrgetter("due"))
        queue.requests, queue.size = queue.requests + 1, queue.size + size
        self._dispatch_soon()
        try:
            if failure := await request.done:
                raise failure
        finally:
            queue.requests, queue.size = queue.requests - 1, queue.size - size
            if request.waiting:
                queue.waiting.remove(request)
        return [request.answers[index] for index in range(len(tasks))]

    def _dispatch_soon(self) -> None:
        """Dispatch on the event loop's next turn, so that requests which arrive together share a batch."""
        if not self._is_dispatch_due:
            self._is_dispatch_due = True
            asyncio.get_running_loop().call_soon(self._dispatch)

    def _dispatch(self) -> None:
        self._is_dispatch_due = False
        while (queue := self._next_queue()) and self._has_worker_for(queue):
            worker = self._idle.pop()
            worker.is_on_long_work = queue is self._long
            self._busy.add(worker)
            self._in_background(self._work(worker, queue.take_batch(self._jobs)))
        if not self._is_starting and len(self._workers) < (self._jobs + 1 if queue else 2):
            self._is_starting = True
            self._in_background(self._grow())

    def _next_queue(self) -> _Queue | None:
        """The queue to serve next. Short and long work may each always have one worker, and share the other jobs."""
        long = sum(worker.is_on_long_work for worker in self._busy)
        short, has_room = len(self._busy) - long, len(self._busy) < self._jobs
        if self._long and not long and (short or not self._short):
            return self._long
        if self._short and (has_room or not short):
            return self._short
        return self._long if self._long and has_room else None

    def _has_worker_for(self, queue: _Queue) -> bool:
        """Whether the queue may take an idle worker. The last is kept for short work if all busy ones do long work."""
        is_all_long = bool(self._busy) and all(worker.is_on_long_work for worker in self._busy)
        reserved = 1 if queue is self._long and is_all_long else 0
        return len(self._idle) > reserved

    async def _work(self, worker: _Worker, batch: _Batch) -> None:
        watch = asyncio.create_task(self._watch(worker, batch))
        try:
            answers = await worker.ask([task for _, _, task in batch])
        except Exception as error:
            worker.kill()
            ended = Refusal(500, "a worker process ended; if memory ran out, lower --jobs")
            answers = [ended if isinstance(error, EOFError) else as_failure(error)] * len(batch)
        finally:
            watch.cancel()
            self._busy.discard(worker)
        if worker.is_alive:
            self._idle.append(worker)
        for (request, index, _), answer in zip(batch, answers, strict=True):
            request.answers[index] = answer
            if request.done.done():
                continue
            if isinstance(answer, Exception):
                request.done.set_result(answer)
            elif len(request.answers) == request.task_count:
                request.done.set_result(None)
        self._dispatch_soon()

    async def _watch(self, worker: _Worker, batch: _Batch) -> None:
        """Count a slow batch as long work, and kill its worker some time after all its clients have gone."""
        checks_left = _ABANDONED_CHECKS
        while checks_left:
            await asyncio.sleep(_CHECK_SECONDS)
            worker.is_on_long_work = True
            self._dispatch_soon()
            checks_left -= all(request.done.done() for request, _, _ in batch)
        worker.kill()

    async def _add_worker(self) -> None:
        worker = await _Worker.start()
        self._workers.add(worker)
        self._in_background(self._forget_when_ended(worker))
        try:
            failure = await worker.ask(self._models)
        except EOFError:
            failure = NfcError("a worker process ended as it started; if memory ran out, lower --jobs")
        if failure:
            raise failure
        self._idle.insert(0, worker)

    async def _grow(self) -> None:
        try:
            await self._add_worker()
        except (NfcError, OSError) as error:
            self._observer.warn(str(error))
            await asyncio.sleep(_RETRY_SECONDS)
        self._is_starting = False
        self._dispatch_soon()

    async def _forget_when_ended(self, worker: _Worker) -> None:
        await worker.process.wait()
        worker.is_alive = False
        self._workers.discard(worker)
        self._idle = [other for other in self._idle if other is not worker]
        self._dispatch_soon()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
