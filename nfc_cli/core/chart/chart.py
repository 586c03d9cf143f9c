"""A sentence's label scores, computed in chunks so that a long sentence never holds them all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from nfc_cli.core.chart.cky import Indices, Scores, best_bracketings, best_labels, span_bounds
from nfc_cli.core.chart.constraints import FORBIDDEN, Constraints
from nfc_cli.core.trees.spans import first_crossing

CHUNK_SPANS = 512  # scored at a time: their vectors stay in the cache, and take no fresh memory
_MOST_KEPT_CHUNKS = 2

Scorer = Callable[[Indices, Indices], Scores]  # starts, ends -> spans x labels; label 0 is the empty one
Derivation = list[tuple[int, int]]  # a tree's labelled spans in preorder: span index, label index
Values = TypeVar("Values", Indices, Scores)


class Shortlist(NamedTuple):
    """The spans that may be phrases of the best tree, in rising order. The whole sentence is always one."""

    spans: Indices
    label_scores: Scores


class Chart:
    """Spans are numbered as in `span_bounds`. A label that a span may not take scores FORBIDDEN.

    The best tree and the marginals read only the `candidates`, which are the shortlist if there is one. No label of
    another span scores more than the empty one, so that the k best trees start with the same tree.
    """

    def __init__(
        self,
        length: int,
        scorer: Scorer,
        empty_root: bool,
        constraints: Constraints | None = None,
        shortlist: Shortlist | None = None,
    ) -> None:
        self.length = length
        self.starts, self.ends = span_bounds(length)
        self._scorer, self._empty_root, self._constraints = scorer, empty_root, constraints
        self._shortlist = None if constraints else shortlist  # a required bracket may be on no shortlist
        self.candidates = self._shortlist.spans if self._shortlist else np.arange(len(self.starts))

    def with_labelled_root(self) -> "Chart":
        """The chart of only those trees in which one phrase covers the whole sentence."""
        return Chart(self.length, self._scorer, False, self._constraints, self._shortlist)

    def rows(self, spans: Sequence[int]) -> Scores:
        """The label scores of some spans."""
        return self._score(np.asarray(spans, np.int64)) if self._whole is None else self._whole[spans]

    def chunks(self) -> Iterator[Scores]:
        """The label scores of all spans, in order."""
        return self._scored_in_chunks() if self._whole is None else iter([self._whole])

    def candidate_chunks(self) -> Iterable[Scores]:
        """The label scores of the candidates, in order."""
        if self._shortlist is None:
            return self._scored_in_chunks()
        label_scores = self._shortlist.label_scores
        if not self._empty_root:
            label_scores = label_scores.copy()
            label_scores[-1, 0] = FORBIDDEN
        return (label_scores,)

    def candidate_rows(self, places: Indices) -> Scores:
        """The label scores of the candidates at these places. That of the empty label may be wrong."""
        return self._shortlist.label_scores.take(places, 0) if self._shortlist else self._score(self.candidates[places])

    def _scored_in_chunks(self) -> Iterator[Scores]:
        for first in range(0, len(self.starts), CHUNK_SPANS):
            yield self._score(np.arange(first, min(first + CHUNK_SPANS, len(self.starts))))

    @cached_property
    def _whole(self) -> Scores | None:
        count = len(self.starts)
        return self._score(np.arange(count)) if count <= _MOST_KEPT_CHUNKS * CHUNK_SPANS else None

    def _score(self, spans: Indices) -> Scores:
        starts, ends = self.starts[spans], self.ends[spans]
        label_scores = self._scorer(starts, ends)
        if self._shortlist:
            is_listed = self.candidates[self.candidates.searchsorted(spans)] == spans
            np.minimum(label_scores, 0, out=label_scores, where=~is_listed[:, None])
        if self._constraints:
            self._constraints.mask(label_scores, starts, ends)
        if not self._empty_root:
            label_scores[:, 0][ends - starts == self.length] = FORBIDDEN
        return label_scores


def best_derivations(charts: Sequence[Chart], chunks: Iterable[Iterable[Scores]] | None = None) -> list[Derivation]:
    """The best tree of each chart. They are padded to the longest, so give charts of like length.

    A caller that reads the charts' `candidate_chunks` too can pass them on, so that no span is scored twice.
    """
    labels, scores = zip(*map(_best_labels, chunks or map(Chart.candidate_chunks, charts)), strict=True)
    derivations = list(map(_labelled_spans, charts, labels))
    crossing = [index for index, derivation in enumerate(derivations) if derivation is None]
    if crossing:
        span_scores = [_of_all_spans(charts[index], scores[index]) for index in crossing]
        bracketings = best_bracketings([charts[index].length for index in crossing], span_scores)
        for index, spans in zip(crossing, bracketings, strict=True):
            chosen = _of_all_spans(charts[index], labels[index])[spans].tolist()
            derivations[index] = [(span, label) for span, label in zip(spans, chosen, strict=True) if label]
    return [derivation or [] for derivation in derivations]


def _best_labels(chunks: Iterable[Scores]) -> tuple[Indices, Scores]:
    labels, scores = zip(*map(best_labels, chunks), strict=True)
    return (labels[0], scores[0]) if len(labels) == 1 else (np.concatenate(labels), np.concatenate(scores))


def _labelled_spans(chart: Chart, labels: Indices) -> Derivation | None:
    """The candidates whose best label is not the empty one, or None if two cross and CKY must choose."""
    [rows] = labels.nonzero()
    if len(rows) >= 2 * chart.length:  # more than any tree has
        return None
    spans = chart.candidates[rows]
    starts, ends = chart.starts[spans], chart.ends[spans]
    order = np.lexsort((-ends, starts))
    if first_crossing(zip(starts[order].tolist(), ends[order].tolist(), strict=True)):
        return None
    return list(zip(spans[order].tolist(), labels[rows[order]].tolist(), strict=True))


def _of_all_spans(chart: Chart, of_candidates: Values) -> Values:
    """The values of the candidates in their places, and zero for the other spans."""
    values = np.zeros(len(chart.starts), of_candidates.dtype)
    values[chart.candidates] = of_candidates
    return values
