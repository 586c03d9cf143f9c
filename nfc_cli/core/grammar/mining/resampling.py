"""Whether rules come back when the search is run again on half of the sentences, and how they do on the rest."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from nfc_cli.core.grammar.mining.bits import bit_set
from nfc_cli.core.grammar.mining.dataset import Dataset
from nfc_cli.core.grammar.mining.features import Features
from nfc_cli.core.grammar.mining.hierarchy import Entry, InstanceSets, entries_of, overlaps
from nfc_cli.core.grammar.mining.lasso import Lasso, Step, last_penalty
from nfc_cli.core.grammar.statistics import Counts
from nfc_cli.core.machine import usable_cores
from nfc_cli.core.treebank.columns import Indices, Mask

_STRIDE = 6  # steps of the full path between two fits of a half
_OVERSHOOT = 0.7


@dataclass(frozen=True, slots=True)
class Rerun:
    """The instances of the patterns that one half-sample picked, and that half, as bit sets."""

    picked: tuple[int, ...]
    half: int

    def finds(self, entry: Entry) -> bool:
        members = entry.members & self.half
        return any(overlaps(members, picked) for picked in self.picked)


def reruns(
    dataset: Dataset, features: Features, sets: InstanceSets, degree: int, path: Sequence[Step], count: int
) -> Iterator[Rerun]:
    """Searches on seeded half-samples, each followed by its other half, on all the cores.

    Each starts from steps of the full `path`, and goes a little past its end, so that the last rules have a fair chance
    to come back.
    """
    starts = [(step, step.penalty) for step in path[-_STRIDE // 2 :: -_STRIDE][::-1]] if len(path) > 1 else []
    starts.append((path[-1], path[-1].penalty * _OVERSHOOT))

    def rerun(half: Mask) -> Rerun:
        outcome, bits = dataset.outcome[half], bit_set(half)
        if outcome.all() or not outcome.any():
            return Rerun((), bits)
        lasso = Lasso(features.matrix, dataset.outcome, degree, half)
        last = last_penalty(len(outcome))
        usable = {max(penalty, last): start for start, penalty in reversed(starts)}
        steps = (lasso.refit(usable[penalty], penalty) for penalty in sorted(usable, reverse=True))
        return Rerun(tuple(entry.members for entry in entries_of(steps, sets.within(bits))), bits)

    halves = islice(_halves(dataset.sentences), count)
    if count == 1:
        yield from map(rerun, halves)
        return
    # NumPy lets go of the interpreter's lock for the heavy parts, and threads have nothing to start or copy.
    pool = ThreadPoolExecutor(min(count, usable_cores()))
    try:
        yield from pool.map(rerun, halves)
    finally:
        pool.shutdown(cancel_futures=True)


def _halves(sentences: Indices) -> Iterator[Mask]:
    distinct, sentence_of = np.unique(sentences, return_inverse=True)
    generator = np.random.default_rng(0)
    while True:
        first = (generator.permutation(len(distinct)) % 2 == 0)[sentence_of]
        yield from (first, ~first)


def held_out(entry: Entry, finders: Sequence[Rerun], sets: InstanceSets) -> Counts:
    """The rule's instances in the other half of each run that found it, summed."""
    counts = [sets.counts(entry.members & ~rerun.half) for rerun in finders]
    return Counts(sum(count.n for count in counts), sum(count.k for count in counts))
