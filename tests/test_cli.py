"""What all commands share."""

import os
import subprocess
import sys

import pytest

import nfc_cli
from nfc_cli.cli import COMMANDS


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)


def test_help_lists_every_command_and_loads_nothing_heavy():
    heavy = "{'torch', 'transformers', 'sklearn', 'nltk', 'matplotlib', 'pandas', 'onnxruntime'}"
    check = f"import atexit, sys; atexit.register(lambda: print(sorted({heavy} & set(sys.modules))))"
    output = python(f"{check}\nfrom nfc_cli.cli import main; main()", "--help").stdout
    assert all(f"  {command} " in output for command in COMMANDS)
    assert output.endswith("[]\n")


def test_a_missing_extra_is_named(sample_data, tmp_path):
    trees = sample_data / "ptb.trees"
    code = "import sys; sys.modules['torch'] = None\nfrom nfc_cli.cli import main; main()"
    done = python(code, "train", trees, "--dev", trees, "-o", tmp_path)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "pip install '.[train]'" in done.stderr


@pytest.mark.parametrize(
    ("line", "expected"), [("nfc pa", "patterns"), ("nfc parse --inp", "--input"), ("nfc trees draw --format s", "svg")]
)
def test_shell_completion(nfc, line, expected):
    asking = {"_NFC_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert f"plain,{expected}" in nfc(env=asking).stdout.splitlines()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_line(sample_data):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "nfc_cli", "trees", "words", sample_data / "ptb.trees"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "nfc: No space left on device\n")


def test_every_public_name_loads():
    assert all(getattr(nfc_cli, name).__name__ == name for name in nfc_cli.__all__)
    assert not hasattr(nfc_cli, "missing")
