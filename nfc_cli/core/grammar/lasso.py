"""The path of L1 logistic regression over conjunctions of atoms, whose matrix is never built.

With A the atoms' matrix and r the residuals, A diag(r) A' holds the gradient of every pair. At each penalty the
worst violators join a small working set, which scikit-learn fits, until nothing outside it violates.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix
from scipy.special import expit
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from nfc_cli.core.grammar.bits import BitMatrix, Pattern
from nfc_cli.core.grammar.treebank import Indices, Mask

Floats = NDArray[np.floating]

MIN_SUPPORT = 5
LAST_PENALTY = 0.001
_NEW_PER_ROUND = 60
_INTERCEPT_SCALING = 100  # liblinear penalises the intercept; scaled up, it is all but free


@dataclass(frozen=True, slots=True)
class Precision:
    """The ratio between successive penalties, the solver's tolerance, and by what share a gradient may violate.

    Without `slack`, each penalty gets one fit, and what still violates waits for the next.
    """

    ratio: float
    tolerance: float
    slack: float | None


EXACT = Precision(0.87, 1e-5, 0.002)
ROUGH = Precision(0.7, 1e-3, None)


@dataclass(frozen=True, slots=True)
class Step:
    """The fit at one penalty. `weights` holds the patterns that have one, the most influential first."""

    penalty: float
    intercept: float
    weights: dict[Pattern, float]


def last_penalty(instances: int) -> float:
    """Below 1/N, a pattern would be let in for explaining less than one instance."""
    return max(LAST_PENALTY, 1 / instances)


def least_support(instances: int) -> int:
    """No residual exceeds 1, so a pattern with fewer matches than this never gets a weight."""
    return max(MIN_SUPPORT, int(last_penalty(instances) * instances))


def lasso_path(
    matrix: BitMatrix, outcome: Mask, degree: int, precision: Precision = EXACT, floor: float = 0
) -> Iterator[Step]:
    """Fit conjunctions of up to `degree` rows of `matrix`, at penalties down to `floor`."""
    last, atoms = max(floor, last_penalty(len(outcome))), np.arange(len(matrix))
    atom_with_key = {_key(matrix.matched((atom,))): (atom,) for atom in reversed(range(len(matrix)))}
    working: dict[bytes, Pattern] = {}

    def violators_of(residuals: Floats, threshold: float, degree: int = degree) -> dict[Pattern, float]:
        return _gradients(matrix, atoms, (residuals / len(outcome)).astype(np.float32), max(last, threshold), degree)

    def admit(violators: dict[Pattern, float], threshold: float) -> bool:
        """Add the worst violators that split the instances in a new way, each in its simplest wording."""
        before = len(working)
        over = [(-round(size, 6), len(pattern), pattern) for pattern, size in violators.items() if size > threshold]
        for *_, pattern in sorted(over):
            if np.count_nonzero(mask := matrix.matched(pattern)) >= MIN_SUPPORT:
                working.setdefault(key := _key(mask), atom_with_key.get(key, pattern))
            if len(working) == before + _NEW_PER_ROUND:
                break
        return len(working) > before

    # The best single atom bounds the first penalty from below, which spares the first search most of the pairs.
    residuals: Floats = outcome.mean() - outcome
    violators = violators_of(residuals, max(violators_of(residuals, 0, 1).values(), default=0) * precision.ratio)
    first = max(violators.values(), default=last)
    for penalty in np.geomspace(first, last, math.ceil(math.log(last / first, precision.ratio)) + 1)[1:].tolist():
        admit(violators, penalty)  # the gradients at hand tell what is about to enter, so one fit is often enough
        while True:
            step, residuals = _fit(matrix, list(working.values()), outcome, penalty, precision.tolerance)
            if precision.slack is None and penalty == last:
                break
            violators = violators_of(residuals, penalty * precision.ratio)
            if precision.slack is None or not admit(violators, penalty * (1 + precision.slack)):
                break
        yield step
        working = {key: pattern for key, pattern in working.items() if pattern in step.weights}


def _key(mask: Mask) -> bytes:
    """The same for a column and its complement, which a model with an intercept cannot tell apart."""
    return np.packbits(mask ^ mask[0]).tobytes()


def _gradients(
    matrix: BitMatrix, names: Indices, residuals: Floats, threshold: float, degree: int
) -> dict[Pattern, float]:
    """The absolute gradients above `threshold`. Row i of `matrix` is the atom `names[i]`."""
    signed = np.stack([np.maximum(residuals, 0), np.maximum(-residuals, 0)], axis=1)
    masses = np.zeros((len(matrix), 2))
    for columns, block in matrix.blocks(np.arange(len(matrix))):
        masses += block @ signed[columns]
    sizes = np.abs(masses @ [1, -1])
    found: dict[Pattern, float] = {(int(names[row]),): float(sizes[row]) for row in np.flatnonzero(sizes > threshold)}
    # A conjunction's gradient is at most the positive, or the negative, residual mass of each of its atoms.
    alive = np.flatnonzero(masses.max(axis=1) > threshold)
    if degree == 2 and len(alive):
        pairs = np.abs(sum((block * residuals[columns]) @ block.T for columns, block in matrix.blocks(alive)))
        rows, others = np.nonzero(np.triu(pairs, 1) > threshold)
        patterns = zip(names[alive[rows]].tolist(), names[alive[others]].tolist(), strict=True)
        found.update(zip(patterns, pairs[rows, others].tolist(), strict=True))
    elif degree > 2:
        alive = alive[np.argsort(masses[alive].sum(axis=1), kind="stable")]  # light atoms cut most
        for place, row in enumerate(alive[:-1]):
            later, inside = alive[place + 1 :], matrix.matched((row,))
            within = _gradients(matrix.select(later, inside), names[later], residuals[inside], threshold, degree - 1)
            found.update((tuple(sorted((int(names[row]), *rest))), size) for rest, size in within.items())
    return found


def _fit(
    matrix: BitMatrix, patterns: list[Pattern], outcome: Mask, penalty: float, tolerance: float
) -> tuple[Step, Floats]:
    """The fit on these patterns alone, and each instance's residual."""
    if not patterns:
        return Step(penalty, math.log(outcome.mean() / (1 - outcome.mean())), {}), outcome.mean() - outcome
    columns = np.array([matrix.matched(pattern) for pattern in patterns])
    kept, merged_into, counts = _merge_instances(columns, outcome)
    design = csc_matrix(columns[:, kept].T).tocsr().astype(np.float64)
    model = LogisticRegression(
        C=1 / (penalty * len(outcome)),
        l1_ratio=1,
        solver="liblinear",
        intercept_scaling=_INTERCEPT_SCALING,
        tol=tolerance,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), config_context(assume_finite=True):
        model.fit(design, outcome[kept], sample_weight=counts)
    weights, intercept = model.coef_[0], float(model.intercept_[0])
    influence = np.abs(weights) * np.sqrt((share := columns.mean(axis=1)) * (1 - share))
    order = np.argsort(-influence, kind="stable")
    step = Step(penalty, intercept, {patterns[index]: float(weights[index]) for index in order if weights[index]})
    return step, expit(design @ weights + intercept)[merged_into] - outcome


def _merge_instances(columns: Mask, outcome: Mask) -> tuple[Indices, Indices, Indices]:
    """One instance of each kind, the kind of every instance, and the size of each kind."""
    signature = outcome.astype(np.uint64)
    salts = np.random.default_rng(0).integers(2**64, size=len(columns), dtype=np.uint64)
    for column, salt in zip(columns, salts, strict=True):
        signature += column * salt
    return np.unique(signature, return_index=True, return_inverse=True, return_counts=True)[1:]
