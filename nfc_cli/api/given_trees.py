"""Trees as callers give them: in files and folders, or as nfc's own, NLTK's and the results of parsing."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeGuard

from nfc_cli.api.arguments import is_parse, require_at_least, require_encoding
from nfc_cli.core.errors import InputError, NfcError
from nfc_cli.core.files import COMPRESSION_SUFFIXES, STANDARD_STREAM, PathName
from nfc_cli.core.guard import declare_nothing_found
from nfc_cli.core.inputs.finding import treebank_files
from nfc_cli.core.machine import usable_cores
from nfc_cli.core.progress import Note, Observer
from nfc_cli.core.search.sentences import LocatedTree, read_sentences
from nfc_cli.core.trees.cleaning import Cleaning, clean_tree
from nfc_cli.core.trees.escapes import escape_brackets
from nfc_cli.core.trees.reading import numbered_trees
from nfc_cli.core.trees.tree import Tree

if TYPE_CHECKING:
    from nfc_cli.core.search.pieces import Piece, Work

TreeLike = Any  # a Tree, a Parse or an nltk.Tree; naming the last two would import their libraries
Trees = PathName | TreeLike | Iterable[PathName | TreeLike]

BYTES_PER_JOB = 2_000_000  # with less to do, a worker would take longer to start than it saves
_PACKING = 6  # how much larger a compressed file of trees is once unpacked
_MOST_JOBS = 16  # the process that reads the files cannot feed more
_WARNINGS_OF_A_KIND = 20  # further ones are only summaries, since a count follows


class GivenTrees:
    """The trees that a caller named or passed, read once, with an account of whatever was left out."""

    def __init__(self, trees: Trees, encoding: str, skip_invalid: bool, observer: Observer) -> None:
        require_encoding(encoding)
        self._encoding, self._skip_invalid, self._observer = encoding, skip_invalid, observer
        self._items = numbered_items(trees, "<trees>")
        # Files are found now, so that a clash with an output is refused before any is read.
        listed: Any = trees if type(trees) in (list, tuple) else [trees]
        self.paths: list[str] = list(map(os.fspath, listed)) if all(map(is_path, listed)) else []
        self._files = treebank_files(self.paths, observer) if self.paths else []
        self._found = self._found_before_file = self._invalid = self._failed = self._treeless_files = 0
        self._first_failed: tuple[str | None, int | None] = None, None

    def sentences(self, *, needs_trees: bool = False) -> Iterator[LocatedTree]:
        """Each tree with its place.

        A parse of a file's text has that text's place. Any other item in memory has its number as `line`.
        With `needs_trees`, a parse must have a tree.
        """
        for file in self._files:
            yield from self._read(file)
        for number, (place, item) in enumerate(() if self._files else self._items, 1):
            if is_path(item):
                for file in treebank_files([item], self._observer):
                    yield from self._read(file)
                continue
            if is_parse(item) and not needs_trees:
                sentence = self._from_parse(item, number)
            else:
                sentence = LocatedTree(required_tree(item, place), line=number)
            self._found += sentence.tree is not None
            yield sentence
        self._report_end()

    def worked_on(self, work: "Work", jobs: int | None) -> Iterator[Any]:
        """What `work` yields for the sentences. Workers share large files, and call it for each part."""
        require_at_least(1, jobs=jobs)
        return self._worked_on(work, jobs)

    def _worked_on(self, work: "Work", jobs: int | None, needs_trees: bool = False) -> Iterator[Any]:
        jobs = self._worthwhile_jobs(jobs)
        yield from self._in_workers(work, jobs) if jobs > 1 else work(self.sentences(needs_trees=needs_trees))

    def cleaned_for(
        self, work: Callable[[Iterable[Tree]], Iterable[Any]], rules: Cleaning | None, jobs: int | None
    ) -> Iterator[Any]:
        """As `worked_on`, for work that takes the cleaned `trees`."""
        require_at_least(1, jobs=jobs)
        return self._without_emptied(self._worked_on(partial(_on_cleaned, work, rules), jobs, needs_trees=True))

    def _without_emptied(self, items: Iterable[Any]) -> Iterator[Any]:
        emptied = 0
        for item in items:
            if type(item) is _Emptied:
                emptied += item
            else:
                yield item
        self.report_emptied(emptied)

    def _worthwhile_jobs(self, asked: int | None) -> int:
        """How many workers the input is worth. A pipe gets one, so that its trees are answered as they come."""
        if asked == 1 or STANDARD_STREAM in self._files or not all(map(os.path.isfile, self._files)):
            return 1
        size = sum(os.path.getsize(file) * _PACKING ** file.endswith(COMPRESSION_SUFFIXES) for file in self._files)
        wanted = min(size // BYTES_PER_JOB, _MOST_JOBS)
        return min(wanted, asked or usable_cores()) if wanted > 1 else 1

    def _in_workers(self, work: "Work", jobs: int) -> Iterator[Any]:
        from nfc_cli.core.processes import answers_in_order
        from nfc_cli.core.search.pieces import tasks, work_on

        on_task = partial(work_on, work, self._skip_invalid)
        with closing(answers_in_order(on_task, tasks(self._files, self._encoding), jobs)) as answers:
            for task, answer in answers:
                if isinstance(answer, NfcError):  # done again here, for what comes before the error
                    yield from work(sentence for piece in task for sentence in self._read_piece(piece))
                    continue
                for piece, report in zip(task, answer[1], strict=True):
                    self._found += report.trees
                    for error in report.invalid:
                        self._skip(error)
                    for line in report.failed:
                        self._count_failed(piece.file, line)
                    if piece.is_last:
                        self._end_file(piece.file)
                yield from answer[0]
        self._report_end()

    def _report_end(self) -> None:
        self.report_skipped()
        if not self._found:
            declare_nothing_found()
            if not self._treeless_files:
                self._observer.warn("the input holds no trees")

    def trees(self, rules: Cleaning | None) -> Iterator[Tree]:
        """The trees, cleaned by these rules or, with None, as written."""
        return self.cleaned((each.tree for each in self.sentences(needs_trees=True) if each.tree), rules)

    def cleaned(self, trees: Iterable[Tree], rules: Cleaning | None) -> Iterator[Tree]:
        return self._without_emptied(_cleaned(iter, rules, trees))

    def report_emptied(self, emptied: int) -> None:
        if emptied:
            self._observer.note(f"dropped {emptied:,} tree(s) that cleaning left empty")

    def report_skipped(self) -> None:
        if self._invalid:
            self._observer.warn(f"skipped {self._invalid} invalid tree(s)")
        if self._failed:
            message = f"skipped {self._failed} empty tree(s), such as (()) or a bare root"
            self._observer.warn(message + "; the first is here" * (self._failed > 1), *self._first_failed)
        if self._treeless_files > _WARNINGS_OF_A_KIND:
            self._observer.warn(f"{self._treeless_files:,} files hold no trees")

    def read_file(self, file: str, encoding: str, on_invalid: Any, on_empty: Any) -> Iterator[LocatedTree]:
        return read_sentences(file, encoding, on_invalid, on_empty)

    def _read(self, file: str) -> Iterator[LocatedTree]:
        self._found_before_file = self._found
        return self._accounted(file, partial(self.read_file, file, self._encoding))

    def _read_piece(self, piece: "Piece") -> Iterator[LocatedTree]:
        return self._accounted(piece.file, piece.sentences, piece.is_last)

    def _accounted(
        self, file: str, read: Callable[..., Iterator[LocatedTree]], ends: bool = True
    ) -> Iterator[LocatedTree]:
        for sentence in read(self._skip if self._skip_invalid else None, partial(self._count_failed, file)):
            self._found += sentence.tree is not None
            yield sentence
        if ends:
            self._end_file(file)

    def _end_file(self, file: str) -> None:
        if self._found == self._found_before_file:
            self._treeless_files += 1
            self._observer.on_note(Note("holds no trees", file, None, self._treeless_files <= _WARNINGS_OF_A_KIND))
        self._found_before_file = self._found

    def _from_parse(self, parse: Any, number: int) -> LocatedTree:
        if parse.error:
            self._count_failed("<trees>", number)
        elif parse.tree is None and parse.words:
            raise InputError("the parse has dependencies and no tree; use a model that has phrases", "<trees>", number)
        bounds = tuple((token.start, token.end) for token in parse.tokens)
        line = number if parse.line is None else parse.line
        return LocatedTree(parse.tree, None, parse.file, line, parse.id, parse.text, bounds, parse.k_best)

    def _skip(self, error: InputError) -> None:
        self._invalid += 1
        self._observer.on_note(Note.from_error(error, is_warning=self._invalid <= _WARNINGS_OF_A_KIND))

    def _count_failed(self, file: str, line: int) -> None:
        if not self._failed:
            self._first_failed = file, line
        self._failed += 1


class _Emptied(int):
    """The number of trees that cleaning left empty, sent after the items of some work."""


def _on_cleaned(
    work: Callable[..., Iterable[Any]], rules: Cleaning | None, sentences: Iterable[LocatedTree]
) -> Iterator[Any]:
    return _cleaned(work, rules, (each.tree for each in sentences if each.tree))


def _cleaned(work: Callable[..., Iterable[Any]], rules: Cleaning | None, trees: Iterable[Tree]) -> Iterator[Any]:
    emptied = 0

    def left() -> Iterator[Tree]:
        nonlocal emptied
        for tree in trees:
            if cleaned := clean_tree(tree, rules) if rules else tree:
                yield cleaned
            else:
                emptied += 1

    yield from work(left())
    yield _Emptied(emptied)


def is_path(item: object) -> TypeGuard[PathName]:
    """Whether the item names a file or folder. Brackets in place of a name are a TypeError."""
    if isinstance(item, str) and item.lstrip().startswith("(") and not os.path.exists(item):
        raise TypeError(f"a str names a file, but {item[:40]!r} looks like a tree; read it with tree_from_string")
    return isinstance(item, str | os.PathLike)


def numbered_items(given: object, name: str) -> Iterator[tuple[str, Any]]:
    """Each item of a collection, or the lone item, with what to call it in an error."""
    if hasattr(given, "columns"):
        raise TypeError(f"{name} is a DataFrame; pass the column that holds the trees")
    if is_path(given) or _is_nltk(given) or not isinstance(given, Iterable):
        return iter([(name, given)])
    return ((f"item {number} of {name}", item) for number, item in enumerate(given, 1))


def tree_or_none(item: TreeLike, name: str) -> Tree | None:
    """The item's tree, or None if it is missing: None itself, pandas' NaN or NA, a refused Parse, or a bare root."""
    if isinstance(item, Tree):
        return item
    if _is_nltk(item):
        return _from_nltk(item, name)
    if is_parse(item):
        return item.tree
    if _is_missing(item):
        return None
    advice = "read it with tree_from_string" if isinstance(item, str) else "give a Tree, a Parse or an nltk.Tree"
    raise TypeError(f"{name} is a {type(item).__name__}, not a Tree; {advice}")


def required_tree(item: TreeLike, name: str) -> Tree:
    if (tree := tree_or_none(item, name)) is not None:
        return tree
    if item is not None and _is_missing(item):
        raise TypeError(f"{name} is NaN, as pandas gives for an empty cell, not a Tree; drop such rows with dropna()")
    what = "None" if item is None else f"a {type(item).__name__} without words"
    raise TypeError(f"{name} is {what}, not a Tree; leave it out")


def _is_missing(item: object) -> bool:
    return item is None or (isinstance(item, float) and item != item) or type(item).__name__ == "NAType"


def _is_nltk(item: object) -> bool:
    return isinstance(item, list) and hasattr(item, "label")


def _from_nltk(root: Any, name: str) -> Tree | None:
    """Convert through brackets, so that the reader's checks apply. NLTK's own writer recurses, and escapes nothing."""
    closing = object()
    pieces, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        if node is closing:
            pieces.append(")")
        elif _is_nltk(node):
            pieces.append(f"({_atom(node.label())} ")
            waiting += [closing, *reversed(node)]
        elif isinstance(node, tuple) and len(node) == 2:  # a chunker's word and tag
            pieces.append(f"({_atom(node[1])} {_atom(node[0])})")
        else:
            pieces.append(f"{_atom(node)} ")
    try:
        return next((tree for _, tree in numbered_trees(["".join(pieces)], name)), None)
    except InputError as error:
        raise InputError(f"{name}, an NLTK tree, cannot be used: {error.message}") from None


def _atom(text: object) -> str:
    return "_".join(escape_brackets(str(text)).split())
