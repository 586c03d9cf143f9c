"""The one reader of bracketed trees."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import PathName, read_lines
from nfc_cli.core.trees.tree import ROOT_WRAPPERS, Tree

TREEBANK_SUFFIXES = (".trees", ".tree", ".mrg", ".ptb", ".psd", ".gld", ".penn", ".parse", ".fid")
MAX_TREE_LINES = 100_000

# Any space separates nodes, but only ASCII space ends a word: `4\u00a0000` is one leaf.
_LEAF = re.compile(r"\(\s*+([^\s()]++)(?:\s+(?=[^\s()])|[ \t])([^ \t\r\n()]++)\s*\)")
_GAP = re.compile(r"([\s)]*+)((?:\([^()]*+)*+)")
_EMPTY_NODE = re.compile(r"\(\s*+[^\s()]*+\s*+\)")
_OPENING = re.compile(r"\(([^\s()]*)")
_COMMENT = re.compile(r"\s*(\*x\*|#|%|;|//|/\*|<)")
_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?\t.*\t.*\t")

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
    for number, text in _blocks(lines):
        try:
            trees = _parse_block(text, file, number)
        except InputError as error:
            if on_invalid is None:
                raise
            on_invalid(error)
        else:
            yield from trees


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Group lines into blocks whose brackets balance, or that should have."""
    pending: list[str] = []
    depth = first = 0
    for number, line in enumerate(lines, 1):
        if pending and (_starts_another_tree(line, pending) or len(pending) > MAX_TREE_LINES):
            yield from _split_unclosed(pending, first)
            pending = []
        if not pending:
            if not line.startswith("(") and (not line.strip() or _COMMENT.match(line)):
                continue
            depth, first = 0, number
        depth += line.count("(") - line.count(")")
        pending.append(line)
        if depth <= 0:
            yield first, "\n".join(pending)
            pending = []
    yield from _split_unclosed(pending, first)


def _starts_another_tree(line: str, pending: list[str]) -> bool:
    """Whether an unindented line opens as a root does, though the tree before it has words and is still open."""
    opening = _OPENING.match(line)
    if opening is None or not any(")" in earlier for earlier in pending):
        return False
    root = _OPENING.search(pending[0])
    return opening[1] in ROOT_WRAPPERS or (root is not None and opening[1] == root[1])


def _split_unclosed(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
    """Part an unclosed tree from the good ones that it ran into."""
    starts = [index for index, line in enumerate(lines) if index == 0 or line.startswith("(")]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield first + start, "\n".join(lines[start:end])


@lru_cache(maxsize=20_000)
def _read_gap(gap: str) -> tuple[int, tuple[str, ...]] | None:
    """How many phrases the text between two leaves closes, and the labels that it opens. None if it is malformed."""
    match = _GAP.fullmatch(gap) or _GAP.fullmatch(_without_empty_nodes(gap))
    if match is None:
        return None
    labels = tuple(label.strip() for label in match[2].split("(")[1:])
    return None if any(len(label.split()) > 1 for label in labels) else (match[1].count(")"), labels)


def _without_empty_nodes(gap: str) -> str:
    for _ in range(10):  # bounded, so that thousands of nested empty brackets are refused quickly
        gap = _EMPTY_NODE.sub("", gap)
    return gap


def _parse_block(text: str, file: PathName, line: int) -> list[tuple[int, Tree]]:
    # The stretches between leaves repeat endlessly in a treebank, so each is analysed once.
    parts = _LEAF.split(text)
    tags, words = parts[1::3], parts[2::3]
    trees: list[tuple[int, Tree]] = []
    labels: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    open_phrases: list[int] = []
    first_word = 0

    def fail(message: str, word: int) -> InputError:
        return InputError(message, file, line + "".join(parts[: 3 * word]).count("\n"))

    for position, gap in enumerate(parts[::3]):
        brackets = _read_gap(gap)
        if brackets is None:
            stray = _STRAY.search(gap)
            error = fail(_describe_stray_text(text, gap), position)
            raise InputError(
                error.message, file, (error.line or line) + gap.count("\n", 0, stray.end() if stray else 0)
            )
        closed, opened = brackets
        if closed > len(open_phrases):
            raise fail("a closing bracket has no opening one; remove it", position)
        length = position - first_word
        while closed:
            ends[open_phrases.pop()] = length
            closed -= 1
        if length and not open_phrases:
            phrases = tuple(zip(labels, starts, ends, strict=True))
            trees.append((line, Tree(tuple(words[first_word:position]), tuple(tags[first_word:position]), phrases)))
            labels, starts, ends, first_word, length = [], [], [], position, 0
        for label in opened:
            open_phrases.append(len(labels))
            labels.append(label)
            starts.append(length)
            ends.append(length)
    if open_phrases:
        raise InputError(f"the tree is not closed; add {len(open_phrases)} closing bracket(s)", file, line)
    if not trees:
        raise InputError("the tree has no words; remove it", file, line)
    return trees


_STRAY = re.compile(r"(?:^|[^\s(]\s|\))\s*+[^\s()]")


def _describe_stray_text(block: str, gap: str) -> str:
    if _CONLLU_ROW.match(block):
        return "this looks like CoNLL-U, not bracketed trees; `nfc rules` and `nfc parse --input conllu` read it"
    if not block.lstrip().startswith("(") and not _LEAF.search(block):
        return "this looks like plain text, not bracketed trees; `nfc parse` turns text into trees"
    excerpt = " ".join(gap.split()).lstrip(") ")
    return f"malformed tree near {excerpt[-60:]!r}; each word needs brackets and a tag of its own, as in (NN word)"
