"""The counts of many plain pairs of trees at once, on arrays.

A pair is plain if it has the same words, and the same ones are deleted. The BracketCounter decides what each label and
tag means, and scores every other pair itself.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from nfc_cli.core.scoring.counts import BracketCounter, BracketCounts, Brackets
from nfc_cli.core.trees.forest import Forest, Indices, Mask, before, ranges, read_forest
from nfc_cli.core.trees.tree import ROOT_WRAPPERS, Phrase

Place = tuple[Forest | None, int]  # of a tree, if it was read in bulk
PlainPair = tuple[BracketCounts, Brackets | None]


def evalb_counts(
    counter: BracketCounter, gold_lines: Sequence[str], test_lines: Sequence[str], uncounted_tags: Collection[str]
) -> Iterator[tuple[int, BracketCounts] | None]:
    """The length and the counts of each plain pair of lines that has a word to score and the same root wrapper."""
    gold, test, trees = read_forest(gold_lines), read_forest(test_lines), np.arange(len(gold_lines))
    lengths = np.diff(before(~gold.test_names(uncounted_tags.__contains__)[gold.tags])[gold.first_words]).tolist()
    found = zip(lengths, _counts(counter, gold, trees, test, trees), _wrappers(gold), _wrappers(test), strict=True)
    return (
        (size, pair[0]) if pair and pair[0].words and ours == theirs else None for size, pair, ours, theirs in found
    )


def _wrappers(forest: Forest) -> list[str | None]:
    names = [name if name in ROOT_WRAPPERS else None for name in forest.names]
    roots = np.append(forest.labels, 0)[forest.starts.searchsorted(forest.first_words[:-1])]
    return [names[root] for root in roots.tolist()]


def counts_at(
    counter: BracketCounter, gold: Sequence[Place], test: Sequence[Place], listed: bool = False
) -> list[PlainPair | None]:
    """Each pair's counts, and its brackets if they are to be `listed`; or None if it is not plain."""
    counts: list[PlainPair | None] = [None] * len(gold)
    pairs = [
        (*ours, *theirs, at) for at, (ours, theirs) in enumerate(zip(gold, test, strict=True)) if ours[0] and theirs[0]
    ]
    for _, group in groupby(pairs, lambda pair: (pair[0], pair[2])):
        (ours, *_), our_trees, (theirs, *_), their_trees, places = zip(*group, strict=True)
        found = _counts(counter, ours, np.array(our_trees), theirs, np.array(their_trees), listed)
        for at, own in zip(places, found, strict=True):
            counts[at] = own
    return counts


def _counts(
    counter: BracketCounter, gold: Forest, gold_trees: Indices, test: Forest, test_trees: Indices, listed: bool = False
) -> list[PlainPair | None]:
    """Each pair of trees, or None if it is not plain. Both lists of tree numbers must be ascending."""
    if not counter.is_transitive:
        return [None] * len(gold_trees)
    texts = zip(gold_trees.tolist(), test_trees.tolist(), strict=True)
    is_plain = np.array([gold.texts[ours] == test.texts[theirs] != b"" for ours, theirs in texts])
    gold, test = _only(gold, gold_trees[is_plain]), _only(test, test_trees[is_plain])
    kept, test_kept = (~side.test_names(counter.words.deleted_tags.__contains__)[side.tags] for side in (gold, test))
    pair_of_word = np.repeat(np.flatnonzero(is_plain), gold.lengths[gold_trees[is_plain]])
    is_plain[pair_of_word[kept != test_kept]] = False
    gold, test, pair_of_word = gold.with_words(kept), test.with_words(kept), pair_of_word[kept]

    def in_each_pair(words: Indices | Mask) -> Indices:
        return np.bincount(pair_of_word[words], minlength=len(is_plain))

    classes: dict[str | None, int] = {None: 0}
    ours, theirs = (
        np.array([classes.setdefault(counter.label_class(name), len(classes)) for name in side.names])[side.labels]
        for side in (gold, test)
    )
    bits = len(classes).bit_length(), len(pair_of_word).bit_length()
    gold_brackets, test_brackets = _Brackets(gold, ours, *bits), _Brackets(test, theirs, *bits)
    is_missed, is_spurious = gold_brackets.lacking_in(test_brackets), test_brackets.lacking_in(gold_brackets)
    missed, spurious = gold_brackets.spans(is_missed), test_brackets.spans(is_spurious)
    words, gold_count = np.bincount(pair_of_word, minlength=len(is_plain)), in_each_pair(gold_brackets.starts)
    missed_count, crossing = in_each_pair(missed[0]), in_each_pair(_crossing(missed, spurious, len(pair_of_word)))
    brackets: Iterable[Brackets | None] = [None] * len(is_plain)
    if listed:
        # Where only some of several equal brackets lack a partner, the counter must say which.
        for side, lacking in ((gold_brackets, is_missed), (test_brackets, is_spurious)):
            is_plain[pair_of_word[side.starts[side.equal_to(lacking) & ~lacking]]] = False
        edges = before(words)
        brackets = map(
            Brackets,
            gold_brackets.by_pair(counter, edges, np.ones(len(is_missed), bool)),
            gold_brackets.by_pair(counter, edges, is_missed),
            test_brackets.by_pair(counter, edges, is_spurious),
        )
    columns = (
        *(gold_count - missed_count, gold_count, in_each_pair(test_brackets.starts)),
        *(words, words - in_each_pair(_wrong_tags(counter, gold, test)), crossing),
        *(is_plain, missed_count + in_each_pair(spurious[0]) == 0, crossing == 0, crossing <= 2),
    )
    rows = zip(np.transpose(columns).tolist(), brackets, is_plain.tolist(), strict=True)
    return [(BracketCounts._make(row), own) if plain else None for row, own, plain in rows]


def _only(forest: Forest, trees: Indices) -> Forest:
    is_chosen = np.zeros(len(forest.lengths), bool)
    is_chosen[trees] = True
    return forest.with_trees(is_chosen)


class _Brackets:
    """The scored brackets of one side in order, each as one number made of its start, its end and its class."""

    def __init__(self, forest: Forest, classes: Indices, class_bits: int, word_bits: int) -> None:
        self._forest, self._is_scored = forest, classes > 0
        self._in_preorder = ((forest.starts << word_bits | forest.ends) << class_bits | classes)[self._is_scored]
        self._keys = np.sort(self._in_preorder)
        self.starts, self.ends = self._keys >> class_bits + word_bits, self._keys >> class_bits & (1 << word_bits) - 1

    def lacking_in(self, other: "_Brackets") -> Mask:
        """Those without a partner. The second of two equal brackets needs a second partner."""
        keys, places = self._keys, np.arange(len(self._keys))
        repeats = places - np.maximum.accumulate(places * (np.diff(keys, prepend=-1) != 0))
        return np.append(other._keys, -1).take(other._keys.searchsorted(keys) + repeats, mode="clip") != keys

    def spans(self, chosen: Mask) -> tuple[Indices, Indices]:
        return self.starts[chosen], self.ends[chosen]

    def equal_to(self, chosen: Mask) -> Mask:
        return np.isin(self._keys, self._keys[chosen])

    def by_pair(self, counter: BracketCounter, edges: Indices, chosen: Mask) -> Iterator[list[Phrase]]:
        """The chosen brackets of each pair, in preorder. The pairs' words lie between the `edges`."""
        places = np.flatnonzero(self._is_scored)[np.sort(self._order[chosen])]
        forest = self._forest
        labels = np.array([*map(counter.scored_label, forest.names)], object)[forest.labels[places]]
        starts, ends = forest.starts[places], forest.ends[places]
        phrases = list(zip(labels.tolist(), starts.tolist(), ends.tolist(), strict=True))
        return (phrases[first:last] for first, last in pairwise(starts.searchsorted(edges).tolist()))

    @cached_property
    def _order(self) -> Indices:
        return np.argsort(self._in_preorder, kind="stable")


def _crossing(missed: tuple[Indices, Indices], spurious: tuple[Indices, Indices], words: int) -> Indices:
    """The starts of the spurious brackets that cross a missed one. Only the innermost around each edge is tried."""
    spans = missed[0] * (words + 1) + missed[1]
    starts, ends = np.divmod(spans[np.diff(spans, prepend=-1) != 0], words + 1)
    inside, latest_start, earliest_end = (
        ranges(starts + 1, ends),
        np.zeros(words + 1, np.intp),
        np.full(words + 1, words),
    )
    np.maximum.at(latest_start, inside, np.repeat(starts, ends - starts - 1))
    np.minimum.at(earliest_end, inside, np.repeat(ends, ends - starts - 1))
    starts, ends = spurious
    return starts[(earliest_end[starts] < ends) | (latest_start[ends] > starts)]


def _wrong_tags(counter: BracketCounter, gold: Forest, test: Forest) -> Indices:
    codes = {name: code for code, name in enumerate(test.names)}
    as_in_test, own = (np.array([codes.get(name, -1) for name in side.names])[side.tags] for side in (gold, test))
    other = np.flatnonzero(as_in_test != own)
    pairs = zip(gold.tags[other].tolist(), test.tags[other].tolist(), strict=True)
    return other[np.array([not counter.same_tag(gold.names[ours], test.names[theirs]) for ours, theirs in pairs], bool)]
