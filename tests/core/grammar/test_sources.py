"""Finding and fetching treebanks. Every address here is on the loopback interface."""

import io
import os
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from dependency_treebanks import planted

from nfc_cli.core.errors import NfcError
from nfc_cli.core.grammar import download
from nfc_cli.core.grammar.catalogue import CATALOGUE, RELEASE, find_language, split_name
from nfc_cli.core.grammar.sources import Finder

TEXT = planted(60).encode()


def archive(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as contents:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
                contents.addfile(member)
            else:
                member.size = len(content)
                contents.addfile(member, io.BytesIO(content))
    return packed.getvalue()


WHOLE = archive({"T/a.conllu": TEXT, "T/not-to-release/b.conllu": TEXT, "T/README.md": b"License: CC BY 4.0\n"})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.paths.append(self.path)
        self.send_response(server.status)
        if server.length:
            self.send_header("Content-Length", server.length)
        self.end_headers()
        self.wfile.write(server.body)
        server.answered.set()
        server.may_close.wait(60)

    def log_message(self, *arguments):
        """Keep the test output clean."""


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.paths, served.status, served.body, served.length = [], 200, WHOLE, None
        served.answered, served.may_close = threading.Event(), threading.Event()
        served.may_close.set()
        monkeypatch.setenv("NFC_TREEBANK_URL", f"http://127.0.0.1:{served.server_port}/{{release}}/{{name}}.tgz")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("HOME", str(tmp_path / "cache"))
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.may_close.set()
        served.shutdown()


def files_below(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_the_catalogue_knows_codes_and_names():
    codes = [code for language in CATALOGUE for code in language.codes.split()]
    assert len(CATALOGUE) >= 40 and len(codes) == len(set(codes))
    assert find_language("fr") == find_language("FRENCH") == find_language("fra") is not None
    assert find_language("Scottish Gaelic").corpus == "ARCOSG"
    assert all(split_name(f"SUD_{known.name}-{known.corpus}").licence == known.licence for known in CATALOGUE)
    with pytest.raises(NfcError, match="did you mean French"):
        Finder().main([], "frensh", None)


def test_a_download_is_fetched_once_and_keeps_only_the_top_files(server, tmp_path):
    shown = []
    location = Finder(progress=lambda *state: shown.append(state)).main([], "fr", None)
    assert (location.name, location.release, location.licence) == ("SUD_French-GSD", RELEASE, "CC BY 4.0")
    assert location.load()[0].sentences == 60 and shown
    assert Finder().main([], "French", None) == location
    assert server.paths == [f"/{RELEASE}/SUD_French-GSD.tgz"]
    assert files_below(tmp_path) == ["README.md", "a.conllu"]


def test_a_scheme_or_a_release_picks_another_address(server):
    Finder().main([], "es", "ud")
    Finder().main([], None, "UD_Latin-Perseus-2.13")
    assert server.paths == [f"/{RELEASE}/UD_Spanish-GSD.tgz", "/2.13/UD_Latin-Perseus.tgz"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"body": WHOLE[:200], "length": len(WHOLE)}, "cut short"),
        ({"body": WHOLE[: len(WHOLE) // 2]}, "cut short"),
        ({"body": WHOLE[:-8] + bytes(8)}, "damaged"),
        ({"body": b"<html>Please log in</html>"}, "damaged"),
        ({"status": 404}, "answered 404"),
        ({"body": archive({"T/a.conllu": TEXT, "T/../../../escaped.conllu": TEXT})}, "outside"),
        ({"body": archive({"T/a.conllu": "../../elsewhere"})}, "no .conllu"),
    ],
)
def test_a_bad_download_leaves_nothing_behind(answer, message, server, tmp_path):
    vars(server).update(answer)
    with pytest.raises(download.DownloadError, match=f"UD_Wolof-WTB.tgz.*{message}.*--treebank-dir"):
        Finder().main([], "wo", "UD", or_sample=True)
    assert files_below(tmp_path) == []


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.2)
    server.body = b""
    server.may_close.clear()
    assert Finder().main([], "fr", None, or_sample=True).sample


def test_a_killed_download_leaves_nothing_and_the_next_succeeds(server, tmp_path):
    server.body, server.length = WHOLE[:200], len(WHOLE)
    server.may_close.clear()
    with subprocess.Popen([sys.executable, "-m", "nfc_cli", "rules", "--lang", "fr"], env=os.environ) as run:
        assert server.answered.wait(300)
        run.kill()
    assert files_below(tmp_path) == []
    server.body = WHOLE
    server.may_close.set()
    assert Finder().main([], "fr", None).load()[0].sentences == 60


def test_the_order_of_look_up(server, tmp_path):
    home = tmp_path / "ud-treebanks-v2.13"
    for name in ("SUD_French-Rhapsodie", "UD_French-GSD", "SUD_French-GSD", "UD_Spanish-AnCora", "UD_Xhosa-New"):
        (home / name / "not-to-release").mkdir(parents=True)
        (home / name / "a.conllu").write_bytes(TEXT)
        (home / name / "not-to-release/copy.conllu").write_bytes(TEXT)
    finder = Finder(home)
    assert finder.main([home / "UD_French-GSD/a.conllu"], "fr", None).name == "a.conllu"
    exact = finder.main([], "fr", None)
    assert (exact.name, exact.release, exact.notes, len(exact.files)) == ("SUD_French-GSD", "2.13", (), 1)
    assert finder.main([], "fr", "UD").name == finder.other("UD_French-GSD").name == "UD_French-GSD"
    assert finder.main([], "xhosa", None).name == "UD_Xhosa-New"
    other = finder.other("es")
    assert other.name == "UD_Spanish-AnCora" and "no SUD_Spanish-GSD" in other.notes[0]
    assert server.paths == []
    assert finder.main([], "de", None).name == "SUD_German-GSD" and len(server.paths) == 1
