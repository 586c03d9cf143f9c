"""From words to charts, and from charts to trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from nfc_cli.core.chart.chart import Chart, Derivation, best_derivations
from nfc_cli.core.chart.constraints import Constraints
from nfc_cli.core.model.backend import Backend
from nfc_cli.core.trees.escapes import escape_brackets
from nfc_cli.core.trees.spans import tree_from_spans
from nfc_cli.core.trees.tree import Tree

ENCODED_SENTENCES = 512
GROUP_SENTENCES = 32
GROUP_SPREAD = 24  # sentences whose lengths differ by more waste too much of a shared chart on padding
LONGEST_GROUPED = 96

_UNBROKEN = str.maketrans(dict.fromkeys(" \t\r\n", "\u00a0"))


@dataclass(frozen=True, slots=True)
class Decoded:
    """A sentence's chart, and the best derivation in it."""

    leaves: Sequence[str]
    tags: Sequence[str]
    labels: Sequence[str]
    chart: Chart
    best: Derivation

    def tree(self, derivation: Derivation) -> Tree:
        spans = [span for span, _ in derivation]
        labels = [self.labels[label] for _, label in derivation]
        phrases = zip(labels, self.chart.starts[spans].tolist(), self.chart.ends[spans].tolist(), strict=True)
        return tree_from_spans(self.leaves, self.tags, phrases)


def best_trees(backend: Backend, sentences: Sequence[Sequence[str]]) -> list[Tree]:
    """The best tree of each sentence. Every sentence needs at least one word."""
    trees = {index: decoded.tree(decoded.best) for index, decoded in decode(backend, sentences)}
    return [trees[index] for index in range(len(sentences))]


def decode(
    backend: Backend, sentences: Sequence[Sequence[str]], constraints: Sequence[Constraints | None] | None = None
) -> Iterator[tuple[int, Decoded]]:
    """Each sentence's index and result, shortest first. Only a few charts are alive at a time."""
    config, fixed = backend.config, constraints or [None] * len(sentences)
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    for first in range(0, len(order), ENCODED_SENTENCES):
        lengths = {index: len(sentences[index]) for index in order[first : first + ENCODED_SENTENCES]}
        encoded = dict(zip(lengths, backend.encode([sentences[index] for index in lengths]), strict=True))
        for group in _groups(lengths):
            charts = [
                Chart(lengths[index], encoded[index].label_scores, config.empty_root, fixed[index]) for index in group
            ]
            for index, chart, best in zip(group, charts, best_derivations(charts), strict=True):
                yield index, Decoded(_leaves(sentences[index]), encoded[index].tags, config.labels, chart, best)


def _groups(lengths: dict[int, int]) -> Iterator[list[int]]:
    """From indices with rising lengths, those of like length. A long sentence goes alone."""
    for band, members in groupby(lengths, key=lambda index: lengths[index] // GROUP_SPREAD):
        indices = list(members)
        size = GROUP_SENTENCES if band * GROUP_SPREAD < LONGEST_GROUPED else 1
        for first in range(0, len(indices), size):
            yield indices[first : first + size]


def _leaves(words: Sequence[str]) -> list[str]:
    """Words that cannot break a bracketed tree. A space inside a word, as in CoNLL-U, becomes a no-break one."""
    return [word if word.isalnum() else escape_brackets(word).translate(_UNBROKEN) for word in words]
