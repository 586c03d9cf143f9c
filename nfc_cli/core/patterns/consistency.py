"""The consistency matrix: which chart labels occur inside which patterns."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from nfc_cli.core.patterns.extraction import tree_patterns
from nfc_cli.core.patterns.vocabulary import PatternSettings, frequent_patterns
from nfc_cli.core.trees.spans import CHAIN, chart_spans
from nfc_cli.core.trees.tree import Tree


@dataclass(frozen=True, slots=True)
class Consistency:
    labels: tuple[str, ...]  # every chart label, sorted; the empty one is not among them
    patterns: dict[str, int]  # name and count, as count_patterns gives them
    inside: dict[str, frozenset[str]]  # for each pattern, the labels whose cell is 1


def build_consistency(trees: Iterable[Tree], settings: PatternSettings) -> Consistency:
    """A cell is 1 if the label is ever on a member of the pattern, or on a phrase below one. Sizes start at 2."""
    labels: set[str] = set()
    counts: Counter[str] = Counter()
    chains_inside: defaultdict[str, set[str]] = defaultdict(set)
    for tree in trees:
        spans = chart_spans(tree)
        chains = [label for label, _, _ in spans]
        order = [(start, -end) for _, start, end in spans]
        labels.update(chains)
        for name, start, end in tree_patterns(tree, settings.sizes):
            counts[name] += 1
            # In preorder the spans inside a window are adjacent; one as wide as the window is its parent.
            first, last = bisect_left(order, (start, 1 - end)), bisect_left(order, (end,))
            chains_inside[name].update(chains[first:last])
    patterns = frequent_patterns(counts, settings.min_count)
    inside = {name: frozenset().union(*map(_chain_parts, chains_inside[name])) & labels for name in patterns}
    return Consistency(tuple(sorted(labels)), patterns, inside)


@lru_cache(maxsize=10_000)
def _chain_parts(chain: str) -> frozenset[str]:
    """`A::B` gives A, B and `A::B`."""
    links = chain.split(CHAIN)
    return frozenset(CHAIN.join(links[start:end]) for end in range(len(links) + 1) for start in range(end))
