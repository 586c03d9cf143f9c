"""The one bracket counter, shared by `nfc evalb`, `nfc score` and training."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, compress
from operator import add, ne
from typing import NamedTuple

from nfc_cli.core.errors import InputError
from nfc_cli.core.scoring.alignment import align_characters, paired_words
from nfc_cli.core.scoring.parameters import Parameters
from nfc_cli.core.scoring.words import Weights, WordFilter, both_ways, kept
from nfc_cli.core.trees.tree import Phrase, Tree

BULK_CHARACTERS = 250_000  # of each side, are scored in bulk at a time


def percent(part: int, whole: int) -> float:
    return 100.0 * part / whole if whole else 0.0


class BracketCounts(NamedTuple):
    """What one sentence, or a sum of sentences, contributes to a score. A tuple, since millions are made."""

    matched: int = 0
    gold: int = 0
    test: int = 0
    words: int = 0
    correct_tags: int = 0
    crossing: int = 0
    sentences: int = 0
    exact: int = 0  # this and the next two count sentences
    uncrossed: int = 0
    crossed_at_most_twice: int = 0

    def __add__(self, other: "BracketCounts") -> "BracketCounts":  # type: ignore[override]
        return BracketCounts(*map(add, self, other))

    @property
    def recall(self) -> float:
        return percent(self.matched, self.gold)

    @property
    def precision(self) -> float:
        return percent(self.matched, self.test)

    @property
    def f1(self) -> float:
        # From the percentages, as in EVALB, so that the last digit rounds alike.
        precision, recall = percent(self.matched, self.test), percent(self.matched, self.gold)
        return 2 * precision * recall / (precision + recall) if self.matched else 0.0

    @property
    def sentence_f1(self) -> float:
        """The F1 of a single sentence. It is 100 if neither tree has a bracket."""
        return 100.0 if self.exact else self.f1

    @property
    def exact_match(self) -> float:
        return percent(self.exact, self.sentences)

    @property
    def average_crossing(self) -> float:
        return self.crossing / self.sentences if self.sentences else 0.0

    @property
    def no_crossing(self) -> float:
        return percent(self.uncrossed, self.sentences)

    @property
    def tagging(self) -> float:
        return percent(self.correct_tags, self.words)


class Status(StrEnum):
    SCORED = "scored"
    RETOKENISED = "retokenised"  # the same text in other words; spans number the pieces that both sides' cuts leave
    MISMATCHED = "mismatched"  # another text, so every bracket on either side is wrong
    UNPARSED = "unparsed"


class Brackets(NamedTuple):
    """A sentence's scored brackets, in preorder. Its words may be numbered from any start."""

    gold: Sequence[Phrase]
    missed: Sequence[Phrase]
    spurious: Sequence[Phrase]


class BracketComparison(NamedTuple):
    """Two trees of one sentence, compared. Brackets are in preorder, and their spans number the kept words only."""

    counts: BracketCounts
    gold: Sequence[Phrase]
    missed: Sequence[Phrase]
    spurious: Sequence[Phrase]
    gold_weights: Weights
    test_weights: Weights
    status: Status = Status.SCORED


class BracketCounter:
    """Compares trees under one set of parameters. `spmrl` keeps every word, and cuts labels and tags at # too."""

    def __init__(self, parameters: Parameters, spmrl: bool = False) -> None:
        self.words = WordFilter(parameters, keep_all=spmrl)
        self._spmrl, self._labelled = spmrl, parameters.labelled
        self._suffix = re.compile("[-=#].*" if spmrl else "[-=].*")
        self._deleted = [self._cut(label) if spmrl else label for label in parameters.deleted_labels]
        self._ignored = parameters.ignored_labels
        self._equals: dict[str, set[str]] = {}
        for label, other in both_ways(parameters.equal_labels):
            self._equals.setdefault(label, {label}).add(other)
        self.is_transitive = all(self._equals[other] == group for group in self._equals.values() for other in group)
        self.scored_label = lru_cache(maxsize=10_000)(self._cut_or_drop)

    def compare_trees(self, gold: Tree, test: Tree | None) -> BracketComparison:
        """Compare clean trees without their root wrappers. A None test is unparsed."""
        if test is None:
            return self._wholly_wrong(gold, Tree((), (), ()), Status.UNPARSED)
        sides = gold.constituents, test.constituents
        if aligned := self.words.aligned(gold, test):
            return self.compare(*sides, gold.tags, test.tags, *aligned)
        kept_words = self.words.weights(gold)
        if (aligned := align_characters(gold.words, test.words, kept_words, self.words.weights(test))) is None:
            return self._wholly_wrong(gold, test, Status.MISMATCHED)
        comparison, pairs = self.compare(*sides, (), (), *aligned), paired_words(*aligned)
        correct_tags = sum(self.same_tag(gold.tags[ours], test.tags[theirs]) for ours, theirs in pairs)
        return comparison._replace(
            counts=comparison.counts._replace(words=sum(kept_words), correct_tags=correct_tags),
            status=Status.SCORED if len(pairs) == sum(kept_words) else Status.RETOKENISED,
        )

    def _wholly_wrong(self, gold: Tree, test: Tree, status: Status) -> BracketComparison:
        ours, theirs = self.words.weights(gold), self.words.weights(test)
        missed, spurious = self.brackets(gold.constituents, ours), self.brackets(test.constituents, theirs)
        counts = BracketCounts(gold=len(missed), test=len(spurious), words=sum(ours), sentences=1)
        return BracketComparison(counts, missed, missed, spurious, ours, theirs, status)

    def compare(
        self,
        gold_phrases: Iterable[Phrase],
        test_phrases: Iterable[Phrase],
        gold_tags: Sequence[str],
        test_tags: Sequence[str],
        gold_weights: Weights,
        test_weights: Weights,
    ) -> BracketComparison:
        gold, test = self.brackets(gold_phrases, gold_weights), self.brackets(test_phrases, test_weights)
        missed, spurious = ([], []) if gold == test else self._unmatched(gold, test)
        # A bracket that both trees have crosses nothing in either.
        crossing = _count_crossing(missed, spurious) if missed and spurious else 0
        words = correct_tags = sum(gold_weights)
        if gold_tags != test_tags:
            ours, theirs = kept(gold_tags, gold_weights), kept(test_tags, test_weights)
            for pair in compress(zip(ours, theirs, strict=False), map(ne, ours, theirs)):
                correct_tags -= not self.same_tag(*pair)
        sentence = 1, int(not (missed or spurious)), int(crossing == 0), int(crossing <= 2)
        counts = BracketCounts(len(gold) - len(missed), len(gold), len(test), words, correct_tags, crossing, *sentence)
        return BracketComparison(counts, gold, missed, spurious, gold_weights, test_weights)

    def brackets(self, phrases: Iterable[Phrase], weights: Weights) -> list[Phrase]:
        """The phrases that are scored."""
        before = [0, *accumulate(weights), -1]  # EVALB ends an unclosed bracket at -1
        scored_label = self.scored_label
        return [
            (name, before[start], before[end])
            for label, start, end in phrases
            if before[start] != before[end] and (name := scored_label(label)) is not None
        ]

    def label_class(self, label: str) -> str | None:
        """Where equality `is_transitive`, labels match if they have the same class. None if it is not scored."""
        if (name := self.scored_label(label)) is None:
            return None
        return min(self._equals.get(name, [name])) if self._labelled else ""

    def same_tag(self, gold: str, test: str) -> bool:
        return self._same(self._cut(gold), self._cut(test)) if self._spmrl else self._same(gold, test)

    def deletions_escaped(self, label: str) -> int:
        """How many DELETE_LABEL entries the label does not equal."""
        cut = self._cut(label)
        return sum(not self._same(cut, deleted) for deleted in self._deleted)

    def _same(self, label: str, other: str) -> bool:
        return label == other or other in self._equals.get(label, ())

    def _cut(self, label: str) -> str:
        return self._suffix.sub("", label)

    def _cut_or_drop(self, label: str) -> str | None:
        cut = self._cut(label)
        return None if cut in self._ignored or self.deletions_escaped(label) < len(self._deleted) else cut

    def _unmatched(self, gold: list[Phrase], test: list[Phrase]) -> tuple[list[Phrase], list[Phrase]]:
        """The missed brackets and the spurious ones."""
        ours, theirs = set(gold), set(test)
        if self.is_transitive and len(ours) == len(gold) and len(theirs) == len(test):
            # Here the order of matching cannot change the count, so identical brackets pair off at once.
            gold = [bracket for bracket in gold if bracket not in theirs]
            test = [bracket for bracket in test if bracket not in ours]
            if self._labelled and self._equals.keys().isdisjoint([bracket[0] for bracket in gold]):
                return gold, test
        return self._match_in_order(gold, test)

    def _match_in_order(self, gold: list[Phrase], test: list[Phrase]) -> tuple[list[Phrase], list[Phrase]]:
        """Each gold bracket claims the first free test bracket with its span and an equal label."""
        free: defaultdict[Phrase, deque[int]] = defaultdict(deque)
        for index, (label, start, end) in enumerate(test):
            free[label if self._labelled else "", start, end].append(index)
        missed, unclaimed = [], [True] * len(test)
        for label, start, end in gold:
            names = self._equals.get(label, (label,)) if self._labelled else ("",)
            queues = [queue for name in names if (queue := free.get((name, start, end)))]
            if queues:
                unclaimed[min(queues).popleft()] = False
            else:
                missed.append((label, start, end))
        return missed, list(compress(test, unclaimed))


def _count_crossing(gold: Sequence[Phrase], test: Sequence[Phrase]) -> int:
    """How many test brackets cross a gold one. Only the innermost gold bracket around each edge need be tried."""
    waiting = list(reversed(gold))
    around: list[Phrase] = []
    innermost = {}
    for edge in sorted({edge for bracket in test for edge in bracket[1:]}):
        while waiting and waiting[-1][1] < edge:
            around.append(waiting.pop())
        while around and around[-1][2] <= edge:
            around.pop()
        if around:
            innermost[edge] = around[-1]
    return sum(
        (start in innermost and innermost[start][2] < end) or (end in innermost and innermost[end][1] > start)
        for _, start, end in test
    )


_counter = lru_cache(maxsize=4)(BracketCounter)


def count_trees(gold: Tree, test: Tree, parameters: Parameters) -> BracketCounts:
    """The counts that `nfc score` gives for two clean trees over the same text."""
    comparison = _counter(parameters).compare_trees(gold, test)
    if comparison.status is Status.MISMATCHED:
        raise InputError(f"the trees have different words: {' '.join(gold.words)!r} and {' '.join(test.words)!r}")
    return comparison.counts
