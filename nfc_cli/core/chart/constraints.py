"""Brackets that a parse must contain, as masks over label scores."""

from collections.abc import Sequence

import numpy as np

from nfc_cli.core.chart.cky import Indices, Scores

FORBIDDEN = -1e30  # finite, so that differences of forbidden scores are never NaN

Requirement = tuple[int, int, Sequence[int]]  # a span's start and end, and the label indices that it may take


class Constraints:
    """A binary tree in which nothing crosses a span contains that span, so masking the crossing ones is enough."""

    def __init__(self, length: int, required: Sequence[Requirement]) -> None:
        self._allowed = {(start, end): list(labels) for start, end, labels in required}
        self._is_required = np.zeros((length + 1, length + 1), bool)  # start, end
        self._crosses = np.zeros_like(self._is_required)
        for start, end in self._allowed:
            self._is_required[start, end] = True
            self._crosses[:start, start + 1 : end] = True
            self._crosses[start + 1 : end, end + 1 :] = True

    def mask(self, label_scores: Scores, starts: Indices, ends: Indices) -> None:
        """Forbid, in place, whatever would break a required bracket."""
        label_scores[self._crosses[starts, ends]] = FORBIDDEN
        for row in np.flatnonzero(self._is_required[starts, ends]):
            allowed = self._allowed[int(starts[row]), int(ends[row])]
            kept = label_scores[row, allowed]
            label_scores[row] = FORBIDDEN
            label_scores[row, allowed] = kept
