"""CPU time and peak memory of `nfc evalb` and `nfc score`.

Usage: python tests/benchmarks/scoring.py GOLD TEST [PAIRS]

GOLD and TEST hold one tree a line, and are repeated to PAIRS lines (100,000 by default).
"""

import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from nfc_cli.core.files import read_lines

COMMANDS = (
    "evalb -p nk gold.3 test.3",
    "score gold.3 test.3",
    "score gold.2000 test.2000",
    "score gold.2000 test.2000 gold.2000",
    "evalb -p nk gold.all test.all",
    "score gold.all test.all",
)


def measure(command, folder):
    process = subprocess.Popen(
        [sys.executable, "-m", "nfc_cli", *command.split()], cwd=folder, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"nfc {command} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{usage.ru_utime + usage.ru_stime:6.2f} s {megabytes:5.0f} MB  nfc {command}")


def main(gold, test, pairs=100_000):
    with tempfile.TemporaryDirectory() as folder:
        for side, path in (("gold", gold), ("test", test)):
            lines = [f"{line}\n" for line in read_lines(path)]
            for suffix, size in (("3", 3), ("2000", 2000), ("all", int(pairs))):
                with Path(folder, f"{side}.{suffix}").open("w", encoding="utf-8") as stream:
                    stream.writelines(islice(cycle(lines), size))
        for command in COMMANDS:
            measure(command, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
