"""The expected calibration error of span confidences on a treebank, from its gold tokens.

    python tests/benchmarks/parse_calibration.py TREES... [--model en]

A span is right if the gold tree has its label over exactly its words, punctuation included. The error is the gap
between confidence and accuracy in ten bins of equal width, weighted by the number of spans in each.
"""

import argparse

import numpy as np

from nfc_cli.api.parsing import Parser
from nfc_cli.core.parsing.calibration import correct_constituents
from nfc_cli.core.trees.cleaning import clean_trees
from nfc_cli.core.trees.reading import read_trees

BINS = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", nargs="+")
    parser.add_argument("--model", default="en")
    options = parser.parse_args()

    gold = [tree for path in options.trees for tree in clean_trees(read_trees(path))]
    parses = list(Parser(options.model).parse_many((tree.words for tree in gold), confidence=True))
    confidence = np.array([span.confidence for parse in parses for span in parse.spans])
    right = np.concatenate([correct_constituents(parse.tree, tree) for parse, tree in zip(parses, gold, strict=True)])
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    print("bin       spans  confidence  accuracy")
    for number in np.unique(bins):
        inside = bins == number
        name = f"{number / BINS:.1f}-{(number + 1) / BINS:.1f}"
        print(f"{name} {inside.sum():7} {confidence[inside].mean():11.3f} {right[inside].mean():9.3f}")
    print(f"expected calibration error {abs(np.bincount(bins, confidence - right)).sum() / len(bins):.4f}")


if __name__ == "__main__":
    main()
