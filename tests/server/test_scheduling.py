"""Long work, full queues and lost clients. The long work reads a named pipe, so it lasts until the test ends it."""

import os
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from process_states import wait_until
from serving import ask, reply, send
from starlette.routing import Route

import nfc_cli
from nfc_cli.server import app
from nfc_cli.server.exchange import endpoint, json_response

pytestmark = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
CALLS = {"read": Path.read_text, "touch": Path.touch, "fail": int}


@pytest.fixture(scope="module")
def served():
    """The URL and context of a server that has one job, and a further path that calls a function in a worker."""
    contexts, notes = [], []

    @endpoint
    async def call(context, request, body):
        contexts.append(context)
        name = request.path_params["name"]
        if name == "idle":
            return json_response(len(context.pool._idle))
        return json_response(await context.call(CALLS[name], body.decode() if name == "fail" else Path(body.decode())))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(app, "ROUTES", [*app.ROUTES, Route("/call/{name}", call, methods=["POST"])])
        observer = nfc_cli.Observer(on_note=notes.append)
        with nfc_cli.Server(port=0, model="en-fast", jobs=1, timeout=600, observer=observer) as server:
            ask(server.url, "/call/read", __file__)
            yield server.url, contexts[0], notes


@contextmanager
def long_work(url, folder):
    """A request that a worker has begun. Gives its connection."""
    os.mkfifo(pipe := folder / "pipe")
    connection = send(url, "/call/read", str(pipe))
    with open(pipe, "wb", buffering=0) as writer:
        writer.write(b"done")
        yield connection


def is_answered(url):
    return ask(url, "/api/parse", {"text": "Owls hunt."}).json["sentences"][0]["text"] == "Owls hunt."


def test_long_work_holds_up_no_short_request(served, tmp_path):
    url, context, _ = served
    with long_work(url, tmp_path) as first:
        second = send(url, "/api/parse", {"text": "Owls hunt mice. " * 100})
        wait_until(lambda: context.pool._long.waiting)
        assert is_answered(url)
    assert reply(first).json == "done"
    assert len(reply(second).json["sentences"]) == 100


def test_the_work_of_clients_that_hang_up_is_dropped_or_stopped(served, tmp_path, monkeypatch):
    url, context, notes = served
    monkeypatch.setattr("nfc_cli.server.pool._ABANDONED_CHECKS", 1)
    with long_work(url, tmp_path) as running:
        waiting = send(url, "/call/touch", str(tmp_path / "touched"))
        wait_until(lambda: context.pool._long.waiting)
        waiting.close()
        wait_until(lambda: context.requests_in_hand == 1)
        running.close()
        ask(url, "/call/touch", str(tmp_path / "later"))  # it needs the job that the pipe's reader had
    assert not (tmp_path / "touched").exists()
    assert notes == []


def test_a_full_queue_refuses_at_once(served, tmp_path, monkeypatch):
    url, context, _ = served
    with long_work(url, tmp_path) as running, monkeypatch.context() as patch:
        patch.setattr("nfc_cli.server.pool.CHARACTERS_A_SECOND", 1)
        assert "characters of text" in ask(url, "/", "Owls hunt. " * 200, status=503).text
        assert is_answered(url)
        patch.setattr(context, "limits", replace(context.limits, max_requests=1))
        assert ask(url, "/", "Owls hunt.", status=503).headers["Retry-After"] == "1"
        ask(url, "/live")
    assert reply(running).status == 200


def test_a_request_is_given_up_at_its_time_limit(served, tmp_path, monkeypatch):
    url, context, _ = served
    with long_work(url, tmp_path) as running, monkeypatch.context() as patch:
        patch.setattr(context, "limits", replace(context.limits, timeout=0.1))
        assert ask(url, "/tregex", "Owls hunt.", status=504, pattern="NP").text.startswith("Timeout")
    assert reply(running).status == 200


def test_a_worker_that_dies_fails_its_request_and_is_replaced(served, tmp_path):
    url, context, notes = served
    with long_work(url, tmp_path) as running:
        [worker] = context.pool._busy
        psutil.Process(worker.process.pid).kill()
        assert reply(running).status == 500
    wait_until(lambda: len(context.pool._idle) == 2)
    assert is_answered(url)
    assert "a worker process ended" in notes.pop().message


def test_an_unforeseen_error_is_logged_without_the_text(served):
    url, _, notes = served
    assert "ValueError" in ask(url, "/call/fail", "a secret", status=500).text
    message = notes.pop().message
    assert "ValueError" in message
    assert "secret" not in message


def test_two_jobs_work_at_once_and_give_the_trees_of_one(served, tmp_path, monkeypatch):
    monkeypatch.setattr("nfc_cli.server.pool._BATCH", 300)  # so that a text has several parts
    monkeypatch.setattr("nfc_cli.core.jobs.workers.usable_memory", lambda: None)
    sentences = [f"{number} owls hunted{' very' * (number % 7)} quietly." for number in range(80)]
    expected = ask(served[0], "/api/parse", {"sentences": sentences}).json["sentences"]
    with nfc_cli.Server(port=0, model="en-fast", jobs=2, timeout=600) as server:
        (other := tmp_path / "other").mkdir()
        with long_work(server.url, tmp_path) as first, long_work(server.url, other) as second:
            wait_until(lambda: ask(server.url, "/call/idle", "").json == 1)  # with no short request to ask for it
            assert is_answered(server.url)
        assert [reply(first).json, reply(second).json] == ["done", "done"]
        whole = send(server.url, "/api/parse", {"sentences": sentences})
        singly = [send(server.url, "/api/parse", {"sentences": [sentence]}) for sentence in sentences]
        assert reply(whole).json["sentences"] == expected
        assert [reply(one).json["sentences"][0]["tree"] for one in singly] == [one["tree"] for one in expected]
