"""Confidence intervals and significance, from each sentence's matched and total (gold plus test) brackets.

Sentences with the same counts are interchangeable, so each round draws how many of each kind it takes. That has the
same distribution as drawing sentence by sentence, and a cost that hardly grows with the corpus.
"""

import numpy as np
from numpy.typing import ArrayLike

BOOTSTRAP_SAMPLES = 1_000
RANDOMISATION_ROUNDS = 10_000
_BATCH = 100  # rounds at a time, which bounds the memory


def f1_interval(sentences: ArrayLike, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval, from a row of matched and total for each of one or more sentences."""
    kinds, sizes = _kinds(sentences)
    if np.ptp(_f1(kinds)) == 0:  # as where all are right: every sample would have this score
        return float(_f1(kinds[0])), float(_f1(kinds[0]))
    random = np.random.default_rng(seed)
    draws = (random.multinomial(sizes.sum(), sizes / sizes.sum(), _BATCH) for _ in range(BOOTSTRAP_SAMPLES // _BATCH))
    scores = np.sort(np.concatenate([_f1(drawn @ kinds) for drawn in draws]))
    tail = BOOTSTRAP_SAMPLES // 40
    return float(scores[tail]), float(scores[-1 - tail])


def p_value(ours: ArrayLike, theirs: ArrayLike, seed: int) -> float:
    """Paired approximate randomisation: how often swapping sentences at random gives so large a gap in F1."""
    kinds, sizes = _kinds(np.column_stack([ours, theirs]))
    first, second = np.split(sizes @ kinds, 2)
    observed = abs(_f1(first) - _f1(second))
    shifts, kind_of_shift = np.unique(kinds[:, 2:] - kinds[:, :2], axis=0, return_inverse=True)
    sizes = np.bincount(kind_of_shift, sizes).astype(int)
    random = np.random.default_rng(seed)
    as_large = 0
    for _ in range(RANDOMISATION_ROUNDS // _BATCH):
        shift = random.binomial(sizes, 0.5, (_BATCH, len(sizes))) @ shifts
        as_large += int(np.sum(abs(_f1(first + shift) - _f1(second - shift)) >= observed - 1e-12))
    return (1 + as_large) / (1 + RANDOMISATION_ROUNDS)


def _kinds(rows: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, sorted so that the order of the sentences does not matter, and how many there are of each."""
    table = np.asarray(rows, np.int64)
    table = table[np.lexsort(table.T[::-1])]  # np.unique is slow on rows
    firsts = np.flatnonzero(np.diff(table, axis=0, prepend=-1).any(axis=1))
    return table[firsts], np.diff(firsts, append=len(table))


def _f1(tallies: np.ndarray) -> np.ndarray:
    return 200.0 * tallies[..., 0] / np.maximum(tallies[..., 1], 1)
