"""Pipes, worker processes, corpora and clusters, and the faults that they meet."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from process_states import PATIENCE, has_ended, wait_until

from nfc_cli.core.errors import ModelError
from nfc_cli.core.jobs.job import Job
from nfc_cli.core.jobs.ledger import LEDGER
from nfc_cli.core.parsing.options import ParseOptions
from nfc_cli.core.parsing.passages import Passage, given_words
from nfc_cli.reports.parses import brackets

COMMAND = [sys.executable, "-m", "nfc_cli", "parse"]
# Padding makes many batches out of little work for the network.
PADDED = "Cats nap." + " " * 500
RICH = ["--format", "jsonl", "--confidence", "--k-best", 2]


@contextmanager
def started(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def endless(*arguments):
    with (
        subprocess.Popen(["yes", PADDED], stdout=subprocess.PIPE) as source,
        started(*arguments, stdin=source.stdout, process_group=0) as process,
    ):
        yield process


def first_worker(process):
    return wait_until(lambda: process.stdout.readline() and psutil.Process(process.pid).children())[0]


def bytes_written(process):
    if sys.platform != "linux":
        pytest.skip("needs Linux's count of the bytes that a process has written")
    return process.io_counters().write_chars


@pytest.fixture(scope="module")
def sentences(sample_data):
    return [line + " " * 2000 for line in (sample_data / "sents.txt").read_text("utf-8").splitlines()[::3]]


@pytest.mark.parametrize(("mode", "end"), [("lines", "\n"), ("text", "\n\n")])
def test_a_line_is_answered_while_the_pipe_stays_open(mode, end):
    with started("--input", mode, "--jobs", 4) as process:
        for word in ("Cats", "Dogs", "Owls"):
            process.stdin.write(f"{word} nap.{end}")
            process.stdin.flush()
            assert word in process.stdout.readline()
        assert psutil.Process(process.pid).children() == []
        assert process.communicate(timeout=PATIENCE) == ("", "")


def test_output_does_not_depend_on_neighbours(nfc, sentences):
    forwards = nfc("parse", *RICH, "--jobs", 1, stdin="\n".join(sentences)).stdout
    backwards = nfc("parse", *RICH, stdin="\n".join(line.strip() for line in reversed(sentences))).stdout
    for one, other in zip(forwards.splitlines(), reversed(backwards.splitlines()), strict=True):
        assert one.partition('"tree"')[2] == other.partition('"tree"')[2] != ""


def test_workers_give_the_same_bytes_in_the_same_order(nfc, sentences, tmp_path):
    (file := tmp_path / "input.txt").write_text("\n".join(sentences * 2), "utf-8")
    with started(file, *RICH, "--jobs", 3) as process:
        # Unread output stalls the run, so it is still going when the workers have loaded the model.
        output = ""
        while len(workers := psutil.Process(process.pid).children()) < 2:
            output += process.stdout.readline()
            assert process.poll() is None
        wait_until(lambda: all(map(bytes_written, workers)))
        output += process.stdout.read()
    assert output == nfc("parse", file, *RICH, "--jobs", 1).stdout


def test_a_closed_pipe_ends_it_quietly():
    with endless("--jobs", 2) as process:
        worker = first_worker(process)
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")
        wait_until(lambda: has_ended(worker))


def test_ctrl_c_ends_it_quietly():
    with endless("--jobs", 2) as process:
        worker = first_worker(process)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=PATIENCE)[1] == ""
        assert process.returncode == 130
        # A worker that was just being started is not yet known to its parent, and ends by itself a moment later.
        wait_until(lambda: has_ended(worker))


def test_workers_end_when_their_parent_is_killed():
    with endless("--jobs", 2) as process:
        worker = first_worker(process)
        process.kill()
        wait_until(lambda: has_ended(worker))
        assert process.stderr.read() == ""


@pytest.mark.parametrize("answered", [0, 10_000], ids=["starting", "working"])
def test_a_dead_worker_is_a_clear_error(answered):
    with endless("--jobs", 2) as process:
        worker = first_worker(process)
        wait_until(lambda: process.stdout.buffer.read1() and bytes_written(worker) >= answered)
        worker.kill()
        [error] = process.communicate(timeout=PATIENCE)[1].splitlines()
        assert process.returncode == 1 and "a worker process was killed by signal 9" in error


def test_a_worker_refuses_a_model_that_is_not_the_one_asked_for():
    job = Job("en", "en", None, "another fingerprint", "cpu", ParseOptions(), brackets)
    with pytest.raises(ModelError, match="not the one with which the run began"):
        job.run("-", [Passage(given_words(["Cats", "nap"]), "en")])


def written(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != LEDGER)
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}


def test_a_killed_corpus_run_goes_on(nfc, tmp_path):
    first, second, out = tmp_path / "first.txt", tmp_path / "second.txt", tmp_path / "out"
    first.write_text("Cats nap.\n")
    os.mkfifo(second)  # it holds the run in the middle of this file
    with started(first, second, "--output-dir", out) as process, second.open("w") as pipe:
        print("Dogs bark.", file=pipe, flush=True)
        wait_until(lambda: any(file.stat().st_size for file in out.glob(".partial-*second*")))
        assert "another run" in nfc("parse", first, "--output-dir", out, status=1).stderr
        process.kill()
        process.wait()
    assert [file.name for file in out.glob("[!.]*")] == ["first.trees"]
    second.unlink()
    second.write_text("Dogs bark.\nOwls hunt.\n")
    nfc("parse", first, second, "--output-dir", out)
    assert {name: text.count("\n") for name, text in written(out).items()} == {"first.trees": 1, "second.trees": 2}


def test_a_full_disk_keeps_the_finished_files(tmp_path):
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")
    (tmp_path / "a.txt").write_text("Cats nap.\n")
    (tmp_path / "b.txt").write_text("Cats nap.\n" * 100)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    with started(tmp_path, "--output-dir", tmp_path / "out", preexec_fn=limit_file_size, env=environment) as process:
        [error] = process.communicate(timeout=PATIENCE)[1].splitlines()
    assert process.returncode == 1 and "b.trees" in error
    assert list(written(tmp_path / "out")) == ["a.trees"]


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(nfc, sentences, tmp_path):
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "input.txt"
    file.write_text("\n".join(sentences), "utf-8")
    arguments = [file, "--format", "jsonl"]  # more output than a pipe holds, so the run stalls until it is read
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=0, local_directory=tmp_path, **loopback) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--no-nanny"]
        command += ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", "--nthreads=1"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=PATIENCE)
            with started(*arguments, "--scheduler", cluster.scheduler_address) as process:
                output = "".join(process.stdout.readline() for _ in range(5))
                assert process.poll() is None
                workers[0].kill()
                output += process.stdout.read()
                errors = process.stderr.read()
                process.wait()
            assert (process.returncode, errors, len(cluster.scheduler.workers)) == (0, "", 1)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert output == nfc("parse", *arguments, "--jobs", 1).stdout


def test_a_malformed_scheduler_address_is_a_clear_error(nfc):
    pytest.importorskip("distributed")
    assert "check the address" in nfc("parse", "--scheduler", "tcp://127.0.0.1:port", status=1).stderr


def test_a_parser_on_a_cluster_leaves_the_callers_logging_on():
    pytest.importorskip("distributed")
    code = (
        "import logging, nfc_cli\n"
        "try: list(nfc_cli.Parser('en-fast', scheduler='tcp://127.0.0.1:port').parse_many(['Owls hunt.']))\n"
        "except nfc_cli.NfcError as error: logging.error(error)"
    )
    assert "check the address" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
