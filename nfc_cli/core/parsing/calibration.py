"""Span confidences: chart marginals at a temperature, then a logistic correction.

A margin loss gives scores no probabilistic scale, so a model stores (temperature, slope, intercept), fitted on dev.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, islice, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.chart.cky import Scores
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


def confidences(sentences: Sequence[Decoded], calibration: Sequence[float]) -> list[tuple[float, ...]]:
    """For each constituent of each sentence's best tree, the probability that it is right.

    They must have been decoded at the `temperatures` of the calibration.
    """
    _, slope, intercept = calibration or UNCALIBRATED
    log_odds, counts = _log_odds(sentences, temperatures(calibration))
    probabilities = iter(_sigmoid(slope * log_odds[0] + intercept).round(_DECIMALS).tolist())
    return [tuple(islice(probabilities, count)) for count in counts]


def temperatures(calibration: Sequence[float]) -> Sequence[float]:
    return (calibration or UNCALIBRATED)[:1]


def fit_calibration(backend: SpanScorer, gold: Sequence[Tree]) -> tuple[float, ...]:
    """The calibration under which a sample of clean gold trees is likeliest. Empty if there is nothing to fit."""
    short = [tree for tree in gold if len(tree.words) <= FIT_WORDS]
    sample = short[:: len(short) // FIT_SENTENCES + 1]
    log_odds, outcomes = [], []
    for index, decoded in decode(backend, [tree.words for tree in sample], temperatures=TEMPERATURES):
        log_odds.append(_log_odds([decoded], TEMPERATURES)[0])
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


def _log_odds(sentences: Sequence[Decoded], temperatures: Sequence[float]) -> tuple[Table, list[int]]:
    """Temperature x constituent, and how many constituents each sentence has.

    The VP of `S::VP` is also present in trees that label its span `VP` alone.
    """
    links, holders = _holders(tuple(sentences[0].labels))
    rows, is_labelled, chosen, counts = [], [], [], []
    for decoded in sentences:
        assert decoded.marginals is not None
        spans = np.array([span for span, label in decoded.best for _ in links[label]], np.int64)
        places = decoded.chart.candidates.searchsorted(spans)
        rows.append(decoded.chart.candidate_rows(places))
        is_labelled.append(decoded.marginals.take(places, axis=0))
        chosen += [link for _, label in decoded.best for link in links[label]]
        counts.append(len(spans))
    shares = label_shares(np.concatenate(rows), holders[chosen], temperatures)
    present = (shares * np.concatenate(is_labelled).T).clip(_SMALLEST, 1 - _SMALLEST)
    return np.log(present) - np.log1p(-present), counts


@cache
def _holders(labels: tuple[str, ...]) -> tuple[list[range], Scores]:
    """For each chart label, its rows in a table: one for each phrase of its chain, marking the labels that have it."""
    chains = [label.split(CHAIN) for label in labels]
    counts = {part: np.array([chain.count(part) for chain in chains]) for part in set().union(*chains)}
    table = [counts[part] > chain[:depth].count(part) for chain in chains for depth, part in enumerate(chain)]
    return list(starmap(range, pairwise(accumulate(map(len, chains), initial=0)))), np.array(table, np.float32)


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
