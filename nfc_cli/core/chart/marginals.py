"""The probability of labelled spans, when a tree's probability is proportional to exp(score / temperature).

Empty labels can binarise one tree in many ways. To count it once, only the right-branching way is allowed: a left
child of several words must have a label.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.chart.chart import Chart
from nfc_cli.core.chart.cky import Scores, by_end_view

Table = NDArray[np.float64]


def label_marginals(chart: Chart, spans: Sequence[int], temperatures: Sequence[float]) -> Table:
    """The probability that each of `spans` has each label but the empty one: temperature x span x label."""
    scales = np.array([1 / temperature for temperature in temperatures], np.float32)[:, None, None]
    weights = np.concatenate([_empty_and_labelled(rows * scales) for rows in chart.chunks()])
    is_labelled = _labelled_probabilities(chart, weights[:, 0], weights[:, 1])[np.asarray(spans, np.int64)]
    shares = (chart.rows(spans)[:, 1:] * scales).astype(np.float64)
    shares = np.exp(shares - shares.max(axis=2, keepdims=True))
    return is_labelled.T[:, :, None] * shares / shares.sum(axis=2, keepdims=True)


def _empty_and_labelled(scaled: Scores) -> Table:
    """The log weight of the empty label, and of all others together: span x 2 x temperature."""
    labelled = _log_sum_exp(scaled[:, :, 1:], axis=2)
    return np.stack([scaled[:, :, 0].T, labelled.T], axis=1, dtype=np.float64)


def _labelled_probabilities(chart: Chart, empty: Table, labelled: Table) -> Table:
    """Inside and outside passes. Tables are width x start x temperature; the result is span x temperature."""
    length, cells = chart.length, (chart.ends - chart.starts, chart.starts)
    either = np.logaddexp(empty, labelled)
    as_left, as_right, left_use, right_use = np.zeros((4, length + 1, length + 1, empty.shape[1]))
    as_left[cells], as_right[cells] = labelled, either
    as_left[1] = as_right[1]
    right_by_end, right_use_by_end = by_end_view(as_right), by_end_view(right_use)

    def split_scores(width: int) -> Table:
        return as_left[1:width, : length - width + 1] + right_by_end[width - 1 : 0 : -1, width:]

    for width in range(2, length + 1):
        inside = _log_sum_exp(split_scores(width), axis=0)
        as_left[width, : len(inside)] += inside
        as_right[width, : len(inside)] += inside

    right_use[length, 0] = 1
    for width in range(length, 1, -1):
        count = length - width + 1
        flow = split_scores(width)
        flow -= flow.max(axis=0)
        np.exp(flow, out=flow)
        flow *= (left_use[width, :count] + right_use[width, :count]) / flow.sum(axis=0)
        left_use[1:width, :count] += flow
        right_use_by_end[width - 1 : 0 : -1, width:] += flow

    right_use[1] += left_use[1]  # one word may go without a label on either side
    left_use[1] = 0
    return left_use[cells] + right_use[cells] * np.exp(labelled - either)


def _log_sum_exp(values: NDArray[np.floating], axis: int) -> NDArray[np.floating]:
    largest = values.max(axis=axis, keepdims=True)
    shifted = values - largest
    return np.log(np.exp(shifted, out=shifted).sum(axis=axis)) + largest.squeeze(axis)
