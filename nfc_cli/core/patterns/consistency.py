"""The consistency matrix: which chart labels occur inside which patterns."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from nfc_cli.core.patterns.extraction import tree_patterns
from nfc_cli.core.patterns.vocabulary import PatternSettings, frequent_patterns
from nfc_cli.core.trees.spans import CHAIN, chart_spans
from nfc_cli.core.trees.tree import Tree


@dataclass(frozen=True, slots=True)
class Consistency:
    labels: tuple[str, ...]  # every chart label, sorted; the empty one is not among them
    patterns: dict[str, int]  # name and count, as count_patterns gives them
    inside: dict[str, frozenset[str]]  # for each pattern, the labels whose cell is 1

    def matrix(self) -> list[list[int]]:
        """Ones and zeros, with a row for each label and a column for each pattern."""
        return [[int(label in self.inside[name]) for name in self.patterns] for label in self.labels]

    def commonest(self, limit: int | None) -> "Consistency":
        """Only the first `limit` patterns."""
        patterns = dict(islice(self.patterns.items(), limit))
        return Consistency(self.labels, patterns, {name: self.inside[name] for name in patterns})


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
    lengths = {label.count(CHAIN) + 1 for label in labels}
    parts = {chain: labels.intersection(_chain_parts(chain, lengths)) for chain in labels}
    inside = {name: frozenset().union(*(parts[chain] for chain in chains_inside[name])) for name in patterns}
    return Consistency(tuple(sorted(labels)), patterns, inside)


def _chain_parts(chain: str, lengths: Iterable[int]) -> Iterator[str]:
    """`A::B` gives A, B and `A::B`. Only the given lengths, since a long chain has very many parts."""
    links = chain.split(CHAIN)
    return (CHAIN.join(links[start : start + length]) for length in lengths for start in range(len(links) - length + 1))
