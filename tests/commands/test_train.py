"""`nfc train` through the real command line, on a tiny random encoder."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest
from tiny_models import sample_trees

from nfc_cli import NfcError, Observer, train, write_parses
from nfc_cli.api.training import _are_conllu, _set_threads
from nfc_cli.core.model.folder import open_model, read_config

RECIPE = """
epochs = 6
head_size = 32
min_count = 2
batch_subwords = 160
learning_rate = 5e-3
head_learning_rate = 1e-2
freeze_embeddings = false
dropout = 0.05
mask_subwords = 0.02
checks_per_epoch = 1
precision = "fp32"
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("tré banks")
    trees = sample_trees()[:30] * 12
    (folder / "train.trees").write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")
    dev = [*map(str, trees[:20]), "(TOP (ODD (NN cat)))"]
    (folder / "dev.trees").write_text("\n".join(dev), encoding="utf-8")
    (folder / "recipe.toml").write_text(f"encoder = {json.dumps(str(tiny_encoder))}{RECIPE}")
    return folder


@pytest.fixture(scope="module")
def arguments(data):
    return ["train", data / "train.trees", "--dev", data / "dev.trees", "--config", data / "recipe.toml"]


@pytest.fixture(scope="module")
def trained(nfc, data, arguments):
    done = nfc(*arguments, "-o", data / "model")
    assert done.stdout == ""
    assert f"training lacks: label ODD ({data / 'dev.trees'}:21)" in done.stderr
    return data / "model"


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def dev_f1(nfc, model, gold):
    parsed = nfc("parse", "--model", model, "--input", "trees", gold).stdout
    return json.loads(nfc("score", gold, "-", "--format", "json", stdin=parsed).stdout)["systems"][0]["f1"]


def test_a_tiny_model_learns_exports_and_parses(nfc, trained, data):
    log = metrics(trained)
    assert [record["epoch"] for record in log] == [1, 2, 3, 4, 5, 6]
    assert all(log[-1][f"{name}_loss"] < log[0][f"{name}_loss"] for name in ("margin", "tag", "pattern", "consistency"))
    info = json.loads(nfc("model", "info", trained, "--format", "json").stdout)
    assert info["dev"]["full_precision"]["f1"] == pytest.approx(max(record["dev_f1"] for record in log), abs=0.01)
    assert dev_f1(nfc, trained, data / "dev.trees") == pytest.approx(info["dev"]["int8"]["f1"], abs=0.01)
    assert info["dev"]["int8"]["f1"] > 30
    assert len(open_model(trained).config.calibration) == 3
    assert nfc("parse", "--model", trained, stdin="It's raw text.\n").stdout.count("(") > 5


def test_a_run_that_is_stopped_and_killed_resumes_to_the_same_bytes(nfc, trained, arguments, tmp_path):
    assert "--resume goes on" in nfc(*arguments, "-o", tmp_path, "--max-minutes", 0).stderr
    command = [sys.executable, "-m", "nfc_cli", *map(str, arguments), "-o", str(tmp_path), "--resume"]
    for ending, status in ((signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if line.startswith("epoch"))
            time.sleep(0.01)  # about when the checkpoint is being written
            process.send_signal(ending)
            assert "Traceback" not in process.stderr.read()
        assert process.returncode == status
        assert nfc("parse", "--model", tmp_path, stdin="Cats nap.").stdout.startswith("(TOP")
    assert "resuming from step" in nfc(*arguments, "-o", tmp_path, "--resume").stderr
    assert open_model(tmp_path).files == open_model(trained).files
    assert sorted(os.listdir(tmp_path)) == sorted(os.listdir(trained))


KILLED_AFTER_FIRST_EXPORT = """
import os
from nfc_cli.cli import main
from nfc_cli.core.training.constituents.student import Student
export = Student.export
Student.export = lambda *arguments: (export(*arguments), os._exit(9))
main()
"""


def test_a_run_killed_just_after_its_first_model_resumes(nfc, arguments, tmp_path):
    command = [*map(str, arguments), "-o", str(tmp_path), "--max-minutes", "0"]
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_FIRST_EXPORT, *command]).returncode == 9
    exported = open_model(tmp_path).files
    assert "resuming from step 0" in nfc(*command, "--resume").stderr
    assert open_model(tmp_path).files == exported


def test_the_encoder_flag_overrides_a_recipes_init(nfc, data, tiny_encoder, tmp_path):
    (tmp_path / "recipe.toml").write_text('init = "en"\nmax_steps = 1')
    options = ["--config", tmp_path / "recipe.toml", "--encoder", tiny_encoder, "-o", tmp_path / "model"]
    nfc("train", data / "dev.trees", "--dev", data / "dev.trees", *options)
    assert open_model(tmp_path / "model").config.about["encoder"] == tiny_encoder.name


def test_a_full_disk_leaves_the_model_and_the_checkpoint_whole(nfc, trained, arguments, tmp_path):
    resource = pytest.importorskip("resource")
    folder = shutil.copytree(trained, tmp_path / "model")
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    done = subprocess.run(
        [sys.executable, "-B", "-m", "nfc_cli", *map(str, arguments), "-o", folder, "--resume", "--epochs", "7"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(str(folder)) and "Traceback" not in done.stderr
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_an_existing_model_is_kept(nfc, trained, arguments):
    assert "--overwrite" in nfc(*arguments, "-o", trained, status=1).stderr
    assert "`seed` changed" in nfc(*arguments, "-o", trained, "--resume", "--seed", 2, status=1).stderr


def test_fine_tuning_a_compact_model_adds_labels_and_keeps_what_it_knew(nfc, trained, data, tmp_path):
    nfc("model", "compact", trained, "-o", tmp_path / "compact")
    new = tmp_path / "new.trees"
    new.write_text("(TOP (GREETING (HI hello) (NN world)))\n" * 40 + (data / "train.trees").read_text("utf-8"), "utf-8")
    (tmp_path / "dev.trees").write_text("(TOP (GREETING (HI hello) (NN world)))")
    (tmp_path / "recipe.toml").write_text(
        "epochs = 4\nbatch_subwords = 60\nhead_learning_rate = 1e-2\nchecks_per_epoch = 1"
    )
    start = ["--init", tmp_path / "compact", "--config", tmp_path / "recipe.toml"]
    nfc("train", new, "--dev", tmp_path / "dev.trees", "--dev", data / "dev.trees", *start, "-o", tmp_path / "tuned")
    parsed = nfc("parse", "--model", tmp_path / "tuned", stdin="hello world").stdout
    assert parsed == "(TOP (GREETING (HI hello) (NN world)))\n"
    assert dev_f1(nfc, tmp_path / "tuned", data / "dev.trees") > 30
    assert "and before on train.trees" in nfc("model", "info", tmp_path / "tuned").stdout


def test_the_model_to_start_from_is_opened_once(trained, data, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("nfc_cli.core.model.folder.read_config", lambda path: opened.append(path) or read_config(path))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    train(data / "train.trees", data / "dev.trees", tmp_path / "tuned", init=trained, max_steps=1, observer=Observer())
    assert opened.count(trained) == 1


def test_a_run_with_enough_words_fits_a_shortlist_that_a_later_run_does_not_inherit(trained, data, tmp_path):
    trees, settings = data / "train.trees", {"max_steps": 1, "observer": Observer()}
    with pytest.MonkeyPatch.context() as patch:
        for limit in ("FEWEST_TRAIN_WORDS", "FEWEST_DEV_WORDS", "FEWEST_DISTINCT_WORDS"):
            patch.setattr(f"nfc_cli.core.training.constituents.shortlist.{limit}", 1)
        train(trees, data / "dev.trees", tmp_path / "first", init=trained, **settings)
    train(trees, data / "dev.trees", tmp_path / "second", init=tmp_path / "first", **settings)
    assert "shortlist" in open_model(tmp_path / "first").files
    assert "shortlist" not in open_model(tmp_path / "second").files


def test_a_teacher_labels_text_and_adds_its_loss(nfc, trained, arguments, sample_data, tmp_path):
    teaching = ["--teacher", trained, "--unlabelled", sample_data / "sents.txt"]
    nfc(*arguments, *teaching, "--epochs", 2, "-o", tmp_path)
    first, last = metrics(tmp_path)
    assert last["teacher_loss"] < first["teacher_loss"]
    assert open_model(tmp_path).config.about["teacher_trees"] == len(
        (sample_data / "sents.txt").read_bytes().splitlines()
    )


def test_training_stops_early_when_dev_does_not_improve(nfc, data, tiny_encoder, tmp_path):
    (tmp_path / "dev.trees").write_text("(TOP (ODD (NN cat)))")
    (tmp_path / "recipe.toml").write_text("patience = 2\nepochs = 50\npattern_weight = 0\nconsistency_weight = 0")
    options = ["--config", tmp_path / "recipe.toml", "--encoder", tiny_encoder, "-o", tmp_path / "model"]
    assert "stopped early" in nfc("train", data / "train.trees", "--dev", tmp_path / "dev.trees", *options).stderr
    log = metrics(tmp_path / "model")
    assert len(log) == 3 and "pattern_loss" not in log[0] and "consistency_loss" not in log[0]


# A thread of gloo's that is still there when Python exits aborts the process, but only now and then.
REPORTING_THREADS = """
import atexit, pathlib, sys
from nfc_cli.cli import main
threads = pathlib.Path("/proc/self/task")
atexit.register(lambda: sys.stderr.writelines(name.read_text() for name in threads.glob("*/comm")))
main()
"""


def test_two_gloo_ranks_share_the_batches(trained, arguments, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    program = ["--no-python", sys.executable, "-c", REPORTING_THREADS]
    done = subprocess.run(
        [sys.executable, *launcher, *program, *map(str, arguments), "--device", "cpu", "-o", tmp_path],
        env=os.environ | ({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert "gloo_runloop" not in done.stderr
    assert done.stderr.count("epoch 6.00") == 1
    log = metrics(tmp_path)
    assert log[0]["step"] == -(-metrics(trained)[0]["step"] // 2)
    assert log[-1]["margin_loss"] < log[0]["margin_loss"] / 2
    best = max(record["dev_f1"] for record in log)  # each rank scored half of dev, so their weights must be the same
    assert open_model(tmp_path).config.about["dev"]["full_precision"]["f1"] == pytest.approx(best, abs=0.01)


def test_bad_input_is_refused_before_anything_is_written(nfc, data, arguments, tmp_path):
    (tmp_path / "bad.trees").write_text("(S (VB go))\n(S (VB go)\n(S (VB stop))\n")
    (tmp_path / "empty.trees").touch()
    rest = ["--dev", data / "dev.trees", "-o", tmp_path / "model"]
    assert nfc("train", tmp_path / "bad.trees", *rest, status=1).stderr.startswith(f"{tmp_path / 'bad.trees'}:2: ")
    assert "empty.trees: there are no trees" in nfc("train", tmp_path / "empty.trees", *rest, status=1).stderr
    assert "--teacher" in nfc(*arguments, *rest[2:], "--unlabelled", data / "dev.trees", status=1).stderr
    assert "--ngram" in nfc(*arguments, *rest[2:], "--ngram", "x", status=2).stderr
    assert not (tmp_path / "model").exists()


def test_the_default_threads_follow_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _process: {0, 1, 2, 3}, raising=False)
    _set_threads(None)
    assert os.environ["OMP_NUM_THREADS"] == "2"


def test_parses_with_both_layers_give_dependencies_only_beside_conllu(tmp_path):
    parses, gold, trees = (str(tmp_path / name) for name in ("a.jsonl", "b.conllu", "c.trees"))
    (tmp_path / "c.trees").write_text("(S (VP (VB Go)))")
    (tmp_path / "a.txt").write_text("Owls hunt.")
    write_parses(tmp_path / "a.txt", parses, dependencies=True)
    assert _are_conllu([parses, gold], "utf-8") and not _are_conllu([parses, trees], "utf-8")
    with pytest.raises(NfcError, match="files of one format"):
        _are_conllu([parses, gold, trees], "utf-8")


def test_lang_is_another_name_of_language():
    from nfc_cli.commands.train import train

    assert train.make_context("train", ["--dev", "a", "-o", "b", "--lang", "de"]).params["language"] == "de"
