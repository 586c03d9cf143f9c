"""Time and peak memory of `nfc parse` on ever longer streams, and on one sentence of 1,000 words.

    python tests/benchmarks/parse_memory.py TREES... [--model en] [--lines 1000 10000] [--every 1] [--jobs 1]

Each sentence gets a word that no other has, so that caches of words must fill. A million sentences take about an hour
on one core. With `--lines 1000000 --every 100`, one line in 100 is a sentence and the rest are spaces, which pass
through everything but the network.
"""

import argparse
import tempfile
from itertools import chain, cycle, islice
from pathlib import Path

from parse_runs import gold_sentences, measure, write_lines

LONG_SENTENCE_OPTIONS = ["", "--format jsonl --confidence", "--format jsonl --k-best 100"]


def stream(sentences, every):
    for number, words in enumerate(cycle(sentences)):
        yield f"word{number}", *words
        yield from [[" " * 100]] * (every - 1)


def show(name, cost):
    print(f"{name:<50}{cost.cpu:7.1f} CPU s{cost.megabytes:6.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", nargs="+")
    parser.add_argument("--model", default="en")
    parser.add_argument("--lines", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    sentences = gold_sentences(options.trees)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input")
        arguments = ["--model", options.model, "--input", "tokens", "--jobs", options.jobs, file]
        for lines in options.lines:
            write_lines(file, islice(stream(sentences, options.every), lines))
            show(f"{lines:,} lines, {lines // options.every:,} of them sentences", measure(*arguments))
        write_lines(file, [islice(chain.from_iterable(cycle(sentences)), 1_000)])
        for extra in LONG_SENTENCE_OPTIONS:
            show(f"1,000 words {extra}", measure(*arguments, *extra.split()))


if __name__ == "__main__":
    main()
