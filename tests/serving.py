"""A plain client for the server's tests. It takes no proxy from the environment."""

import http.client
import json
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit


class Reply(NamedTuple):
    status: int
    text: str
    headers: http.client.HTTPMessage

    @property
    def json(self):
        return json.loads(self.text)


def send(url, path, body=None, headers=None, **query):
    """The connection, on which the reply can be read later. A dict is sent as JSON, and no body makes it a GET."""
    body = json.dumps(body) if isinstance(body, dict) else body
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)
    target = f"{path}?{urlencode(query)}" if query else path
    connection.request(
        "GET" if body is None else "POST", target, body.encode() if isinstance(body, str) else body, headers or {}
    )
    return connection


def reply(connection):
    try:
        response = connection.getresponse()
        return Reply(response.status, response.read().decode(), response.headers)
    finally:
        connection.close()


def ask(url, path, body=None, headers=None, *, status=200, **query):
    answer = reply(send(url, path, body, headers, **query))
    assert answer.status == status, answer.text
    return answer
