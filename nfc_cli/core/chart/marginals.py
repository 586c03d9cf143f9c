"""The probability of labelled spans, when a tree's probability is proportional to exp(score / temperature).

Empty labels can binarise one tree in many ways. To count it once, only the right-branching way is allowed: a left
child of several words must have a label.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.chart.chart import Chart, Derivation, best_derivations
from nfc_cli.core.chart.cky import Scores, by_end_view
from nfc_cli.core.chart.constraints import FORBIDDEN

Table = NDArray[np.float64]

_SAFE = 60.0  # the logarithm of a sum of 32-bit floats that has neither overflowed nor lost its terms


def derivations_and_marginals(charts: Sequence[Chart], temperatures: Sequence[float]) -> list[tuple[Derivation, Table]]:
    """Each chart's best tree, and the probability that a span has any label but the empty one: span x temperature."""
    scales = np.array([1 / temperature for temperature in temperatures], np.float32)
    weights: list[list[Table]] = [[] for _ in charts]

    def weighed(chart: Chart, own: list[Table]) -> Iterator[Scores]:
        for rows in chart.candidate_chunks():
            own.append(_empty_and_labelled(rows, scales))
            yield rows

    derivations = best_derivations(charts, list(map(weighed, charts, weights)))
    marginals = _labelled_probabilities(charts, [np.concatenate(own, axis=1) for own in weights])
    return list(zip(derivations, marginals, strict=True))


def label_shares(rows: Scores, wanted: Scores, temperatures: Sequence[float]) -> Table:
    """The probability that a span has a label marked 1 in `wanted`, given that it has any: temperature x span."""
    rows, wanted = rows[:, 1:], wanted[:, 1:]
    weights = np.exp((rows - rows.max(axis=1, keepdims=True)) / np.array(temperatures, np.float32)[:, None, None])
    # Two sums, since 32 bits would not hold the small difference between one of them and the total.
    inside, outside = (np.einsum("tsl,sl->ts", weights, marks).astype(np.float64) for marks in (wanted, 1 - wanted))
    return inside / (inside + outside)


def _empty_and_labelled(rows: Scores, scales: Scores) -> Table:
    """The log weight of the empty label, and of all others together: 2 x span x temperature."""
    scaled = rows * scales[:, None, None]
    empty, scaled[..., 0] = scaled[..., 0].copy(), -np.inf
    with np.errstate(over="ignore", divide="ignore"):
        labelled = np.log(np.einsum("tsl->ts", np.exp(scaled, out=scaled)))
    if np.abs(labelled).max() > _SAFE:  # a third as fast, so only where need be
        labelled = _log_sum_exp(rows.T[1:, None].astype(np.float64) * scales[:, None])
    return np.array((empty.T, labelled.T), np.float64)


def _labelled_probabilities(charts: Sequence[Chart], weights: Sequence[Table]) -> list[Table]:
    """Inside and outside passes over tables of width x start x chart x temperature. No chart reads its padding."""
    lengths, counts = [chart.length for chart in charts], [len(chart.candidates) for chart in charts]
    starts, ends = np.concatenate([(one.starts[one.candidates], one.ends[one.candidates]) for one in charts], axis=1)
    length, cells = max(lengths), (ends - starts, starts, np.repeat(np.arange(len(charts)), counts))
    empty, labelled = np.concatenate(weights, axis=1)
    either = np.logaddexp(empty, labelled)
    as_left, as_right, inside, left_use, right_use = np.zeros((5, length + 1, length + 1, len(charts), empty.shape[1]))
    as_left[1:] = FORBIDDEN
    as_left[cells], as_right[cells] = labelled, either
    as_left[1] = as_right[1]
    right_by_end, right_use_by_end = by_end_view(as_right), by_end_view(right_use)

    def split_scores(width: int) -> Table:
        return as_left[1:width, : length - width + 1] + right_by_end[width - 1 : 0 : -1, width:]

    for width in range(2, length + 1):
        row = width, slice(length - width + 1)
        inside[row] = total = _log_sum_exp(split_scores(width))
        as_left[row] += total
        as_right[row] += total

    right_use[lengths, 0, range(len(charts))] = 1
    for width in range(length, 1, -1):
        count = length - width + 1
        flow = split_scores(width)
        flow -= inside[width, :count]
        flow = _exp(flow)
        flow *= left_use[width, :count] + right_use[width, :count]
        left_use[1:width, :count] += flow
        right_use_by_end[width - 1 : 0 : -1, width:] += flow

    right_use[1] += left_use[1]  # one word may go without a label on either side
    left_use[1] = 0
    return np.split(left_use[cells] + right_use[cells] * np.exp(labelled - either), np.cumsum(counts[:-1], dtype=int))


def _log_sum_exp(values: Table) -> Table:
    """The log of the sum of exponentials over the first axis. It overwrites `values`."""
    largest = values.max(axis=0)
    values -= largest
    return np.log(_exp(values).sum(axis=0)) + largest


def _exp(values: Table) -> Table:
    """Exponentiate in place. The values are clipped first, since results that underflow are slow."""
    return np.exp(np.maximum(values, -100, out=values), out=values)
