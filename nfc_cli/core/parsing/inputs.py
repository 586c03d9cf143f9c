"""The sentences of a file, in each input mode, as they arrive."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import MAX_LINE_LENGTH, OverlongLine
from nfc_cli.core.grammar.conllu import parse_conllu
from nfc_cli.core.parsing.partial import Bracket
from nfc_cli.core.text.sentences import split_sentences
from nfc_cli.core.trees.cleaning import clean_tree
from nfc_cli.core.trees.reading import InvalidTreeHandler, numbered_trees

_LONG_LINE = f"the line is longer than {MAX_LINE_LENGTH:,} characters; split it"
_LONG_PARAGRAPH = (
    f"the paragraph is longer than {MAX_LINE_LENGTH:,} characters; put blank lines in it, "
    "or use --input lines if each line is a sentence"
)
_TREEBANK_OPENINGS = {
    ("bracketed trees", "trees"): re.compile(r"\s*\(\s*[A-Z\d]*\s*\([A-Z][^\s()]*\s*(\([^\s()]|$)"),
    ("CoNLL-U", "conllu"): re.compile(r"# (sent_id =|text =|newdoc|global\.columns)|1(-\d+)?(\t[^\t]+){9}$"),
}


@dataclass(frozen=True, slots=True)
class Passage:
    """One sentence before it is parsed. If its `words` are given, `text` joins them with spaces."""

    text: str
    line: int = 0
    offset: int | None = None
    words: Sequence[str] | None = None
    brackets: Sequence[Bracket] = ()
    error: str | None = None  # why the reader refused it


def given_words(words: Sequence[str], line: int = 0) -> Passage:
    return Passage(" ".join(words), line, words=words)


def line_passages(lines: Iterable[str]) -> Iterator[Passage]:
    for number, line in enumerate(lines, 1):
        yield Passage("", number, error=_LONG_LINE) if isinstance(line, OverlongLine) else Passage(line, number)


def refusing_treebanks(passages: Iterable[Passage], file: str) -> Iterator[Passage]:
    """Stop a treebank from being parsed as if its markup were words."""
    for passage in passages:
        if passage.line == 1:
            for (name, mode), opening in _TREEBANK_OPENINGS.items():
                if opening.match(passage.text[:1000]):
                    advice = f"use --input {mode} to parse its words, or --input lines if it is text"
                    raise InputError(f"this looks like {name}, not plain text; {advice}", file, 1)
        yield passage


def tree_passages(lines: Iterable[str], file: str, on_invalid: InvalidTreeHandler | None) -> Iterator[Passage]:
    for number, tree in numbered_trees(lines, file, on_invalid):
        if cleaned := clean_tree(tree):
            yield given_words(cleaned.words, number)


def conllu_passages(lines: Iterable[str], file: str) -> Iterator[Passage]:
    for sentence in parse_conllu(lines, file):
        yield given_words([word.form for word in sentence.words], sentence.line)


def text_passages(lines: Iterable[str], language: str | None) -> Iterator[Passage]:
    """The sentences of running text. The lines must keep their ends, for the offsets to be right."""
    for paragraph, line, offset in _paragraphs(lines):
        if paragraph is None:
            yield Passage("", line, offset, error=_LONG_PARAGRAPH)
            continue
        counted = 0
        for start, end in split_sentences(paragraph, language):
            line += paragraph.count("\n", counted, start)
            counted = start
            yield Passage(paragraph[start:end], line, offset + start)


def _paragraphs(lines: Iterable[str]) -> Iterator[tuple[str | None, int, int]]:
    """Each run of lines that are not blank, with its first line and offset. One that is too long is None."""
    held: list[str] | None = []  # None while the rest of a long paragraph is skipped
    first_line = start = position = 0
    for number, line in enumerate(chain(lines, [""]), 1):
        is_overlong = isinstance(line, OverlongLine)
        if not (is_overlong or line.strip()):
            if held:
                yield "".join(held), first_line, start
            held = []
        elif held is not None:
            if not held:
                first_line, start = number, position
            held.append(line)
            if is_overlong or position - start + len(line.rstrip()) > MAX_LINE_LENGTH:
                held = None
                yield None, first_line, start
        position += line.length if isinstance(line, OverlongLine) else len(line)
