"""Counting patterns, and choosing those that are frequent enough to keep."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from nfc_cli.core.patterns.extraction import tree_patterns
from nfc_cli.core.trees.tree import Tree


@dataclass(frozen=True, slots=True)
class PatternSettings:
    sizes: tuple[int, ...] = (3,)
    min_count: int = 5


def count_patterns(trees: Iterable[Tree], settings: PatternSettings) -> dict[str, int]:
    """The patterns seen at least `min_count` times, by falling count and then in byte order."""
    counts = Counter(name for tree in trees for name, _, _ in tree_patterns(tree, settings.sizes))
    return frequent_patterns(counts, settings.min_count)


def frequent_patterns(counts: Counter[str], min_count: int) -> dict[str, int]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return {name: count for name, count in ranked if count >= min_count}
