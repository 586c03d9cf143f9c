"""The speed of `nfc parse` on the words of treebanks: beside benepar, with two jobs, and against the int8 limit.

    python tests/benchmarks/parse_speed.py TREES... [--model en] [--benepar ENVIRONMENT/bin/python] [--rounds 3]

The systems take turns, and each keeps its best round. benepar gets every tenth sentence; see parse_benepar.py.
The figure for two jobs needs two idle cores.
"""

import argparse
import subprocess
import tempfile
import time
import timeit
from pathlib import Path

from parse_runs import PARSE, gold_sentences, measure, write_lines


def first_tree_seconds(model, file):
    start = time.perf_counter()
    with subprocess.Popen([*PARSE, "--model", model, file], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - start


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
    from nfc_cli.core.model.folder import open_model
    from nfc_cli.core.model.subwords import SubwordSplitter

    model = open_model(name)
    split = SubwordSplitter(model.read("tokenizer").decode(), model.config.subwords)
    subwords = sum(split(words).ids.size for words in sentences) / len(sentences)
    encoder = model.config.architecture.encoder
    hidden, inner = encoder["hidden_size"], encoder["intermediate_size"]
    per_subword = encoder["num_hidden_layers"] * 2 * (4 * hidden * hidden + 2 * hidden * inner)
    rate = int8_operations_per_second(hidden, inner)
    return rate / (per_subword * subwords), rate


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", nargs="+")
    parser.add_argument("--model", default="en")
    parser.add_argument("--benepar", metavar="PYTHON")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--repeat", type=int, default=3, help="copies of the sentences in a run")
    options = parser.parse_args()

    sentences = gold_sentences(options.trees)
    count = len(sentences) * options.repeat
    one, two, first, peer = [], [], [], []
    with tempfile.TemporaryDirectory() as folder:
        file = write_lines(Path(folder, "all"), sentences * options.repeat)
        tenth = write_lines(Path(folder, "tenth"), sentences[::10])
        for _ in range(options.rounds):
            first.append(first_tree_seconds(options.model, file))
            one.append(measure("--model", options.model, "--input", "tokens", "--jobs", 1, file))
            two.append(measure("--model", options.model, "--input", "tokens", "--jobs", 2, file))
            if options.benepar:
                peer.append(benepar_rate(options.benepar, tenth))

    rate = count / min(cost.cpu for cost in one)
    wall_one, wall_two = min(cost.wall for cost in one), min(cost.wall for cost in two)
    limit, operations = int8_limit(options.model, sentences)
    print(f"{count:,} sentences of {sum(map(len, sentences)) / len(sentences):.1f} words")
    print(f"first tree   {min(first):.2f} s")
    print(f"nfc          {rate:.0f} sentences a CPU second, start-up included")
    print(f"memory       {max(cost.megabytes for cost in one + two):.0f} MB a process")
    print(f"two jobs     {wall_one / wall_two:.2f} times as fast as one ({wall_two:.1f} s against {wall_one:.1f} s)")
    print(f"int8 limit   {limit:.0f} a second at {operations / 1e9:.0f} GOP/s; nfc reaches {rate / limit:.0%}")
    if peer:
        print(f"benepar      {max(peer):.1f} sentences a CPU second; nfc is {rate / max(peer):.1f} times as fast")


if __name__ == "__main__":
    main()
