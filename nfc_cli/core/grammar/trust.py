"""Whether rules come back when the search is run again on half of the sentences, and how they do on the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nfc_cli.core.grammar.features import Features
from nfc_cli.core.grammar.hierarchy import Entry, InstanceSets, bit_set, entries_of, overlaps
from nfc_cli.core.grammar.lasso import ROUGH, lasso_path
from nfc_cli.core.grammar.statistics import Counts
from nfc_cli.core.grammar.treebank import Indices, Mask


@dataclass(frozen=True, slots=True)
class Rerun:
    """The instances of the patterns that one half-sample picked, and that half, as bit sets."""

    picked: tuple[int, ...]
    half: int

    def finds(self, entry: Entry) -> bool:
        members = entry.members & self.half
        return any(overlaps(members, picked) for picked in self.picked)


def reruns(features: Features, outcome: Mask, sets: InstanceSets, sentences: Indices, degree: int) -> Iterator[Rerun]:
    """Endless searches on seeded half-samples, each followed by the other half. `sentences` has one id an instance."""
    distinct, sentence_of = np.unique(sentences, return_inverse=True)
    generator = np.random.default_rng(0)
    while True:
        first = (generator.permutation(len(distinct)) % 2 == 0)[sentence_of]
        for half in (first, ~first):
            bits, picked = bit_set(half), []
            if half.any():
                path = lasso_path(features.matrix.compress(half, axis=1), outcome[half], degree, ROUGH)
                picked = entries_of(path, sets.within(bits))
            yield Rerun(tuple(entry.members for entry in picked), bits)


def held_out(entry: Entry, finders: Sequence[Rerun], sets: InstanceSets) -> Counts:
    """The rule's instances in the other half of each run that found it, summed."""
    counts = [sets.counts(entry.members & ~rerun.half) for rerun in finders]
    return Counts(sum(count.n for count in counts), sum(count.k for count in counts))
