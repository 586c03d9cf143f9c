"""Starting and stopping a server."""

import asyncio
import errno
import os
import signal
import socket
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future
from ipaddress import ip_address
from typing import Any, Self

import uvicorn

from nfc_cli.api.arguments import as_names
from nfc_cli.api.notes import WARNINGS
from nfc_cli.api.parse_settings import ParserSettings
from nfc_cli.api.serving import Service
from nfc_cli.core.errors import ArgumentError, NfcError
from nfc_cli.core.files import PathName
from nfc_cli.core.parsing.options import DEFAULT_MAX_WORDS
from nfc_cli.core.progress import Observer
from nfc_cli.server.access import as_origin
from nfc_cli.server.app import make_app
from nfc_cli.server.exchange import Context
from nfc_cli.server.limits import (
    DEFAULT_HOST,
    DEFAULT_MAX_CHARACTERS,
    DEFAULT_MAX_REQUESTS,
    DEFAULT_PORT,
    DEFAULT_TIMEOUT,
    Limits,
)
from nfc_cli.server.pool import Pool

_KEEP_ALIVE_SECONDS = 600  # long, because a client that sends just as its connection is closed gets an error
_SENDING_SECONDS = 5  # how long a stopping server waits for its last answers to be read
_WAKE_SECONDS = 0.2


class Server:
    """`nfc serve` in the background, for the length of a `with` block. The keywords are the command's options.

    With `port=0` a free port is chosen, which `url` then names. Leaving the block finishes the requests in hand.
    """

    def __init__(
        self,
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        *,
        model: PathName | None = None,
        lang: str | None = None,
        encoder: PathName | None = None,
        jobs: int | None = None,
        max_words: int = DEFAULT_MAX_WORDS,
        max_characters: int = DEFAULT_MAX_CHARACTERS,
        max_requests: int = DEFAULT_MAX_REQUESTS,
        timeout: float = DEFAULT_TIMEOUT,
        allow_origin: str | Iterable[str] = (),
        default_model: PathName | None = None,
        observer: Observer = WARNINGS,
    ) -> None:
        if not 0 <= port <= 65535:
            raise ArgumentError("{port} must be from 0 to 65535", "port")
        self._host, self._port, self._observer = host, port, observer
        self._limits = Limits(max_characters, max_requests, timeout)
        self._origins = [as_origin(url) for url in as_names(allow_origin)]
        settings = ParserSettings(model, lang, encoder, jobs=jobs, max_words=max_words, default_model=default_model)
        self._service = Service(settings, observer)
        self.url = ""

    def fetch(self, observer: Observer) -> None:
        """Download the server's own model, if need be. Starting does so too."""
        self._service.fetch(observer)

    def __enter__(self) -> Self:
        self._listener = _listen(self._host, self._port)
        try:
            self._start(self._listener)
        except BaseException:
            self._listener.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._listener.close()

    def run(self) -> None:
        """Serve until TERM or Ctrl-C."""
        stop = threading.Event()
        with self:
            is_main = threading.current_thread() is threading.main_thread()
            previous = signal.signal(signal.SIGTERM, lambda *_: stop.set()) if is_main else None
            try:
                self._observer.announce(f"listening on {self.url}")
                while not stop.is_set() and self._thread.is_alive():
                    time.sleep(_WAKE_SECONDS)  # not join(), which Ctrl-C leaves believing that the thread has ended
            finally:
                if previous is not None:
                    signal.signal(signal.SIGTERM, previous)

    def _start(self, listener: socket.socket) -> None:
        service, observer, limits = self._service, self._observer, self._limits
        address, port = listener.getsockname()[:2]
        self.url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        if not (is_loopback := ip_address(address).is_loopback):
            observer.warn(f"anyone who can reach {self.url} may use it, with no password and no encryption")
        service.fetch(observer)
        pool = Pool(service.worker_models(), service.job_count(observer), limits, observer)
        names = [self._host.lower()] if is_loopback else None
        config = uvicorn.Config(
            make_app(Context(service, pool, limits, observer), self._origins, names),
            http="h11",  # httptools loses the body when Java's client offers HTTP/2, and takes headers of any size
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",  # its messages may quote a request
            access_log=False,
            proxy_headers=False,
            server_header=False,
            headers=[("x-content-type-options", "nosniff")],
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=int(limits.timeout) + _SENDING_SECONDS,
        )
        self._server = uvicorn.Server(config)
        started: Future[None] = Future()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(pool, listener, started),), daemon=True)
        self._thread.start()
        try:
            started.result()
        except BaseException:
            self.__exit__()
            raise

    async def _serve(self, pool: Pool, listener: socket.socket, started: Future[None]) -> None:
        try:
            await pool.start()
        except Exception as error:
            started.set_exception(error)
        else:
            started.set_result(None)
            await self._server.serve([listener])
        finally:
            await pool.close()


def serve(host: str = DEFAULT_HOST, port: int = DEFAULT_PORT, **options: Any) -> None:
    """Do what `nfc serve` does, until TERM or Ctrl-C. The keywords are those of `Server`."""
    Server(host, port, **options).run()


def _listen(host: str, port: int) -> socket.socket:
    """Open the port. That comes before loading the models, so that early clients wait and are not refused."""
    try:
        # Of a name such as localhost, the IPv4 address is taken, which more clients try.
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address, family=family, backlog=socket.SOMAXCONN)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise NfcError(f"port {port} is in use; stop what listens there, or choose another with --port") from None
        number = getattr(error, "errno", None) or 0
        raise NfcError(
            f"cannot listen on {host!r}, port {port}: {os.strerror(number) if number > 0 else error}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms between head and body
    return listener
