"""The gold and test sides of a score, as sentences that pair off in order."""

import heapq
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from operator import attrgetter
from typing import IO, NamedTuple

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import STANDARD_STREAM, PathName, expand_folders, read_lines
from nfc_cli.core.trees.cleaning import clean_tree
from nfc_cli.core.trees.reading import TREEBANK_SUFFIXES, numbered_trees
from nfc_cli.core.trees.tree import ROOT, ROOT_WRAPPERS, Tree

_NO_PARSE = re.compile(r"\s*+(\(\s*+(\(\s*+\)\s*+)?\)\s*+)?")  # an empty line, `()` or `(())`


class Sentence(NamedTuple):
    """A clean tree and its place. Without a tree it is unparsed or, if it has a `fault`, malformed."""

    file: str
    line: int
    tree: Tree | None
    fault: InputError | None = None


class _Cleaner:
    """The usual cleaning, skipped for a tree whose tags and labels have all come through it unchanged before."""

    def __init__(self) -> None:
        self._tags: set[str] = set()
        self._labels: set[str] = set()

    def clean(self, tree: Tree) -> Tree | None:
        labels = [label for label, _, _ in tree.phrases[1:]]
        under_root = tree.phrases[:1] == ((ROOT, 0, len(tree.words)),)
        if under_root and self._tags.issuperset(tree.tags) and self._labels.issuperset(labels):
            return tree
        cleaned = clean_tree(tree)
        if cleaned == tree:
            self._tags.update(tree.tags)
            self._labels.update(set(labels) - ROOT_WRAPPERS)
        return cleaned


class TreesInMemory:
    """Trees, with None for each unparsed sentence. Their `line` is their number."""

    def __init__(self, trees: Iterable[Tree | None], name: str) -> None:
        self.name, self._trees = name, list(trees)

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in self.sentences())

    def sentences(self, gold: "Source | None" = None) -> Iterator[Sentence]:
        for number, tree in enumerate(self._trees, 1):
            if not (isinstance(tree, Tree) or (tree is None and gold is not None)):
                raise TypeError(f"item {number} of {self.name} is a {type(tree).__name__}, not a Tree")
            if tree is None or (tree := clean_tree(tree)) is not None:
                yield Sentence(self.name, number, tree)


class TreeFiles(ExitStack):
    """A file or a folder that can be read more than once: a pipe is copied to a temporary file."""

    def __init__(self, path: PathName, encoding: str = "utf-8", skip_invalid: bool = False) -> None:
        super().__init__()
        self.name = os.fspath(path)
        if path != STANDARD_STREAM and not os.path.exists(path):  # now, not after a slow pipe has been read
            raise InputError("cannot be read: No such file or directory", path)
        self._files = expand_folders([path], TREEBANK_SUFFIXES)
        self._encoding, self._skip_invalid = encoding, skip_invalid
        self._copy: IO[str] | None = None

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in self.sentences())

    def sentences(self, gold: "Source | None" = None) -> Iterator[Sentence]:
        """Given the gold side, and one line here for each of its trees, an empty line is an unparsed sentence."""
        unparsed = self._unparsed_lines(gold) if gold else {}
        for file in self._files:
            lines: Iterable[str] = self._lines(file)
            if file in unparsed:
                gaps = [Sentence(file, line, None) for line in unparsed[file]]
                lines = ("" if _NO_PARSE.fullmatch(line) else line for line in lines)
                yield from heapq.merge(self._read(lines, file), gaps, key=attrgetter("line"))
            else:
                yield from self._read(lines, file)

    def _read(self, lines: Iterable[str], file: str) -> Iterator[Sentence]:
        malformed: list[Sentence] = []
        cleaner = _Cleaner()

        def keep_place(fault: InputError) -> None:
            malformed.append(Sentence(file, fault.line or 0, None, fault))

        for line, tree in numbered_trees(lines, file, keep_place if self._skip_invalid else None):
            if malformed:
                yield from malformed
                malformed.clear()
            if (cleaned := cleaner.clean(tree)) is not None:
                yield Sentence(file, line, cleaned)
        yield from malformed

    def _unparsed_lines(self, gold: "Source") -> dict[str, list[int]]:
        empty: list[tuple[str, int, int]] = []  # the file, the line in it, and the line over all the files
        total = last_tree = 0
        for file in self._files:
            for number, line in enumerate(self._lines(file), 1):
                total += 1
                if _NO_PARSE.fullmatch(line):
                    empty.append((file, number, total))
                else:
                    last_tree = total
        unparsed: dict[str, list[int]] = {}
        if empty and last_tree <= gold.size <= total:  # editors leave spare empty lines at the end
            for file, number, overall in empty:
                if overall <= gold.size:
                    unparsed.setdefault(file, []).append(number)
        return unparsed

    def _lines(self, file: str) -> Iterator[str]:
        if file != STANDARD_STREAM and os.path.isfile(file):
            return read_lines(file, self._encoding)
        if self._copy is None:
            self._copy = self.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n"))  # noqa: SIM115
            self._copy.writelines(f"{line}\n" for line in read_lines(file, self._encoding))
        self._copy.seek(0)
        return (line[:-1] for line in self._copy)


Source = TreeFiles | TreesInMemory
