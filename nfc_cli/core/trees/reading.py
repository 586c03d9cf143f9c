"""The one reader of bracketed trees."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import PathName, read_lines
from nfc_cli.core.trees.faults import gap_fault, other_format
from nfc_cli.core.trees.tree import ROOT_WRAPPERS, Tree

TREEBANK_SUFFIXES = (".trees", ".tree", ".mrg", ".ptb", ".psd", ".gld", ".penn", ".parse", ".fid")
MAX_TREE_LINES = 100_000

# Any space separates nodes, but only ASCII space ends a word: `4\u00a0000` is one leaf.
_LEAF = re.compile(r"\(\s*+([^\s()]++)(?:\s+(?=[^\s()])|[ \t])([^ \t\r\n()]++)\s*\)")
_GAP = re.compile(r"([\s)]*+)((?:\([^()]*+)*+)")
_EMPTY_PHRASE = re.compile(r"\([^\W\d_][^\s()]*+\s++\)")  # `(NP )`, as NLTK writes it; `(dog)` may be a word
_OPENING = re.compile(r"\(([^\s()]*)")
_COMMENT = re.compile(r"\s*(\*x\*|#|%|;|//|/\*|<)")

InvalidTreeHandler = Callable[[InputError], None]


def read_trees(path: PathName, encoding: str = "utf-8", on_invalid: InvalidTreeHandler | None = None) -> Iterator[Tree]:
    """The trees of a file, as written. A bad tree raises InputError, unless `on_invalid` takes the error."""
    return (tree for _, tree in numbered_trees(read_lines(path, encoding), path, on_invalid))


def tree_from_string(text: str) -> Tree:
    """The single tree that `text` holds."""
    trees = [tree for _, tree in numbered_trees(text.split("\n"), "<string>")]
    if len(trees) != 1:
        raise InputError(f"expected one tree, found {len(trees)}", "<string>")
    return trees[0]


def numbered_trees(
    lines: Iterable[str], file: PathName, on_invalid: InvalidTreeHandler | None = None
) -> Iterator[tuple[int, Tree]]:
    """Each tree with the line on which it starts. Trees may share a line or run over many."""
    for line, block in _blocks(lines):
        try:
            trees = _parse_block(block)
        except _Fault as fault:
            offset, cause = fault.args
            error = InputError(other_format(block) or cause, file, line + block.count("\n", 0, offset))
            if on_invalid is None:
                raise error from None
            on_invalid(error)
            continue
        if len(trees) == 1:
            yield line, trees[0]
        else:
            yield from zip(_first_lines(block, line, trees), trees, strict=True)


class _Fault(Exception):
    """An offset in a block, and what is wrong there."""


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Group lines into blocks whose brackets balance, or that should have."""
    pending: list[str] = []
    depth = first = 0
    has_words = False
    for number, line in enumerate(lines, 1):
        if pending and (len(pending) >= MAX_TREE_LINES or (has_words and _starts_afresh(line, pending[0], depth))):
            yield from _finished(pending, first, depth)
            pending = []
        if not pending:
            if not line.startswith("(") and (not line.strip() or _COMMENT.match(line)):
                continue
            depth, first, has_words = 0, number, False
        closed = line.count(")")
        depth += line.count("(") - closed
        if depth <= 0 and not pending:
            yield number, line
        else:
            pending.append(line)
            has_words = has_words or closed > 0
    yield from _finished(pending, first, depth)


def _starts_afresh(line: str, first_line: str, depth: int) -> bool:
    """Whether `line` is no part of the block that began with `first_line` and still has `depth` open brackets."""
    if depth <= 0:
        # An indented rest shows that a spare bracket closed the tree early. Its pieces must not pass for trees.
        return not line.lstrip().startswith(("(", ")")) or _indent(line) <= _indent(first_line)
    opening = _OPENING.match(line)
    if opening is None:
        return False
    root = _OPENING.search(first_line)
    return opening[1] in ROOT_WRAPPERS or (root is not None and opening[1] == root[1])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _finished(lines: list[str], first: int, depth: int) -> Iterator[tuple[int, str]]:
    """The block or, if it is an unclosed tree, that tree and the good ones that it ran into."""
    starts = [index for index, line in enumerate(lines) if index == 0 or (depth > 0 and line.startswith("("))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield first + start, "\n".join(lines[start:end])


@lru_cache(maxsize=20_000)
def _read_gap(gap: str) -> tuple[int, tuple[str, ...]] | None:
    """How many phrases the text between two leaves closes, and the labels that it opens. None if it is malformed."""
    match = _GAP.fullmatch(gap) or _GAP.fullmatch(_without_empty_phrases(gap))
    if match is None:
        return None
    labels = tuple(label.strip() for label in match[2].split("(")[1:])
    return None if any(len(label.split()) > 1 for label in labels) else (match[1].count(")"), labels)


def _without_empty_phrases(gap: str) -> str:
    for _ in range(10):  # bounded, so that thousands of nested empty brackets are refused quickly
        gap = _EMPTY_PHRASE.sub("", gap)
    return gap


def _parse_block(block: str) -> list[Tree]:
    # The stretches between leaves repeat endlessly in a treebank, so each is analysed once.
    parts = _LEAF.split(block)
    tags, words = parts[1::3], parts[2::3]
    trees: list[Tree] = []
    labels: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    open_phrases: list[int] = []
    first_word = 0
    for position, gap in enumerate(parts[::3]):
        brackets = _read_gap(gap)
        if brackets is None or brackets[0] > len(open_phrases):
            raise _fault_in_gap(block, position, gap, len(open_phrases))
        closed, opened = brackets
        length = position - first_word
        while closed:
            ends[open_phrases.pop()] = length
            closed -= 1
        if length and not open_phrases:
            phrases = tuple(zip(labels, starts, ends, strict=True))
            trees.append(Tree(tuple(words[first_word:position]), tuple(tags[first_word:position]), phrases))
            labels, starts, ends, first_word, length = [], [], [], position, 0
        for label in opened:
            open_phrases.append(len(labels))
            labels.append(label)
            starts.append(length)
            ends.append(length)
    if open_phrases:
        raise _Fault(0, f"the tree is not closed; add {len(open_phrases)} closing bracket(s)")
    if not trees:
        raise _Fault(0, "the tree has no words; remove it")
    return trees


def _fault_in_gap(block: str, position: int, gap: str, open_phrases: int) -> _Fault:
    start = next(islice(_LEAF.finditer(block), position - 1, None)).end() if position else 0
    if _read_gap(gap) is None:
        offset, cause = gap_fault(gap)
        return _Fault(start + offset, cause)
    spare = len(gap) - len(gap.split(")", open_phrases + 1)[-1])
    return _Fault(start + spare, "a closing bracket has no opening one; remove the spare one, here or above")


def _first_lines(block: str, line: int, trees: list[Tree]) -> Iterator[int]:
    """The line on which each of a block's trees starts."""
    leaves = _LEAF.finditer(block)
    counted = after_tree = 0
    for tree in trees:
        start = block.index("(", after_tree)
        line += block.count("\n", counted, start)
        yield line
        counted, after_tree = start, next(islice(leaves, len(tree.words) - 1, None)).end()
