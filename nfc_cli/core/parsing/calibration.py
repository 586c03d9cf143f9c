"""Span confidences: chart marginals at a temperature, then a logistic correction.

A margin loss gives scores no probabilistic scale, so a model stores (temperature, slope, intercept), fitted on dev.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.chart.marginals import Table, label_shares
from nfc_cli.core.model.backend import SpanScorer
from nfc_cli.core.parsing.decoding import Decoded, decode
from nfc_cli.core.trees.spans import CHAIN
from nfc_cli.core.trees.tree import Tree

UNCALIBRATED = (1.0, 1.0, 0.0)
TEMPERATURES = (0.15, 0.25, 0.35, 0.5, 0.7, 1.0, 1.5, 2.5)
FIT_SENTENCES = 1000
FIT_WORDS = 60
_SMALLEST = 1e-9
_DECIMALS = 7  # the last digits of a sum depend on the shape of its batch


def confidences(decoded: Decoded, calibration: Sequence[float]) -> list[float]:
    """For each constituent of the best tree, the probability that it is right.

    It must have been decoded at the `temperatures` of the calibration.
    """
    _, slope, intercept = calibration or UNCALIBRATED
    probabilities = _sigmoid(slope * _log_odds(decoded, temperatures(calibration))[0] + intercept)
    return probabilities.round(_DECIMALS).tolist()


def temperatures(calibration: Sequence[float]) -> Sequence[float]:
    return (calibration or UNCALIBRATED)[:1]


def fit_calibration(backend: SpanScorer, gold: Sequence[Tree]) -> tuple[float, ...]:
    """The calibration under which a sample of clean gold trees is likeliest. Empty if there is nothing to fit."""
    short = [tree for tree in gold if len(tree.words) <= FIT_WORDS]
    sample = short[:: len(short) // FIT_SENTENCES + 1]
    log_odds, outcomes = [], []
    for index, decoded in decode(backend, [tree.words for tree in sample], temperatures=TEMPERATURES):
        log_odds.append(_log_odds(decoded, TEMPERATURES))
        outcomes += correct_constituents(decoded.tree(decoded.best), sample[index])
    if not outcomes:
        return ()
    fits = [_fit_logistic(row, np.array(outcomes)) for row in np.concatenate(log_odds, axis=1)]
    (_, slope, intercept), temperature = min(zip(fits, TEMPERATURES, strict=True))
    return temperature, round(slope, 4), round(intercept, 4)


def correct_constituents(predicted: Tree, gold: Tree) -> list[bool]:
    """Whether gold has each phrase below the predicted TOP. A gold phrase matches only once."""
    unmatched = Counter(gold.constituents)
    outcomes = []
    for phrase in predicted.phrases[1:]:
        outcomes.append(unmatched[phrase] > 0)
        unmatched[phrase] -= 1
    return outcomes


def _log_odds(decoded: Decoded, temperatures: Sequence[float]) -> Table:
    """Temperature x constituent. The VP of `S::VP` is also present in trees that label its span `VP` alone."""
    assert decoded.marginals is not None
    if not decoded.best:
        return np.empty((len(temperatures), 0))
    spans, holders = [span for span, _ in decoded.best], _holders(tuple(decoded.labels))
    marginals = (
        label_shares(decoded.chart, spans, temperatures)
        * decoded.marginals[decoded.chart.candidates.searchsorted(spans)].T[:, :, None]
    )
    rows = [row for row, (_, label) in enumerate(decoded.best) for _ in range(len(holders[label]))]
    present = (marginals[:, rows] * np.concatenate([holders[label] for _, label in decoded.best])).sum(axis=2)
    present = present.clip(_SMALLEST, 1 - _SMALLEST)
    return np.log(present) - np.log1p(-present)


@cache
def _holders(labels: tuple[str, ...]) -> list[NDArray[np.bool_]]:
    """For each chart label, and each phrase in its chain, the non-empty chart labels that have that phrase too."""
    chains = [label.split(CHAIN) for label in labels]
    counts = {part: np.array([chain.count(part) for chain in chains[1:]]) for part in set().union(*chains)}
    return [
        np.array([counts[part] > chain[:depth].count(part) for depth, part in enumerate(chain)]) for chain in chains
    ]


def _sigmoid(log_odds: Table) -> Table:
    return np.exp(-np.logaddexp(0, -log_odds))


def _fit_logistic(log_odds: Table, outcomes: NDArray[np.bool_]) -> tuple[float, float, float]:
    """Loss, slope and intercept. A light ridge keeps them finite when every span is right."""
    from scipy.optimize import minimize  # slow to import, and only training fits

    signs = np.where(outcomes, -1, 1)

    def loss(weights: Table) -> float:
        return float(np.logaddexp(0, signs * (weights[0] * log_odds + weights[1])).sum())

    weights = minimize(lambda weights: loss(weights) + weights @ weights / 2, np.zeros(2), jac="3-point").x
    return loss(weights), float(weights[0]), float(weights[1])
