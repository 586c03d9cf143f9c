"""The speed of `nfc parse` on the words of treebanks: each model beside benepar, and against the int8 limit.

    python tests/benchmarks/parse_speed.py TREES... [--model en en-fast] [--benepar PYTHON] [--baseline FOLDER]

The systems take turns, and each keeps its best round. benepar gets every tenth sentence; see parse_benepar.py.
--two-jobs needs two idle cores. A model with a dependency head is also timed with it. The baseline is a folder with
another version's source, such as `git archive` gives; its default model takes turns with the others.
"""

import argparse
import compileall
import platform
import re
import subprocess
import sys
import tempfile
import time
import timeit
from collections import defaultdict
from pathlib import Path

from parse_runs import PARSE, gold_sentences, measure, write_lines

import nfc_cli
from nfc_cli.core.model.folder import open_model
from nfc_cli.core.model.frozen import TOKENIZER, ready_encoder
from nfc_cli.core.model.subwords import SubwordSplitter

STARTS = 3  # in each round
WITH_A_HEAD = {
    "JSON": ("--format", "jsonl"),
    "JSON with dependencies": ("--format", "jsonl", "--dependencies"),
    "CoNLL-U": ("--format", "conllu"),
}


def processor():
    details = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    name = re.search(r"model name\s*: (.*)", details)
    return f"{name[1]}, {'with' if 'vnni' in details else 'without'} VNNI" if name else platform.processor()


def first_tree_seconds(model, file, source=None):
    start = time.perf_counter()
    with subprocess.Popen([*PARSE, "--model", model, file], stdout=subprocess.PIPE, cwd=source) as process:
        process.stdout.readline()
        seconds = time.perf_counter() - start
        process.terminate()
    return seconds


def benepar_rate(python, file):
    command = [python, Path(__file__).with_name("parse_benepar.py"), file]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()[-1])


def int8_operations_per_second(inner, outer, rows=512):
    """ONNX Runtime's rate on one thread, for a bare product with many rows and one layer's matrix held in cache."""
    import numpy as np
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, [rows, inner])],
        [helper.make_tensor_value_info("y", TensorProto.INT32, [rows, outer])],
        [numpy_helper.from_array(np.ones((inner, outer), np.int8), "w")],
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    product = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    session, x = onnxruntime.InferenceSession(product.SerializeToString(), options), np.ones((rows, inner), np.uint8)
    best = min(timeit.repeat(lambda: session.run(None, {"x": x}), timer=time.process_time, number=20, repeat=10))
    return 20 * 2 * rows * inner * outer / best


def int8_limit(name, sentences):
    """Sentences a second if the encoder's matrix products were all the work, and the operations a second assumed."""
    model = open_model(name)
    if model.config.architecture.frozen:
        tokenizer = (ready_encoder(model.config.architecture, model.read("peaks")) / TOKENIZER).read_bytes()
    else:
        tokenizer = model.read("tokenizer")
    split = SubwordSplitter(tokenizer.decode(), model.config.subwords)
    subwords = sum(split(words).ids.size for words in sentences) / len(sentences)
    encoder = model.config.architecture.encoder
    hidden, inner = encoder["hidden_size"], encoder["intermediate_size"]
    per_subword = encoder["num_hidden_layers"] * 2 * (4 * hidden * hidden + 2 * hidden * inner)
    rate = int8_operations_per_second(hidden, inner)
    return rate / (per_subword * subwords), rate


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", nargs="+")
    parser.add_argument("--model", nargs="+", default=["en"])
    parser.add_argument("--two-jobs", action="store_true")
    parser.add_argument("--benepar", metavar="PYTHON")
    parser.add_argument("--baseline", metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--repeat", type=int, default=3, help="copies of the sentences in a run")
    options = parser.parse_args()

    for source in filter(None, (Path(nfc_cli.__file__).parent, options.baseline)):
        compileall.compile_dir(source, quiet=1)  # as pip does
    sentences = gold_sentences(options.trees)
    count = len(sentences) * options.repeat
    costs, first, peer = defaultdict(lambda: defaultdict(list)), defaultdict(list), []
    baseline, baseline_first = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = write_lines(Path(folder, "all"), sentences * options.repeat)
        tenth = write_lines(Path(folder, "tenth"), sentences[::10])
        for _ in range(options.rounds):
            if options.baseline:
                baseline_first += (first_tree_seconds("en", file, options.baseline) for _ in range(STARTS))
                baseline.append(measure("--input", "tokens", "--jobs", 1, file, source=options.baseline).cpu)
            for model in options.model:
                first[model] += (first_tree_seconds(model, file) for _ in range(STARTS))
                runs = {"trees": ()} | (WITH_A_HEAD if open_model(model).config.dependencies else {})
                for name, flags in (runs | ({"two jobs": ("--jobs", 2)} if options.two_jobs else {})).items():
                    costs[model][name].append(measure("--model", model, "--input", "tokens", "--jobs", 1, *flags, file))
            if options.benepar:
                peer.append(benepar_rate(options.benepar, tenth))

    print(f"{processor()}; {count:,} sentences of {sum(map(len, sentences)) / len(sentences):.1f} words")
    if peer:
        print(f"benepar: {max(peer):.1f} sentences a CPU second")
    if baseline:
        print(
            f"baseline: {count / min(baseline):.0f} sentences a CPU second; first tree in {min(baseline_first):.2f} s"
        )
    for model, runs in costs.items():
        seconds = {name: min(cost.cpu for cost in rounds) for name, rounds in runs.items()}
        rate, (limit, operations) = count / seconds["trees"], int8_limit(model, sentences)
        print(f"{model}: {rate:.0f} sentences a CPU second, start-up included")
        if peer:
            print(f"  {rate / max(peer):.1f} times as fast as benepar")
        print(f"  first tree in {min(first[model]):.2f} s; {max(cost.megabytes for cost in runs['trees']):.0f} MB")
        if baseline:
            shares = seconds["trees"] / min(baseline), min(first[model]) / min(baseline_first)
            print(f"  {shares[0]:.0%} of the baseline's CPU time, and {shares[1]:.0%} of its time to the first tree")
        print(f"  {rate / limit:.0%} of the int8 limit, which is {limit:.0f} a second at {operations / 1e9:.0f} GOP/s")
        if options.two_jobs:
            one, two = (min(cost.wall for cost in runs[name]) for name in ("trees", "two jobs"))
            print(f"  two jobs are {one / two:.2f} times as fast as one")
        for name in WITH_A_HEAD.keys() & seconds.keys():
            print(f"  {name}: {seconds[name] / seconds['trees']:.2f} times the time of trees")


if __name__ == "__main__":
    main()
