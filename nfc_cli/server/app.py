"""The web application: every route, and the files of the page at `/`, behind the checks in access.py."""

from collections.abc import Collection
from functools import partial
from importlib.resources import files

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from nfc_cli.server import drawing, json_api
from nfc_cli.server.access import Access
from nfc_cli.server.corenlp import endpoints as corenlp
from nfc_cli.server.exchange import Context, refusal

_STATIC = files(__package__) / "static"
# Not `mimetypes`, which on Windows may call a script plain text.
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_PAGE_HEADERS = {  # the page may load nothing from anywhere else
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


async def _static_file(name: str, _request: Request) -> Response:
    media_type = _MEDIA_TYPES[name.rpartition(".")[2]]
    return Response((_STATIC / name).read_bytes(), headers=_PAGE_HEADERS, media_type=media_type)


_PAGE_ROUTES = [
    Route("/" if file.name == "index.html" else f"/static/{file.name}", partial(_static_file, file.name))
    for file in _STATIC.iterdir()
    if file.name.rpartition(".")[2] in _MEDIA_TYPES
]
ROUTES = [*corenlp.ROUTES, *json_api.ROUTES, *drawing.ROUTES, *_PAGE_ROUTES]


def make_app(context: Context, origins: Collection[str], host_names: Collection[str] | None) -> ASGIApp:
    app = Starlette(routes=ROUTES, exception_handlers={HTTPException: _no_route})
    app.state.context = context
    with_cors = CORSMiddleware(app, origins, ["GET", "POST"], ["*"]) if origins else app
    return Access(with_cors, origins, host_names)


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = refusal(request, error.status_code, f"{error.detail}; /openapi.json lists the paths and their methods")
    response.headers.update(error.headers or {})
    return response
