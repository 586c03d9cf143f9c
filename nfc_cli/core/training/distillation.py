"""What a teacher gives its student: trees for unlabelled text, and label probabilities over the treebank."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from nfc_cli.core.chart.cky import span_bounds
from nfc_cli.core.model.backend import Backend
from nfc_cli.core.parsing.decoding import best_trees
from nfc_cli.core.training.observer import Progress
from nfc_cli.core.trees.tree import Tree

_CHUNK = 256
_SPANS_PER_WORD = 2
_LABELS_PER_SPAN = 4


@dataclass(frozen=True, slots=True)
class SoftTargets:
    """The teacher's likeliest labels on the spans that it finds most like phrases. All the rest is near zero."""

    spans: NDArray[np.int32]  # (spans,), indices into span_bounds
    labels: NDArray[np.int32]  # (spans, few), the student's indices
    probabilities: NDArray[np.float32]  # (spans, few)


def teacher_trees(teacher: Backend, sentences: Sequence[Sequence[str]], progress: Progress) -> list[Tree]:
    chunks = _chunks(sentences, progress, "the teacher parses the unlabelled text")
    return [tree for chunk in chunks for tree in best_trees(teacher, chunk)]


def soft_targets(
    teacher: Backend, trees: Sequence[Tree], labels: Sequence[str], progress: Progress
) -> list[SoftTargets]:
    shared = [index for index, label in enumerate(teacher.config.labels) if label in labels]
    as_student = np.array([labels.index(teacher.config.labels[index]) for index in shared], np.int32)
    targets = []
    for chunk in _chunks([tree.words for tree in trees], progress, "the teacher scores the treebank"):
        for words, encoded in zip(chunk, teacher.encode(chunk), strict=True):
            probabilities = softmax(encoded.label_scores(*span_bounds(len(words)))[:, shared], axis=1)
            spans = np.argsort(probabilities[:, 0], kind="stable")[: _SPANS_PER_WORD * len(words)]
            likeliest = np.argsort(-probabilities[spans], axis=1, kind="stable")[:, :_LABELS_PER_SPAN]
            kept = probabilities[spans[:, None], likeliest]
            targets.append(
                SoftTargets(spans.astype(np.int32), as_student[likeliest], kept / kept.sum(1, keepdims=True))
            )
    return targets


def _chunks(sentences: Sequence[Sequence[str]], progress: Progress, status: str) -> Iterator[Sequence[Sequence[str]]]:
    for first in range(0, len(sentences), _CHUNK):
        progress(first, len(sentences), status)
        yield sentences[first : first + _CHUNK]
