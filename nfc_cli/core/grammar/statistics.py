"""How strong a pattern is, and what can be concluded from it."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from nfc_cli.core.grammar.results import Measure, Verdict
from nfc_cli.core.treebank.columns import Mask

MIN_CASES = 20
MIN_CASES_FOR_DOMINANCE = 10
MOSTLY = 0.65  # the rate from which a statement is made at all
PLAINLY = 0.9  # the rate from which it is made without "mostly"
CATEGORICAL = 0.95
CHANCE_KAPPA = 0.2
_LARGE_G = 1_000  # from here on, three terms of the asymptotic series are as good as erfc
_DIFFERENT_LOG10_P = -2
_DIFFERENT_RATE = 0.05
_Z = 1.959964  # 95% of a normal distribution


@dataclass(frozen=True, slots=True)
class Counts:
    """`n` instances, `k` of them with the target."""

    n: int
    k: int

    @classmethod
    def of(cls, has_target: Mask) -> "Counts":
        return cls(len(has_target), int(np.count_nonzero(has_target)))

    @property
    def rate(self) -> float:
        return self.k / self.n

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.n + other.n, self.k + other.k)

    def __sub__(self, other: "Counts") -> "Counts":
        return Counts(self.n - other.n, self.k - other.k)


def total(counts: Iterable[Counts]) -> Counts:
    return sum(counts, Counts(0, 0))


def commonest(counts: Counter[str]) -> tuple[str, int]:
    """The most frequent value and its count, or "" and 0 if there is none."""
    return max(counts.items(), key=lambda each: each[1], default=("", 0))


def dominant(counts: Mapping[str, int]) -> str | None:
    """The order that is more than twice as frequent as any other, which is WALS's criterion."""
    if sum(counts.values()) < MIN_CASES_FOR_DOMINANCE:
        return None
    (first, most), *others = Counter(counts).most_common()
    return first if all(most > 2 * count for _, count in others) else None


def hedge(rate: float, plainly: float = PLAINLY) -> str:
    """The adverb, with its space, that a statement needs if it is true at this rate."""
    return "" if rate >= plainly else "mostly "


def measure(pattern: Counts, scope: Counts, chance: float | None = None, baseline: float | None = None) -> Measure:
    """Judge a pattern against `baseline`, by default the scope's rate; for agreement, against `chance` too."""
    if not pattern.n:
        return Measure(n=0, k=0, decision="no", verdict="too few")
    baseline = scope.rate if baseline is None else baseline
    yes = pattern.rate > baseline or pattern.rate == 1
    hits, all_hits = (pattern.k, scope.k) if yes else (pattern.n - pattern.k, scope.n - scope.k)
    low, high = wilson_interval(hits, pattern.n)
    beyond_chance = kappa(pattern, chance)

    verdict: Verdict = "tendency"
    if pattern.n < MIN_CASES:
        verdict = "too few"
    elif chance is not None and abs(beyond_chance or 0) < CHANCE_KAPPA:
        verdict = "chance"
    elif low > CATEGORICAL:
        verdict = "categorical"
    elif chance is None and low <= (baseline if yes else 1 - baseline) <= high:
        verdict = "chance"

    g = g_statistic(pattern, scope.rate)
    return Measure(
        n=pattern.n,
        k=pattern.k,
        decision="yes" if yes else "no",
        verdict=verdict,
        rate=percent(pattern.rate),
        coverage=percent(hits / all_hits) if all_hits else None,
        precision=percent(hits / pattern.n),
        precision_interval=(percent(low), percent(high)),
        chance_rate=None if chance is None else percent(chance),
        kappa=None if beyond_chance is None else round(beyond_chance, 3) + 0.0,  # adding 0.0 drops the sign of -0.0
        g=round(g, 2),
        log10_p=round(log10_p(g), 2) + 0.0,
        phi=round(math.sqrt(g / pattern.n), 4),
    )


def kappa(counts: Counts, chance: float | None) -> float | None:
    """Cohen's kappa: how much of the way from the agreement of chance to full agreement the counts go."""
    return None if chance is None or chance >= 1 else (counts.rate - chance) / (1 - chance)


def verdict_of(counts: Counts) -> Verdict:
    return "categorical" if counts.n and wilson_interval(counts.k, counts.n)[0] > CATEGORICAL else "tendency"


def percent(share: float) -> float:
    """Two decimals, but never 100 or 0 for what has exceptions."""
    return round(100 * (min(max(share, 0.0001), 0.9999) if 0 < share < 1 else share), 2)


def percentage(value: float | None) -> str:
    """One decimal, but never 100% or 0% for what has exceptions."""
    if value is None:
        return "-"
    return f"{value if value in (0, 100) else min(max(value, 0.1), 99.9):.1f}%"


def wilson_interval(hits: int, n: int) -> tuple[float, float]:
    centre = (hits + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * math.sqrt(hits * (n - hits) / n + _Z**2 / 4) / (n + _Z**2)
    return (centre - margin if hits else 0.0), (centre + margin if hits < n else 1.0)


def g_statistic(counts: Counts, expected: float) -> float:
    cells = ((counts.k, expected), (counts.n - counts.k, 1 - expected))
    return max(0.0, 2 * sum(seen * math.log(seen / (counts.n * share)) for seen, share in cells if seen))


def log10_p(g: float) -> float:
    """The tail of chi-squared with one degree of freedom, which would underflow outside log space."""
    if g < _LARGE_G:
        return math.log10(math.erfc(math.sqrt(g / 2)))
    return float(-g / 2 - math.log(math.pi * g / 2) / 2 + math.log1p(-1 / g + 3 / g**2)) / math.log(10)


def differ_clearly(first: Counts, second: Counts) -> bool:
    """Whether the gap between two rates is both large and significant."""
    return (
        min(first.n, second.n) >= MIN_CASES
        and abs(first.rate - second.rate) >= _DIFFERENT_RATE
        and log10_p_of_difference(first, second) < _DIFFERENT_LOG10_P
    )


def log10_p_of_difference(first: Counts, second: Counts) -> float:
    """The G-test of whether two separate groups have the same rate."""
    pooled = (first.k + second.k) / max(1, first.n + second.n)
    return log10_p(g_statistic(first, pooled) + g_statistic(second, pooled))
