"""L1 logistic regression on a few dense columns, by proximal Newton steps from a given start.

scikit-learn's liblinear always starts from zero, so a path of hundreds of small fits would do most of its work again
each time.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_MOST_STEPS = 50
_MOST_HALVINGS = 30
# Columns may add up to another, as `a & b` and `a & not b` do to `a`. This keeps the step finite, and moves no optimum.
_DAMPING = 1e-6


def logistic(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * scores)


def fit_lasso(
    design: Floats, outcome: Floats, shares: Floats, penalty: float, start: Floats, tolerance: float
) -> Floats:
    """The weights that minimise the loss plus `penalty` times their sizes.

    `design` has a row a feature, and a column for each kind of instance, which `shares` weigh. Its first row is the
    intercept's ones, which has no penalty. At the end no gradient is off by more than `tolerance` times the penalty.
    """
    penalties = np.full(len(design), penalty)
    penalties[0] = 0

    def objective(weights: Floats, scores: Floats) -> float:
        return shares @ (np.log1p(np.exp(-np.abs(scores))) + np.maximum(scores, 0) - outcome * scores) + (
            penalties @ np.abs(weights)
        )

    weights, scores = start, start @ design
    value = objective(weights, scores)
    for _ in range(_MOST_STEPS):
        chances = logistic(scores)
        gradient = design @ (shares * (chances - outcome))
        excess = np.where(weights, np.abs(gradient + penalties * np.sign(weights)), np.abs(gradient) - penalties)
        if excess.max() <= tolerance * penalty:
            break
        moving = (weights != 0) | (excess > 0)
        scaled = design[moving]
        scaled *= np.sqrt(shares * chances * (1 - chances))
        step = np.zeros(len(weights))
        step[moving] = _newton_step(scaled @ scaled.T, gradient[moving], weights[moving], penalties[moving])
        shift = step @ design
        for _ in range(_MOST_HALVINGS):
            if (lower := objective(weights + step, scores + shift)) < value:
                break
            step, shift = step / 2, shift / 2
        else:
            break
        weights, scores, value = weights + step, scores + shift, lower
    return weights


def _newton_step(hessian: Floats, gradient: Floats, start: Floats, penalties: Floats) -> Floats:
    """The exact minimum of the penalised quadratic model, found by letting weights in and out one at a time."""
    hessian.flat[:: len(hessian) + 1] += _DAMPING * hessian.diagonal() + 1e-12
    linear = gradient - hessian @ start
    weights, signs = start.copy(), np.sign(start)
    free = (weights != 0) | (penalties == 0)
    for _ in range(4 * len(start) + 10):
        active = free.nonzero()[0]
        current = weights[active]
        best = np.linalg.solve(hessian[active][:, active], -(linear + penalties * signs)[active])
        crossing = (best * (signs * penalties)[active] < 0).nonzero()[0]
        if len(crossing):
            reach = current[crossing] / (current[crossing] - best[crossing])
            weights[active] = current + reach.min() * (best - current)
            leaving = active[crossing[reach.argmin()]]
            weights[leaving], free[leaving] = 0, False
            continue
        weights[active] = best
        slopes = linear + hessian @ weights
        excess = (np.abs(slopes) - penalties * (1 + 1e-9)) * ~free
        if excess[entering := excess.argmax()] <= 0:
            break
        free[entering], signs[entering] = True, -np.sign(slopes[entering])
    return weights - start
