"""Checks of the Host and Origin headers, without which any web page could make a browser call a local server."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from nfc_cli.core.errors import ArgumentError
from nfc_cli.server.exchange import refusal

_FOREIGN = ("cross-site", "same-site")


def as_origin(url: str) -> str:
    """The value of --allow-origin, written as a browser writes the Origin header."""
    origin = url.lower().removesuffix("/")
    scheme, _, host = origin.partition("://")
    if scheme not in ("http", "https") or not _host_name(host) or "/" in host or "*" in host:
        raise ArgumentError("{allow_origin} takes a site's address, such as http://localhost:3000", "allow_origin")
    return origin.removesuffix(":80" if scheme == "http" else ":443")


class Access:
    """Middleware that refuses a request from any web page but the server's own and those of `origins`.

    On loopback, the Host header must also be this machine or one of `names`. With None, any host passes.
    """

    def __init__(self, app: ASGIApp, origins: Collection[str], names: Collection[str] | None) -> None:
        self._app, self._origins = app, origins
        self._names = names and {"localhost", *names, *(_host_name(urlsplit(origin).netloc) for origin in origins)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        problem = self._problem(request)
        await (refusal(request, 403, problem) if problem else self._app)(scope, receive, send)

    def _problem(self, request: Request) -> str | None:
        host, origin = request.headers.get("host", "localhost").lower(), request.headers.get("origin")
        # An image or a link on another site sends no Origin. Such a request may only open the page.
        if origin is None and request.headers.get("sec-fetch-site") in _FOREIGN and request.scope["path"] != "/":
            origin = "null"
        if self._names and (name := _host_name(host)) not in self._names and not _is_local_address(name):
            return "the Host header is not this machine; use localhost, or start the server with --allow-origin"
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}", *self._origins):
            return "the Origin header is that of another site; to let it in, start the server with --allow-origin"
        return None


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_local_address(name: str) -> bool:
    """Whether the name is an IP address of this machine. That includes [::], which CoreNLP's own examples use."""
    try:
        address = ip_address(name)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified
