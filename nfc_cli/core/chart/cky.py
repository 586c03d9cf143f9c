"""The one CKY decoder, shared by training and parsing.

A sentence's spans come in one flat order, by width and then by start: see `span_bounds`.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Indices = NDArray[np.int64]
Number = TypeVar("Number", np.float32, np.float64)
Place = TypeVar("Place", int, Indices)

_LONGEST_CACHED = 128  # the bounds of 1,000 words take 8 MB


def span_bounds(length: int) -> tuple[Indices, Indices]:
    """The starts and ends of all spans of a sentence. The whole sentence comes last."""
    return _cached_bounds(length) if length <= _LONGEST_CACHED else _bounds(length)


def _bounds(length: int) -> tuple[Indices, Indices]:
    extra_width, starts = np.nonzero(np.add.outer(np.arange(length), np.arange(length)) < length)
    return np.ascontiguousarray(starts), starts + extra_width + 1


_cached_bounds = cache(_bounds)


def span_index(length: int, start: Place, end: Place) -> Place:
    """Where a span stands in `span_bounds(length)`."""
    narrower = end - start - 1
    return narrower * length - narrower * (narrower - 1) // 2 + start


def by_end_view(by_start: NDArray[Number]) -> NDArray[Number]:
    """A table indexed by width and start, seen as one indexed by width and end."""
    width_step, start_step, *other_steps = by_start.strides
    return as_strided(by_start, strides=(width_step - start_step, start_step, *other_steps))


def best_labels(label_scores: Scores) -> tuple[Indices, Scores]:
    """Each span's best label and its score."""
    labels = label_scores.argmax(axis=1)
    return labels, label_scores[np.arange(len(labels)), labels]


def best_bracketings(lengths: Sequence[int], span_scores: Sequence[Scores]) -> list[list[int]]:
    """For each sentence, the indices of the spans of its best binary tree, in preorder.

    Sentences share the array operations but no numbers, so a result does not depend on the rest of the batch.
    """
    longest = max(lengths)
    by_start = np.zeros((longest + 1, longest + 1, len(lengths)), np.float32)  # width, start, sentence
    for sentence, (length, scores) in enumerate(zip(lengths, span_scores, strict=True)):
        starts, ends = span_bounds(length)
        by_start[ends - starts, starts, sentence] = scores
    by_end = by_end_view(by_start)
    for width in range(2, longest + 1):
        count = longest - width + 1
        by_start[width, :count] += (by_start[1:width, :count] + by_end[width - 1 : 0 : -1, width:]).max(axis=0)
    return [_follow_best(length, by_start[..., index], by_end[..., index]) for index, length in enumerate(lengths)]


def _follow_best(length: int, by_start: Scores, by_end: Scores) -> list[int]:
    chosen = []
    waiting = [(0, length)]
    while waiting:
        start, end = waiting.pop()
        chosen.append(span_index(length, start, end))
        width = end - start
        if width > 1:
            split = start + 1
            if width > 2:
                split += int((by_start[1:width, start] + by_end[width - 1 : 0 : -1, end]).argmax())
            waiting += ((split, end), (start, split))
    return chosen
