"""What training computes once and keeps in the cache: a file of records by key, which several runs may share."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from nfc_cli.core.errors import NfcError
from nfc_cli.core.machine import CACHE_VARIABLE, cache_folder

_WAIT_SECONDS = 600  # for another run's commit


def key_of(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


class Store:
    def __init__(self, kind: str, name: str) -> None:
        self.file = cache_folder(kind, f"{name}.sqlite")
        self._connections: dict[int, sqlite3.Connection] = {}
        with self._explained():
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self._database.execute("CREATE TABLE IF NOT EXISTS records (key BLOB PRIMARY KEY, content BLOB)")

    def __contains__(self, key: bytes) -> bool:
        with self._explained():
            return bool(self._database.execute("SELECT 1 FROM records WHERE key = ?", (key,)).fetchone())

    def get(self, key: bytes) -> bytes | None:
        with self._explained():
            row = self._database.execute("SELECT content FROM records WHERE key = ?", (key,)).fetchone()
        return row and row[0]

    def add(self, records: Iterable[tuple[bytes, bytes]]) -> None:
        """All of them or, if the run is killed, none."""
        rows = list(records)  # computed before other runs are locked out
        with self._explained(), self._database:
            self._database.executemany("INSERT OR IGNORE INTO records VALUES (?, ?)", rows)

    @property
    def _database(self) -> sqlite3.Connection:
        """SQLite forbids a forked process to use its parent's connection."""
        if (process := os.getpid()) not in self._connections:
            self._connections[process] = sqlite3.connect(self.file, timeout=_WAIT_SECONDS)
        return self._connections[process]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            advice = f"delete it, which is safe, or set {CACHE_VARIABLE} to another folder"
            raise NfcError(f"this cache cannot be used ({error}); {advice}", self.file) from None
