"""A search through many trees, and its table of matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from nfc_cli.core.errors import ArgumentError
from nfc_cli.core.progress import SILENT, Observer
from nfc_cli.core.search.absent_labels import absent_label_notes
from nfc_cli.core.search.conditions import PatternError
from nfc_cli.core.search.index import ROOT_NODE, TreeIndex
from nfc_cli.core.search.pattern import EMPTY_TAG, TRACE, Pattern
from nfc_cli.core.search.sentences import LocatedTree
from nfc_cli.core.trees.cleaning import Cleaning, clean_tree
from nfc_cli.core.trees.escapes import unescape_brackets
from nfc_cli.core.trees.labels import base_label, without_functions
from nfc_cli.core.trees.tree import ROOT_WRAPPERS, Tree

Cell = str | int | None
Row = tuple[Cell, ...]

COLUMNS = ("file", "line", "id", "label", "text", "start", "end", "head")
NEEDS_RAW = "the pattern needs an empty element, and cleaning removes those; use {raw=True}"
_NO_FUNCTIONS = (
    "the pattern has a function tag, and these trees have none; `nfc parse --functions` writes them "
    "(in Python, parse with functions=True, or read trees with clean=False)"
)


class Match(NamedTuple):
    sentence: LocatedTree
    tree: TreeIndex
    node: int
    named: tuple[int | None, ...] | None = None  # the nodes of the pattern's names; None if they are not worked out yet

    @property
    def has_offsets(self) -> bool:
        """Whether each word has its place in the text. That is lost if a preset drops words."""
        return self.sentence.text is not None and len(self.sentence.bounds) == len(self.tree.tree.words)

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        return self.sentence.bounds[start][0], self.sentence.bounds[end - 1][1]

    def text(self, start: int, end: int) -> str:
        """These words as they were written, as far as the input tells."""
        if self.has_offsets:
            return (self.sentence.text or "")[slice(*self.offsets(start, end))]
        return unescape_brackets(" ".join(self.tree.tree.words[start:end]))

    def words_on_one_line(self) -> str:
        """The matched words as they were written or, without the text, as `nfc parse --input tokens` reads them."""
        start, end = self.span(self.node)
        return " ".join(self.text(start, end).splitlines() if self.has_offsets else self.tree.tree.words[start:end])

    def span(self, node: int) -> tuple[int, int]:
        return self.tree.starts[node], self.tree.ends[node]


@dataclass(slots=True)
class SearchSummary:
    """What a search has seen so far, from which its final warnings are decided."""

    absent: set[str]  # of the pattern's labels
    labels: set[str] = field(default_factory=set)  # of the trees, as long as one is absent
    has_match: bool = False
    has_functions: bool = False
    has_trees: bool = False

    def add(self, other: "SearchSummary") -> None:
        self.absent &= other.absent
        self.labels |= other.labels
        self.has_match |= other.has_match
        self.has_functions |= other.has_functions
        self.has_trees |= other.has_trees


class Search:
    """A pattern and the way to run it. With `rules` of None, trees are taken as written."""

    def __init__(
        self,
        pattern: str,
        rules: Cleaning | None,
        observer: Observer = SILENT,
        *,
        whole: bool = False,
        each_way: bool = False,
    ) -> None:
        self._pattern, self._whole, self._each_way = Pattern(pattern), whole, each_way
        if rules and self._pattern.requires(EMPTY_TAG):
            raise PatternError(NEEDS_RAW, "raw")
        self._rules = replace(rules, keep_functions=True) if rules and self._pattern.reads_functions else rules
        self._observer = observer
        self.columns = list(COLUMNS)
        for name in self._pattern.names:
            self.columns.append(f"{name}_node" if name in (*self.columns, "count", "format") else name)

    def matches(self, sentences: Iterable[LocatedTree]) -> Iterator[Match]:
        """In the order of the input, parents before their children."""
        summary = self.empty_summary()
        yield from self.scan(sentences, summary)
        self.conclude(summary)

    def empty_summary(self) -> SearchSummary:
        return SearchSummary(set(self._pattern.labels))

    def scan(self, sentences: Iterable[LocatedTree], summary: SearchSummary) -> Iterator[Match]:
        """The matches in a part of the input."""
        for sentence in sentences:
            if (tree := self._indexed(sentence.tree) if sentence.tree else None) is None:
                continue
            summary.has_trees = True
            summary.has_functions = summary.has_functions or not self._pattern.lacks_functions(tree)
            if summary.absent:
                summary.absent.difference_update(tree.labels, map(base_label, tree.labels[: tree.first_word]))
                summary.labels.update(tree.labels[: tree.first_word])
            if not (nodes := self._pattern.find(tree)):
                continue
            summary.has_match = True
            if self._whole:
                yield Match(sentence, tree, ROOT_NODE, next(self._pattern.named_nodes(tree, nodes[0])))
            elif self._each_way:
                for node in nodes:
                    yield from (Match(sentence, tree, node, named) for named in self._pattern.named_nodes(tree, node))
            else:
                yield from [Match(sentence, tree, node) for node in nodes]

    def conclude(self, summary: SearchSummary) -> None:
        # Only now is this certain: some treebanks give their traces ordinary tags, and cleaning leaves those.
        if not summary.has_match and self._rules and self._pattern.requires(TRACE):
            raise PatternError(NEEDS_RAW, "raw")
        if summary.has_trees and not summary.has_functions:
            self._observer.warn(_NO_FUNCTIONS)
        elif summary.has_trees:
            labels = set(map(base_label, summary.labels)) - ROOT_WRAPPERS
            for note in absent_label_notes(summary.absent, labels):
                self._observer.warn(note)

    def named_nodes(self, match: Match) -> list[tuple[str, int]]:
        """Each name that a match of `each_way` has bound, with its node."""
        named = zip(self._pattern.names, match.named or (), strict=True)
        return [(name, node) for name, node in named if node is not None]

    def rows(self, matches: Iterable[Match], lowercase: bool = False) -> Iterator[Row]:
        """The cells of each match, under `columns`."""
        for match in matches:
            sentence, tree, node, named = match
            if named is None:
                named = next(self._pattern.named_nodes(tree, node)) if self._pattern.names else ()
            span, head = match.span(node), tree.head_word(node)
            texts = [match.text(*span), match.text(head, head + 1)]
            words = [*texts, *[None if other is None else match.text(*match.span(other)) for other in named]]
            text, *others = [cell and cell.lower() for cell in words] if lowercase else words
            offsets = match.offsets(*span) if match.has_offsets else (None, None)
            yield sentence.file, sentence.line, sentence.id, tree.labels[node], text, *offsets, *others

    def _indexed(self, tree: Tree) -> TreeIndex | None:
        cleaned = clean_tree(tree, self._rules) if self._rules else tree
        if cleaned is None or not (self._rules and self._rules.keep_functions):
            return TreeIndex(cleaned) if cleaned else None
        return TreeIndex(without_functions(cleaned), [label for label, _, _ in cleaned.phrases])


def column_places(columns: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Raises ArgumentError unless each wanted column is there, and is wanted once."""
    for name in wanted or [""]:
        if name not in columns:
            raise ArgumentError(f"there is no column {name!r}; choose from {', '.join(columns)}")
        if wanted.count(name) > 1:
            raise ArgumentError(f"the column {name!r} is given twice")
    return [columns.index(name) for name in wanted]


def count_rows(rows: Iterable[Sequence[Cell]], places: Sequence[int], top: int | None = None) -> list[Row]:
    """Each combination of the cells at `places`, and its count. The commonest comes first, then the first seen.

    With several places, `top` keeps that many for each value of the first, and those values stay in input order.
    """
    counts = Counter(tuple([row[place] for place in places]) for row in rows)
    if top is None or len(places) == 1:
        return [(*cells, count) for cells, count in counts.most_common(top)]
    groups: dict[Cell, list[Row]] = {cells[0]: [] for cells in counts}
    for cells, count in counts.most_common():
        groups[cells[0]].append((*cells, count))
    return [row for group in groups.values() for row in islice(group, top)]
