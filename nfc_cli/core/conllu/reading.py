"""The one reader of CoNLL-U, of CoNLL-U Plus, whose header names its columns, and of `nfc parse`'s JSON lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from sys import intern
from typing import Any

from nfc_cli.core.conllu.parse_records import record_blocks
from nfc_cli.core.conllu.sentence import COLUMNS, EmptyNode, MultiwordToken, Sentence, Word
from nfc_cli.core.errors import InputError, OnInvalid, skip_or_raise
from nfc_cli.core.files import PathName, read_lines
from nfc_cli.core.trees.parse_records import holds_records

MAX_SENTENCE_WORDS = 10_000
MAX_SENTENCE_COMMENTS = 10_000
MAX_SENTENCE_LINES = 50_000
MAX_SENTENCE_CHARACTERS = 10_000_000
MAX_COLUMNS = 100

_OLD_COLUMN_NAMES = {"UPOSTAG": "UPOS", "CPOSTAG": "UPOS", "XPOSTAG": "XPOS", "POSTAG": "XPOS"}
_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")
_HASH_WORD = re.compile(r"#\S*\t")  # where FORM comes first, a row may start with a word such as `#`
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")  # as `grep --color` leaves them
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
# Much quicker than `int` and `Word`, which would be called for every word.
_small_number = {str(number): number for number in range(200)}.get
_new_tuple = tuple.__new__
_HEAD, _LINE = map(Word._fields.index, ("head", "line"))


def read_conllu(path: PathName, encoding: str = "utf-8", on_invalid: OnInvalid = None) -> Iterator[Sentence]:
    """The sentences of a file, as they arrive. A bad one raises InputError, unless `on_invalid` takes the error."""
    return parse_conllu(read_lines(path, encoding), str(path), on_invalid)


def parse_conllu(
    lines: Iterable[str], file: str, on_invalid: OnInvalid = None, for_scoring: bool = False
) -> Iterator[Sentence]:
    """Sentences read `for_scoring` are checked as usual, but are quicker to make.

    They lack their comments, DEPS and own lines, and their words are plain tuples, with the fields of a Word.
    """
    columns = COLUMNS
    is_json, lines = holds_records(lines)
    for block in record_blocks(lines, file, on_invalid) if is_json else _blocks(lines, file):
        columns = _declared_columns(block, file) or columns
        try:
            sentence = read_sentence(block, columns, file, for_scoring)
        except InputError as error:
            skip_or_raise(error, on_invalid)
            continue
        if sentence:
            yield sentence


_Block = list[tuple[int, str]]


def _blocks(lines: Iterable[str], file: str) -> Iterator[_Block]:
    """The numbered lines of each sentence. A sentence past the limits stops the reading: it may be endless."""
    block: _Block = []
    size = comments = 0
    for number, line in enumerate(chain(lines, [""]), 1):
        if "\x1b" in line:
            line = _COLOUR.sub("", line)
        line = line.strip(" \t\r\ufeff")  # a BOM inside the file comes from joining files with cat
        if not line:
            if len(block) > comments:  # a blank line may stand between a sentence and its comments
                yield block
                block, size, comments = [], 0, 0
            continue
        if "\r" in line:
            raise InputError("lines end in CR alone; save the file with LF or CRLF line ends", file, number)
        block.append((number, line))
        size += len(line)
        if line[0] == "#" and not ("\t" in line and _HASH_WORD.match(line)):
            comments += 1
        if comments > MAX_SENTENCE_COMMENTS or len(block) > MAX_SENTENCE_LINES or size > MAX_SENTENCE_CHARACTERS:
            if not any("\t" in text or text[0] == "#" for _, text in block):
                raise InputError(_describe_bad_row(block[0][1], COLUMNS), file, block[0][0])
            limits = (
                f"{MAX_SENTENCE_COMMENTS:,} comments, {MAX_SENTENCE_LINES:,} lines "
                f"or {MAX_SENTENCE_CHARACTERS:,} characters"
            )
            raise InputError(f"the sentence has more than {limits}; shorten or split it", file, block[0][0])
    if block:
        yield block


def _declared_columns(block: _Block, file: str) -> tuple[str, ...] | None:
    for number, line in block:
        if line[0] != "#":
            break
        if "global.columns" in line and (header := _HEADER.match(line)):
            names = tuple(_OLD_COLUMN_NAMES.get(name, name) for name in header[1].split())
            names = tuple(name.upper() if name.upper() in COLUMNS else name for name in names)
            if not {"ID", "FORM"} & set(names) or len(set(names)) < len(names) or len(names) > MAX_COLUMNS:
                problem = f"global.columns must name ID or FORM, each column once, and at most {MAX_COLUMNS}"
                raise InputError(f"{problem}; correct it", file, number)
            return names
    return None


def read_sentence(block: _Block, columns: tuple[str, ...], file: str, for_scoring: bool = False) -> Sentence | None:
    """None for a block that has only comments."""
    words: list[Any] = []
    multiwords: list[MultiwordToken] = []
    empty_nodes: list[EmptyNode] = []
    graph: list[str] = []
    comments: dict[str, str] = {}
    is_plus, width, expected = columns != COLUMNS, len(columns), 1
    for number, line in block:
        if line[0] == "#" and (columns[0] == "ID" or not _HASH_WORD.match(line)):
            if not for_scoring:
                key, _, value = line[1:].partition("=")
                comments[intern(key.strip())] = value.strip()
            continue
        fields = line.split("\t")
        if len(fields) != width:
            raise InputError(_describe_bad_row(line, columns), file, number)
        if is_plus:
            fields = _standard_fields(dict(zip(columns, fields, strict=True)), expected)
        identifier, form, lemma, upos, xpos, feats, head, relation, deps, misc = fields
        if _small_number(identifier) != expected and identifier != str(expected):
            if span := _RANGE.fullmatch(identifier):
                multiwords.append(MultiwordToken(int(span[1]) - 1, int(span[2]), form, misc))
            elif _EMPTY_NODE.fullmatch(identifier):
                node = Word(form, lemma, upos, xpos, feats, None, "_", misc, number)
                empty_nodes.append(EmptyNode(identifier, node, deps))
            else:
                advice = "put a blank line between sentences" if identifier == "1" else "number the words 1, 2, 3..."
                raise InputError(f"expected word {expected}, found the ID {identifier[:20]!r}; {advice}", file, number)
            continue
        if (governor := _small_number(head)) is None and head != "_":
            if not (head.isdigit() and head.isascii() and len(head) < 10):
                raise InputError(f"the HEAD {head[:20]!r} is not a word's number; use 0 for the root", file, number)
            governor = int(head)
        if not form:
            raise InputError("the FORM column is empty; write the word, or _", file, number)
        if for_scoring:
            words.append((form, lemma, upos, xpos, feats, governor, relation, misc, number))
        else:  # other callers keep the words, so each distinct tag is stored once
            upos, xpos, feats, relation = intern(upos), intern(xpos), intern(feats), intern(relation)
            words.append(_new_tuple(Word, (form, lemma, upos, xpos, feats, governor, relation, misc, number)))
            graph.append(deps)
        expected += 1
    first = block[0][0]
    if len(words) > MAX_SENTENCE_WORDS:
        raise InputError(f"the sentence has more than {MAX_SENTENCE_WORDS:,} words; split it", file, first)
    if not words:
        if block[-1][1][0] != "#":
            raise InputError("the sentence has only ranges and empty nodes; add its words", file, first)
        return None
    _check_heads(words, file)
    written = "" if for_scoring else "\n".join([line for _, line in block])
    enhanced = tuple(map(intern, graph)) if graph.count("_") < len(graph) else ()
    tokens = _fitting(multiwords, len(words)) if multiwords else ()
    return Sentence(tuple(words), comments, file, first, tokens, written, columns, enhanced, tuple(empty_nodes))


def _standard_fields(row: dict[str, str], position: int) -> list[str]:
    """The ten columns. Any others join MISC, where expressions can reach them."""
    extras = [f"{name}={value}" for name, value in row.items() if name not in COLUMNS and value not in ("_", "*", "")]
    if extras:
        row["MISC"] = "|".join(extras if row.get("MISC", "_") == "_" else [row["MISC"], *extras])
    row.setdefault("ID", str(position))
    return [row.get(name, "_") for name in COLUMNS]


def _fitting(multiwords: list[MultiwordToken], length: int) -> tuple[MultiwordToken, ...]:
    """Drop any multiword token that overlaps another or runs past the end. Such tokens only affect the spelling."""
    kept: list[MultiwordToken] = []
    for token in multiwords:
        if (kept[-1].end if kept else 0) <= token.start < token.end <= length:
            kept.append(token)
    return tuple(kept)


def _describe_bad_row(line: str, columns: tuple[str, ...]) -> str:
    found, fields = line.count("\t") + 1, line.split()
    if line.startswith("("):
        return "this looks like bracketed trees, not CoNLL-U; `nfc patterns` and `nfc trees` read them"
    if line.startswith('{"'):
        return "this looks like JSON lines amid CoNLL-U; keep each format in a file of its own"
    if found < len(columns) <= len(fields) and line[0].isdigit() and "_" in fields:
        return "the columns are separated by spaces; CoNLL-U needs tabs"
    if found == 1:
        return "this looks like plain text, not CoNLL-U; give a treebank with one word a line, in ten columns"
    if columns != COLUMNS:
        return f"the line has {found} columns, but global.columns names {len(columns)}; write _ for an empty one"
    return (
        f"the line has {found} columns; CoNLL-U has {len(COLUMNS)}, separated by tabs, with _ for an empty one. "
        "For other columns, name them all in a first line such as `# global.columns = ID FORM UPOS HEAD DEPREL`"
    )


def _check_heads(words: list[Any], file: str) -> None:
    """Every word's chain of heads must end at a root."""
    length = len(words)
    reached_from = [-1] + [0] * length
    for start in range(1, length + 1):
        position = start
        while not reached_from[position]:
            reached_from[position] = start
            word = words[position - 1]
            position = word[_HEAD] or 0
            if position > length:
                problem = f"the HEAD {position} is out of range: the sentence has {length} words; correct it"
                raise InputError(problem, file, word[_LINE])
        if reached_from[position] == start:
            problem = f"word {position} depends on itself through a cycle of heads; correct a HEAD"
            raise InputError(problem, file, words[position - 1][_LINE])
