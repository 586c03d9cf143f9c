"""Whether rules come back when the search is run again on half of the sentences, and how they do on the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nfc_cli.core.grammar.features import Features
from nfc_cli.core.grammar.hierarchy import Entry, InstanceSets, bit_set, entries_of, overlaps
from nfc_cli.core.grammar.inquiry import Inquiry
from nfc_cli.core.grammar.lasso import ROUGH, lasso_path
from nfc_cli.core.grammar.statistics import Counts


@dataclass(frozen=True, slots=True)
class Rerun:
    """The instances of the patterns that one half-sample picked, and that half, as bit sets."""

    picked: tuple[int, ...]
    half: int

    def finds(self, entry: Entry) -> bool:
        members = entry.members & self.half
        return any(overlaps(members, picked) for picked in self.picked)


def reruns(inquiry: Inquiry, features: Features, sets: InstanceSets, degree: int, deepest: float) -> Iterator[Rerun]:
    """Endless searches on seeded half-samples, each followed by its other half.

    They go a little past the penalty `deepest`, so that the last rules have a fair chance to come back.
    """
    distinct, sentence_of = np.unique(inquiry.sentences, return_inverse=True)
    generator = np.random.default_rng(0)
    while True:
        first = (generator.permutation(len(distinct)) % 2 == 0)[sentence_of]
        for half in (first, ~first):
            matrix, outcome = features.matrix.select(np.arange(len(features.atoms)), half), inquiry.outcome[half]
            path = lasso_path(matrix, outcome, degree, ROUGH, deepest * ROUGH.ratio) if len(outcome) else ()
            bits = bit_set(half)
            yield Rerun(tuple(entry.members for entry in entries_of(path, sets.within(bits))), bits)


def held_out(entry: Entry, finders: Sequence[Rerun], sets: InstanceSets) -> Counts:
    """The rule's instances in the other half of each run that found it, summed."""
    counts = [sets.counts(entry.members & ~rerun.half) for rerun in finders]
    return Counts(sum(count.n for count in counts), sum(count.k for count in counts))
