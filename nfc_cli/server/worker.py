"""A server's worker: a program that reads batches of tasks from its stdin, and writes their answers."""

import gc
import os
import pickle
import re
import signal
import struct
import sys
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import IO, Any

from nfc_cli.core.errors import NfcError
from nfc_cli.core.machine import OBJECTS_BETWEEN_COLLECTIONS
from nfc_cli.core.parsing.options import ParseOptions
from nfc_cli.core.parsing.passages import Passage
from nfc_cli.core.parsing.pipeline import LoadedModels
from nfc_cli.core.parsing.results import Parse
from nfc_cli.server.limits import Refusal

Parsed = list[tuple[Passage, list[Parse]]]

# A worker sees only part of a text, so it writes this for a sentence's number. Unicode reserves it for such uses.
SENTENCE_NUMBER = "\ufdd0"
LENGTH = struct.Struct("!Q")  # the header of each message: its length in bytes
_LONG_WORD = re.compile(r"(?<!\S)\S{50,}")
_LONG_WORD_CHARACTERS = 2_000_000  # before the word caches are emptied; each takes about 12 bytes there
_WORD_CACHE_ENTRIES = 5_000  # smaller caches hold rules and models


@dataclass(frozen=True, slots=True)
class Task:
    """Passages to parse, and the function that turns their parses into an answer. All of it must pickle.

    Tasks with the same options are parsed in one batch. Without `options`, nothing is parsed, and only `answer` runs.
    """

    answer: Callable[[Parsed, LoadedModels], Any]
    passages: Sequence[Passage] = ()
    options: ParseOptions | None = None


def framed(message: object) -> bytes:
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(content)) + content


def as_failure(error: Exception) -> NfcError | Refusal:
    """The error to show a client. Of an unforeseen one, only the type and place: its message may quote users' text."""
    if isinstance(error, NfcError | Refusal):
        return error
    place = traceback.extract_tb(error.__traceback__)[-1]
    return Refusal(500, f"nfc failed with {type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}")


def run_tasks(tasks: Sequence[Task], loaded: LoadedModels) -> list[Any]:
    """Each task's answer or failure. One task's failure never spoils another's answer."""
    answers: list[Any] = [None] * len(tasks)
    alike: defaultdict[ParseOptions | None, list[int]] = defaultdict(list)
    for index, task in enumerate(tasks):
        alike[task.options].append(index)
    for options, indices in alike.items():
        try:
            passages = [passage for index in indices for passage in tasks[index].passages]
            parses = iter(loaded.parse_each(None, passages, options) if options else repeat([]))
        except Exception as error:
            for index in indices:
                answers[index] = run_tasks([tasks[index]], loaded)[0] if len(indices) > 1 else as_failure(error)
            continue
        for index in indices:
            own = [(passage, next(parses)) for passage in tasks[index].passages]
            try:
                answers[index] = tasks[index].answer(own, loaded)
            except Exception as error:
                answers[index] = as_failure(error)
    return answers


class WordCaches:
    """Empties the process's `lru_cache`s of words once many very long words have been parsed.

    Those caches limit the number of words and not their length, so text such as base64 would fill gigabytes.
    """

    def __init__(self) -> None:
        self._characters = 0

    def empty_if_heavy(self, done: Sequence[Task]) -> None:
        texts = (passage.block.text for task in done for passage in task.passages)
        self._characters += sum(len(word) for text in texts for word in _LONG_WORD.findall(text))
        if self._characters > _LONG_WORD_CHARACTERS:
            self._characters, cached_function = 0, type(cache(len))
            for one in gc.get_objects():
                if type(one) is cached_function and (one.cache_info().maxsize or 0) >= _WORD_CACHE_ENTRIES:
                    one.cache_clear()


def main() -> None:
    # A service manager sends TERM to the workers too, but the server needs them to finish the requests in hand.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a library prints can corrupt the answers
    with suppress(BrokenPipeError, EOFError, struct.error, pickle.UnpicklingError), answers:
        try:
            loaded = _receive().load()
        except NfcError as error:
            return _send(error, answers)
        _send(None, answers)
        caches = WordCaches()
        while True:
            _send(run_tasks(tasks := _receive(), loaded), answers)
            caches.empty_if_heavy(tasks)
            gc.collect(0)  # a failure or a drawing leaves few objects in cycles, but large ones


def _receive() -> Any:
    [length] = LENGTH.unpack(sys.stdin.buffer.read(LENGTH.size))
    return pickle.loads(sys.stdin.buffer.read(length))


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(framed(message))
    pipe.flush()


def _end_with_parent(parent: int) -> None:
    """Exit once the server has died. An idle worker sees its stdin close, but one in a long search does not."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
