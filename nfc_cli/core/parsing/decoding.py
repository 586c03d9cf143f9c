"""From words to charts, and from charts to trees."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, groupby, repeat

import numpy as np

from nfc_cli.core.chart.chart import Chart, Derivation, best_derivations
from nfc_cli.core.chart.constraints import Constraints
from nfc_cli.core.chart.marginals import Table, derivations_and_marginals
from nfc_cli.core.model.backend import Encoded, SpanScorer, WordVectors
from nfc_cli.core.trees.escapes import escape_brackets
from nfc_cli.core.trees.spans import tree_from_spans
from nfc_cli.core.trees.tree import Tree

ENCODED_WORDS = 12_000  # at once; a third as many if they keep more than their spans' scores need
GROUP_SENTENCES = 64
GROUP_SPREAD = 16  # sentences whose lengths differ by more waste too much of a shared chart on padding
LONGEST_GROUPED = 96

_SPACE = re.compile(r"\s")  # NLTK parts leaves at any of these, the no-break space included


@dataclass(frozen=True, slots=True)
class Decoded:
    """A sentence's chart, and the best derivation in it."""

    leaves: Sequence[str]
    tags: Sequence[str]
    labels: Sequence[str]
    chart: Chart
    best: Derivation
    add_functions: Callable[[Tree], Tree]
    vectors: WordVectors | None = None
    marginals: Table | None = None  # that a span has a label, at each of the temperatures that were asked for

    def tree(self, derivation: Derivation, functions: bool = False) -> Tree:
        spans = [span for span, _ in derivation]
        labels = [self.labels[label] for _, label in derivation]
        phrases = zip(labels, self.chart.starts[spans].tolist(), self.chart.ends[spans].tolist(), strict=True)
        tree = tree_from_spans(self.leaves, self.tags, phrases)
        return self.add_functions(tree) if functions else tree


def best_trees(backend: SpanScorer, sentences: Sequence[Sequence[str]]) -> list[Tree]:
    """The best tree of each sentence. Every sentence needs at least one word."""
    trees = {index: decoded.tree(decoded.best) for index, decoded in decode(backend, sentences, functions=False)}
    return [trees[index] for index in range(len(sentences))]


def decode(
    backend: SpanScorer,
    sentences: Sequence[Sequence[str]],
    constraints: Sequence[Constraints | None] | None = None,
    keep_vectors: bool = False,
    temperatures: Sequence[float] = (),
    functions: bool = True,
) -> Iterator[tuple[int, Decoded]]:
    """Each sentence's index and result, shortest first. Only a few charts are alive at a time."""
    config, fixed = backend.config, constraints or [None] * len(sentences)
    categories = config.categories() if functions and config.functions else {}
    with_functions = partial(_with_functions, config.functions, categories)
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    totals = zip(order, accumulate(len(sentences[index]) + 2 for index in order), strict=True)
    at_once = ENCODED_WORDS // 3 if keep_vectors or functions else ENCODED_WORDS
    for _, members in groupby(totals, key=lambda member: member[1] // at_once):
        lengths = {index: len(sentences[index]) for index, _ in members}
        encoded = dict(
            zip(lengths, backend.encode([sentences[index] for index in lengths], keep_vectors, functions), strict=True)
        )
        for group in _groups(lengths):
            charts = [
                Chart(lengths[at], encoded[at].label_scores, config.empty_root, fixed[at], encoded[at].shortlist)
                for at in group
            ]
            found = (
                derivations_and_marginals(charts, temperatures)
                if temperatures
                else zip(best_derivations(charts), repeat(None))
            )
            for index, chart, (best, marginals) in zip(group, charts, found, strict=True):
                leaves, one = as_leaves(sentences[index]), encoded.pop(index)
                add_functions = partial(with_functions, one)
                yield (
                    index,
                    Decoded(leaves, one.tags, config.labels, chart, best, add_functions, one.vectors, marginals),
                )


def _with_functions(suffixes: Sequence[str], categories: dict[str, int], encoded: Encoded, tree: Tree) -> Tree:
    root, *phrases = tree.phrases
    if not phrases:
        return tree
    assert encoded.function_scores
    columns = np.array([(start, end, categories[label]) for label, start, end in phrases], np.int64).T.copy()
    chosen = zip(phrases, encoded.function_scores(*columns).argmax(axis=1).tolist(), strict=True)
    return replace(
        tree, phrases=(root, *((label + suffixes[best], start, end) for (label, start, end), best in chosen))
    )


def _groups(lengths: dict[int, int]) -> Iterator[list[int]]:
    """From indices with rising lengths, those of like length. A long sentence goes alone."""
    for band, members in groupby(lengths, key=lambda index: lengths[index] // GROUP_SPREAD):
        indices = list(members)
        size = GROUP_SENTENCES if band * GROUP_SPREAD < LONGEST_GROUPED else 1
        for first in range(0, len(indices), size):
            yield indices[first : first + size]


def as_leaves(words: Sequence[str]) -> list[str]:
    """Words that cannot break a bracketed tree. A space inside a word, as in CoNLL-U, becomes `_`."""
    return [word if word.isalnum() else _SPACE.sub("_", escape_brackets(word)) for word in words]
