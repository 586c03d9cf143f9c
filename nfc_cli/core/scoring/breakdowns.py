"""The analyses behind a score. Each sees one system's sentences in turn, and then gives its tables."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import itemgetter
from typing import Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

from nfc_cli.core.patterns.counting import pattern_size, tree_patterns
from nfc_cli.core.scoring.counts import BracketComparison, BracketCounter, BracketCounts, Brackets, Status
from nfc_cli.core.scoring.functions import paired_functions
from nfc_cli.core.scoring.parameters import Parameters
from nfc_cli.core.scoring.results import Record
from nfc_cli.core.scoring.sources import CleanSentence
from nfc_cli.core.scoring.words import Weights
from nfc_cli.core.trees.tree import Phrase, Tree

# The tables that each breakdown gives, and the columns that name a row in each table.
TABLES = {
    "label": ("label", "confusion"),
    "length": ("length",),
    "span": ("span",),
    "pattern": ("pattern", "pattern_name"),
    "function": ("function",),
    "sentence": ("sentence",),
}
KEYS = {
    "label": ("label",),
    "confusion": ("gold_label", "test_label"),
    "length": ("length",),
    "span": ("min_length",),
    "pattern": ("n",),
    "pattern_name": ("pattern",),
    "function": ("function",),
    "sentence": ("sentence",),
}
OF_BRACKETS = frozenset(("label", "span"))  # each is a BracketBreakdown
LENGTH_GROUPS = ("1 to 10", "11 to 20", "21 to 30", "31 to 40", "41 to 50", "51+")  # a spreadsheet reads 1-10 as a date
_MIN_LENGTHS = (*range(1, 11), 15, 20, 25, 30, 40, 50)

Tables = dict[str, list[Record]]
Item = TypeVar("Item")
Key = TypeVar("Key")


class ScoredSentence(NamedTuple):
    """A gold sentence with one system's parse. `comparison` is None if the sentence was skipped."""

    number: int
    gold: CleanSentence
    test: CleanSentence
    comparison: BracketComparison | None


class Breakdown(Protocol):
    def add(self, outcome: ScoredSentence) -> None: ...

    def tables(self) -> Tables: ...


@runtime_checkable
class BracketBreakdown(Protocol):
    """A breakdown that can also take a sentence's brackets without its trees."""

    def add_brackets(self, brackets: Brackets) -> None: ...


def start_breakdowns(
    names: Iterable[str], counter: BracketCounter, parameters: Parameters, sizes: Sequence[int]
) -> list[Breakdown]:
    makers: dict[str, Callable[[], Breakdown]] = {
        "label": _ByLabel,
        "length": lambda: _ByLength(parameters.cutoff),
        "span": _BySpan,
        "pattern": lambda: _ByPattern(sizes, parameters.ignored_labels),
        "function": lambda: _ByFunction(counter),
        "sentence": _BySentence,
    }
    return [makers[name]() for name in dict.fromkeys(names)]


def _figures(counts: BracketCounts, *more: str) -> Record:
    return {name: getattr(counts, name) for name in ("matched", "gold", "test", "recall", "precision", "f1", *more)}


class _Groups(Generic[Item, Key]):
    """Counts of brackets, patterns or tags, grouped by a key. A match counts under the key of the gold item."""

    def __init__(self, key: Callable[[Item], Key]) -> None:
        self._key = key
        self._gold: Counter[Key] = Counter()
        self._missed: Counter[Key] = Counter()
        self._spurious: Counter[Key] = Counter()

    def add(self, gold: Iterable[Item], missed: Iterable[Item], spurious: Iterable[Item]) -> None:
        self._gold.update(map(self._key, gold))
        for item in missed:  # these are few, and `update` is slow to start
            self._missed[self._key(item)] += 1
        for item in spurious:
            self._spurious[self._key(item)] += 1

    def counts(self) -> dict[Key, BracketCounts]:
        """The groups, those with the most gold brackets first."""
        groups = {}
        for key in sorted(self._gold.keys() | self._spurious.keys(), key=lambda key: (-self._gold[key], key)):
            matched = self._gold[key] - self._missed[key]
            groups[key] = BracketCounts(matched, self._gold[key], matched + self._spurious[key])
        return groups


class _ByLabel:
    def __init__(self) -> None:
        self._groups = _Groups[Phrase, str](itemgetter(0))
        self._confusions: Counter[tuple[str, str]] = Counter()

    def add(self, outcome: ScoredSentence) -> None:
        if (comparison := outcome.comparison) is None:
            return
        brackets = Brackets(comparison.gold, comparison.missed, comparison.spurious)
        if comparison.status is Status.MISMATCHED:
            self._groups.add(*brackets)
        else:
            self.add_brackets(brackets)

    def add_brackets(self, brackets: Brackets) -> None:
        self._groups.add(*brackets)
        wrong_labels = defaultdict(list)
        for label, start, end in reversed(brackets.spurious):
            wrong_labels[start, end].append(label)
        for label, start, end in brackets.missed:
            if wrong_labels.get((start, end)):
                self._confusions[label, wrong_labels[start, end].pop()] += 1

    def tables(self) -> Tables:
        confusions = sorted(self._confusions.items(), key=lambda item: (-item[1], item[0]))
        return {
            "label": [{"label": label, **_figures(counts)} for label, counts in self._groups.counts().items()],
            "confusion": [{"gold_label": gold, "test_label": test, "count": n} for (gold, test), n in confusions],
        }


class _ByLength:
    def __init__(self, cutoff: int) -> None:
        self._cutoff = cutoff
        self._counts: defaultdict[int, BracketCounts] = defaultdict(BracketCounts)

    def add(self, outcome: ScoredSentence) -> None:
        if outcome.comparison and outcome.gold.tree:
            self._counts[len(outcome.gold.tree.words)] += outcome.comparison.counts

    def tables(self) -> Tables:
        short = f"<={self._cutoff}"
        groups = dict.fromkeys((*LENGTH_GROUPS, short), BracketCounts())
        for length, counts in self._counts.items():
            groups[LENGTH_GROUPS[min((length - 1) // 10, len(LENGTH_GROUPS) - 1)]] += counts
            if length <= self._cutoff:
                groups[short] += counts
        rows = [
            {"length": name, "sentences": counts.sentences, **_figures(counts, "exact_match")}
            for name, counts in groups.items()
        ]
        return {"length": [row for row in rows if row["sentences"]]}


class _BySpan:
    def __init__(self) -> None:
        self._groups = _Groups[Phrase, int](lambda bracket: bracket[2] - bracket[1])

    def add(self, outcome: ScoredSentence) -> None:
        if (comparison := outcome.comparison) is None:
            return
        brackets = [comparison.gold, comparison.missed, comparison.spurious]
        if comparison.status is Status.RETOKENISED:  # widths count gold words, as for every other system
            word = [
                number for number, pieces in enumerate(filter(None, comparison.gold_weights)) for _ in range(pieces)
            ]
            brackets = [[(label, word[start], word[end - 1] + 1) for label, start, end in some] for some in brackets]
        self._groups.add(*brackets)

    def add_brackets(self, brackets: Brackets) -> None:
        self._groups.add(*brackets)

    def tables(self) -> Tables:
        widths = self._groups.counts()
        rows = []
        for least in _MIN_LENGTHS:
            if wide := [counts for width, counts in widths.items() if width >= least]:
                rows.append({"min_length": least, **_figures(sum(wide, BracketCounts()))})
        return {"span": rows}


class _ByPattern:
    def __init__(self, sizes: Sequence[int], ignored_labels: Sequence[str]) -> None:
        self._sizes, self._ignored = sizes, ignored_labels
        self._groups = _Groups[Phrase, str](lambda pattern: pattern[0])

    def add(self, outcome: ScoredSentence) -> None:
        if (comparison := outcome.comparison) is None:
            return
        gold, test = self._patterns(outcome.gold.tree), self._patterns(outcome.test.tree)
        if comparison.status is Status.MISMATCHED:
            self._groups.add(gold, gold, test)
            return
        ours, theirs = comparison.gold_weights, comparison.test_weights
        if test and (comparison.status is Status.RETOKENISED or len(ours) != len(theirs)):
            gold, test = _renumbered(gold, ours), _renumbered(test, theirs)
        self._groups.add(gold, gold - test, test - gold)

    def _patterns(self, tree: Tree | None) -> set[Phrase]:
        if tree and self._ignored:
            tree = replace(tree, phrases=tuple(phrase for phrase in tree.phrases if phrase[0] not in self._ignored))
        return set(tree_patterns(tree, self._sizes) if tree else ())

    def tables(self) -> Tables:
        names = self._groups.counts()
        sizes = dict.fromkeys(self._sizes, BracketCounts())
        for name, counts in names.items():
            sizes[pattern_size(name)] += counts
        return {
            "pattern": [{"n": size, **_figures(counts)} for size, counts in sizes.items()],
            "pattern_name": [{"pattern": name, **_figures(counts)} for name, counts in names.items()],
        }


def _renumbered(patterns: set[Phrase], weights: Weights) -> set[Phrase]:
    before = [0, *accumulate(weights)]
    return {(name, before[start], before[end]) for name, start, end in patterns}


class _ByFunction:
    def __init__(self, counter: BracketCounter) -> None:
        self._counter = counter
        self._groups = _Groups[str, str](str)

    def add(self, outcome: ScoredSentence) -> None:
        gold, test = outcome.gold.with_functions, outcome.test.with_functions
        if gold and test and outcome.comparison:
            for ours, theirs in paired_functions(self._counter, gold, test, outcome.comparison):
                if ours or theirs:
                    self._groups.add(ours, ours - theirs, theirs - ours)

    def tables(self) -> Tables:
        groups = self._groups.counts()
        rows = [("all", sum(groups.values(), BracketCounts())), *groups.items()]
        return {"function": [{"function": name, **_figures(counts)} for name, counts in rows]}


class _BySentence:
    def __init__(self) -> None:
        self._rows: list[Record] = []

    def add(self, outcome: ScoredSentence) -> None:
        words = outcome.gold.tree.words if outcome.gold.tree else ()
        figures = _figures(outcome.comparison.counts if outcome.comparison else BracketCounts(), "crossing", "tagging")
        if outcome.comparison is None:
            status, figures = "skipped", dict.fromkeys(figures)
        else:
            status, figures["f1"] = outcome.comparison.status.value, outcome.comparison.counts.sentence_f1
        place = {"sentence": outcome.number, "line": outcome.test.line, "words": len(words), "status": status}
        self._rows.append({**place, **figures, "text": " ".join(words)})

    def tables(self) -> Tables:
        return {"sentence": self._rows}
