"""`nfc serve` as a process: starting, stopping, and models other than the default."""

import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nltk
import psutil
import pytest
from process_states import has_ended, wait_until
from serving import ask

DATA = Path(__file__).parent.parent / "data"


@contextmanager
def running(*options):
    command = [sys.executable, "-m", "nfc_cli", "serve", "--port=0", "--jobs=1", "--timeout=600", *map(str, options)]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr if line.startswith("listening on"))
            yield server, line.split()[-1]
        finally:
            if server.poll() is None:
                server.kill()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_a_signal_finishes_the_request_in_hand_and_no_text_is_logged(stop, status):
    with running("--model", "en-fast") as (server, url):
        assert url.startswith("http://127.0.0.1:")
        ask(url, "/", "A secret.", status=400, annotators="secret")
        workers = server.children()
        with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as client, client.makefile("rb") as answer:
            client.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 10\r\n\r\n")
            assert b"100 Continue" in answer.readline()
            for process in (*workers, server):  # as a service manager does
                process.send_signal(stop)
            wait_until(lambda: all(one.status != psutil.CONN_LISTEN for one in server.net_connections()))
            client.sendall(b"Owls hunt.")
            assert b"(ROOT (S (NP (NNS Owls))" in answer.read()
        assert server.communicate() == ("", "")
        assert server.returncode == status
        assert len(workers) == 2
        wait_until(lambda: all(map(has_ended, workers)))


def test_a_model_with_only_phrases_serves_nltk_and_its_workers_end_with_it():
    with running("--model", DATA / "format-1/model") as (server, url):
        answer = ask(url, "/", "Owls hunt.", annotators="tokenize,pos,lemma,ssplit,parse").json
        assert nltk.Tree.fromstring(answer["sentences"][0]["parse"]).leaves() == ["Owls", "hunt", "."]
        assert "no lemmas" in answer["warnings"][0]
        assert "no dependency head" in ask(url, "/", "Owls hunt.", status=400, annotators="depparse").text
        workers = server.children()
    wait_until(lambda: all(map(has_ended, workers)))


def test_a_model_of_several_languages():
    options = ("--model", DATA / "format-3/languages", "--encoder", DATA / "format-2/encoder", "--lang", "de")
    with running(*options) as (_, url):
        info = ask(url, "/api/info").json
        assert (info["lang"], [one["code"] for one in info["languages"] if one["taught"]]) == ("de", ["zh", "de"])
        for lang, text in (("de", "Er geht zum Haus."), ("zh", "他去了北京。")):
            [own] = ask(url, "/api/parse", {"sentences": [text], "lang": lang}).json["sentences"]
            properties = {"pipelineLanguage": lang, "ssplit.isOneSentence": "true"}
            [sentence] = ask(url, "/", text, **properties).json["sentences"]
            assert own["lang"] == lang
            assert [(one["word"], one["lemma"]) for one in sentence["tokens"]] == [
                (one["text"], one["lemma"]) for one in own["words"]
            ]


def test_a_port_in_use_is_named(nfc):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in nfc("serve", "--port", port, status=1).stderr


@pytest.mark.parametrize("option", ["--timeout=0", "--allow-origin=*"])
def test_a_wrong_option_is_a_usage_error(nfc, option):
    assert option.partition("=")[0] in nfc("serve", "--port=0", option, status=2).stderr
