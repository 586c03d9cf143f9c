"""CPU time and peak memory of `nfc rules`, on a treebank and on nine copies of it.

    python tests/benchmarks/rules.py SUD_French-GSD [LARGE_TREEBANK]

Copies repeat themselves, which flatters the fit, so a large treebank of other sentences can be measured too.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from nfc_cli.core.files import read_lines
from nfc_cli.core.grammar.sources import Finder

COPIES = 9
ONE_QUESTION = ("--target", "agreement:Number", "--resamples", "0")
HEADLINE = ("--target", "agreement")


def measure(name, treebank, options):
    command = [sys.executable, "-m", "nfc_cli", "rules", str(treebank), *options]
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | threads)
    _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"{name:<16} {' '.join(options):<42} {seconds:6.1f} s {megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    treebank, *large = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        copies = Path(scratch, "copies.conllu")
        text = "".join(f"{line}\n" for file in Finder().main([treebank], None, None).files for line in read_lines(file))
        with copies.open("w", encoding="utf-8") as stream:
            stream.writelines([text] * COPIES)
        for name, path in ((Path(treebank).name, treebank), (f"{COPIES} copies", copies)):
            measure(name, path, ONE_QUESTION)
            measure(name, path, HEADLINE)
    for path in large:
        measure(Path(path).name, path, ONE_QUESTION)
