"""What every endpoint shares: the body, the limits, a client that hangs up, and errors as responses."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from nfc_cli.api.serving import Service
from nfc_cli.core.errors import ArgumentError, NfcError
from nfc_cli.core.parsing.options import ParseOptions
from nfc_cli.core.parsing.passages import Passage
from nfc_cli.core.progress import Note, Observer
from nfc_cli.core.records import from_record
from nfc_cli.reports.tables import json_text
from nfc_cli.server.limits import Limits, Refusal
from nfc_cli.server.pool import SHORT, Pool, in_parts, size_of
from nfc_cli.server.searching import PartSearch, search_notes
from nfc_cli.server.worker import Task, as_failure

Value = TypeVar("Value")
JSON = "application/json; charset=utf-8"
_HUNG_UP = 499  # the status for a client that has gone, which nobody receives


@dataclass(slots=True)
class Context:
    """What the endpoints of one server work with."""

    service: Service
    pool: Pool
    limits: Limits
    observer: Observer
    requests_in_hand: int = 0
    logged: set[Note] = field(default_factory=set)  # warnings that are printed only once

    async def parse(
        self,
        passages: Sequence[Passage],
        options: ParseOptions | None,
        answer: Callable[..., list[Value | PartSearch]],
        is_alone: bool,
    ) -> tuple[list[Value], list[Note]]:
        """Parse in the workers, call `answer` there on each part of the text, and join the lists that it gives.

        The notes are those of the searches in these lists.
        """
        tasks = [Task(answer, part, options) for part in in_parts(passages)]
        items = [item for part in await self.pool.run(tasks, size_of(passages), is_alone=is_alone) for item in part]
        if not (searches := [item for item in items if isinstance(item, PartSearch)]):
            return items, []
        [notes] = await self.pool.run([Task(partial(search_notes, searches), [], None)], 0, is_alone=True)
        return [item for item in items if not isinstance(item, PartSearch)], notes

    async def call(self, function: Callable[..., Value], *arguments: Any) -> Value:
        """Call a function in a worker, where it holds nobody up and can be stopped. All of it must pickle."""
        [result] = await self.pool.run([Task(partial(_called, function, arguments))], SHORT, is_alone=True)
        return result


Handler = Callable[[Context, Request, bytes], Awaitable[Response]]


def endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    """Wrap a handler: apply the limits, pass it the whole body, and cancel it on a timeout or if the client leaves."""

    @wraps(handler)
    async def respond(request: Request) -> Response:
        context: Context = request.app.state.context
        limits = context.limits
        context.requests_in_hand += 1
        try:
            if context.requests_in_hand > limits.max_requests:
                raise Refusal(503, f"the server is busy with {limits.max_requests:,} requests; try again in a moment")
            async with asyncio.timeout(limits.timeout):
                return await _while_connected(request, handler(context, request, await _body(request, limits)))
        except TimeoutError:
            advice = "send less at once, or start the server with a higher --timeout"
            return refusal(request, 504, f"Timeout: the request took over {limits.timeout:g} s; {advice}")
        except ClientDisconnect:
            return Response(status_code=_HUNG_UP)
        except Exception as error:
            if isinstance(failure := as_failure(error), NfcError):
                return refusal(request, 400, failure.message)
            if failure.status == 500:
                context.observer.warn(failure.message)
            return refusal(request, failure.status, failure.message)
        finally:
            context.requests_in_hand -= 1

    return respond


def read_json(kind: type[Value], body: bytes) -> Value:
    """A JSON object as a dataclass. Anything else is an ArgumentError that names the field."""
    try:
        record = json.loads(body)
        json.dumps(record, ensure_ascii=False).encode()
    except UnicodeError:
        raise ArgumentError("the body is not valid Unicode; send UTF-8, with no half of a surrogate pair") from None
    except (ValueError, RecursionError) as error:
        raise ArgumentError(f"the body is not JSON: {error}") from None
    if not isinstance(record, dict):
        raise ArgumentError('the body must be a JSON object, such as {"text": "Owls hunt."}')
    try:
        return from_record(kind, record)
    except ValueError as error:
        raise ArgumentError(f"{error!s:.300}") from None


def refusal(request: Request, status: int, message: str) -> Response:
    """An error as a response: JSON for nfc's own API, and plain text where CoreNLP's clients expect it."""
    headers = {"Retry-After": "1"} if status == 503 else None
    message = message.encode(errors="replace").decode()
    if request.scope["path"].startswith("/api/"):
        return Response(json_text({"error": message}), status, headers, JSON)
    return PlainTextResponse(message + "\n", status, headers)


def json_response(value: object) -> Response:
    return Response(json_text(value), media_type=JSON)


def note_records(notes: Iterable[Note]) -> list[dict[str, Any]]:
    return [{"message": note.message, "is_warning": note.is_warning} for note in notes]


async def aside(size: int, function: Callable[..., Value], *arguments: Any) -> Value:
    """Call the function, in a thread if the text's `size` is large, so that short requests are answered meanwhile."""
    return function(*arguments) if size <= 4 * SHORT else await asyncio.to_thread(function, *arguments)


async def _body(request: Request, limits: Limits) -> bytes:
    too_large = f"the body has more than {limits.max_bytes:,} bytes"
    if int(request.headers.get("content-length", 0)) > limits.max_bytes:
        raise limits.too_long(too_large)
    if request.headers.get("content-encoding", "identity") != "identity":
        raise Refusal(415, "the body is compressed; send it as it is")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.max_bytes:
            raise limits.too_long(too_large)
    return bytes(body)


async def _while_connected(request: Request, work: Awaitable[Response]) -> Response:
    """Await the work, but cancel it and raise ClientDisconnect if the client hangs up."""
    with suppress(TimeoutError):
        async with asyncio.timeout(None) as deadline:

            async def watch() -> None:
                await request.receive()  # after the body, the only message left is that the client has gone
                deadline.reschedule(0)

            watcher = asyncio.create_task(watch())
            try:
                return await work
            finally:
                watcher.cancel()
    raise ClientDisconnect


def _called(function: Callable[..., Value], arguments: tuple[Any, ...], *_: object) -> Value:
    return function(*arguments)
