"""The bracket counter."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from nfc_cli.core.scoring.parameters import Parameters
from nfc_cli.core.trees.tree import Phrase, Tree


@dataclass(frozen=True, slots=True)
class BracketCounts:
    matched: int = 0
    gold: int = 0
    test: int = 0
    words: int = 0
    correct_tags: int = 0

    def __add__(self, other: "BracketCounts") -> "BracketCounts":
        return BracketCounts(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))

    @property
    def f1(self) -> float:
        return 200.0 * self.matched / (self.gold + self.test) if self.matched else 0.0

    @property
    def tagging(self) -> float:
        return 100.0 * self.correct_tags / self.words if self.words else 0.0


def count_trees(gold: Tree, test: Tree, parameters: Parameters) -> BracketCounts:
    """Counts for two cleaned trees over the same words."""
    kept = [tag not in parameters.deleted_labels for tag in gold.tags]
    before = [0, *accumulate(kept)]
    canonical = {max(pair): min(pair) for pair in parameters.equal_labels}
    dropped = {*parameters.deleted_labels, *parameters.ignored_labels}

    def brackets(tree: Tree) -> Counter[Phrase]:
        return Counter(
            (canonical.get(label, label), before[start], before[end])
            for label, start, end in tree.constituents
            if before[start] < before[end] and label not in dropped
        )

    ours, theirs = brackets(gold), brackets(test)
    correct = sum(keep and a == b for keep, a, b in zip(kept, gold.tags, test.tags, strict=True))
    return BracketCounts((ours & theirs).total(), ours.total(), theirs.total(), before[-1], correct)
