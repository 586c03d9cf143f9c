"""The one reader of CoNLL-U."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from sys import intern
from typing import NamedTuple

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import PathName, read_lines

CONLLU_SUFFIXES = (".conllu", ".conll")
MAX_SENTENCE_WORDS = 10_000
_COLUMNS = 10
_NUMBER = re.compile(r"[0-9]{1,9}")
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")


class Word(NamedTuple):
    """A syntactic word. `head` counts from 1, is 0 for the root, and None where the file gives none."""

    form: str
    lemma: str
    upos: str
    feats: str
    head: int | None
    relation: str
    misc: str
    line: int


@dataclass(frozen=True, slots=True)
class Sentence:
    """The words of a sentence, without multiword ranges and empty nodes, and its `# key = value` comments."""

    words: tuple[Word, ...]
    comments: Mapping[str, str]
    file: str
    line: int


def read_conllu(path: PathName, encoding: str = "utf-8") -> Iterator[Sentence]:
    """The sentences of a file, as they arrive. A malformed one raises InputError with its line."""
    return parse_conllu(read_lines(path, encoding), str(path))


def parse_conllu(lines: Iterable[str], file: str) -> Iterator[Sentence]:
    words: list[Word] = []
    comments: dict[str, str] = {}
    first = 0
    for number, line in enumerate(lines, 1):
        line = line.strip(" \t\r\ufeff")  # a BOM inside the file comes from joining files with cat
        if not line:
            if words:
                yield _checked(Sentence(tuple(words), comments, file, first))
                words, comments, first = [], {}, 0
            continue
        if "\r" in line:
            raise InputError("lines end in CR alone; save the file with LF or CRLF line ends", file, number)
        first = first or number
        if line[0] == "#":
            key, _, value = line[1:].partition("=")
            comments[intern(key.strip())] = value.strip()
        elif word := _read_word(line, len(words) + 1, file, number):
            words.append(word)
            if len(words) > MAX_SENTENCE_WORDS:
                raise InputError(f"the sentence has more than {MAX_SENTENCE_WORDS:,} words; split it", file, first)
    if words:
        yield _checked(Sentence(tuple(words), comments, file, first))


def _read_word(line: str, expected: int, file: str, number: int) -> Word | None:
    columns = line.split("\t")
    if len(columns) != _COLUMNS:
        raise InputError(_describe_bad_row(line, len(columns)), file, number)
    identifier, form, lemma, upos, _, feats, head, relation, _, misc = columns
    if identifier != str(expected):
        if _RANGE_OR_EMPTY_NODE.fullmatch(identifier):
            return None
        advice = "put a blank line between sentences" if identifier == "1" else "number the words 1, 2, 3..."
        raise InputError(f"expected word {expected}, found the ID {identifier[:20]!r}; {advice}", file, number)
    if head != "_" and not _NUMBER.fullmatch(head):
        raise InputError(f"the HEAD {head[:20]!r} is not a word's number; use 0 for the root", file, number)
    if not form:
        raise InputError("the FORM column is empty; write the word, or _", file, number)
    governor = None if head == "_" else int(head)
    return Word(
        intern(form), intern(lemma), intern(upos), intern(feats), governor, intern(relation), intern(misc), number
    )


def _describe_bad_row(line: str, columns: int) -> str:
    if line.startswith("("):
        return "this looks like bracketed trees, not CoNLL-U; `nfc patterns` and `nfc trees` read them"
    fields = line.split()
    if columns < _COLUMNS <= len(fields) and line[0].isdigit() and "_" in fields:
        return "the columns are separated by spaces; CoNLL-U needs tabs"
    if columns == 1:
        return "this looks like plain text, not CoNLL-U; give a treebank with one word a line, in ten columns"
    return f"the line has {columns} columns; CoNLL-U has {_COLUMNS}, separated by tabs, with _ for an empty one"


def _checked(sentence: Sentence) -> Sentence:
    """The sentence, if every word's chain of heads ends at a root."""
    words = sentence.words
    reached_from = [0] * (len(words) + 1)
    for start in range(1, len(words) + 1):
        position = start
        while position and not reached_from[position]:
            reached_from[position] = start
            word = words[position - 1]
            position = word.head or 0
            if position > len(words):
                problem = f"the HEAD {position} is out of range: the sentence has {len(words)} words; correct it"
                raise InputError(problem, sentence.file, word.line)
        if position and reached_from[position] == start:
            problem = f"word {position} depends on itself through a cycle of heads; correct a HEAD"
            raise InputError(problem, sentence.file, words[position - 1].line)
    return sentence
