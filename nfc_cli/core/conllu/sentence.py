"""A sentence with its dependencies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

COLUMNS: tuple[str, ...] = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
UPOS_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
PARSER_COMMENT = "parser"  # names the program whose output a sentence is
ERROR_COMMENT = "parser_error"


class Word(NamedTuple):
    """A syntactic word. `head` counts from 1, is 0 for the root, and None where the file gives none."""

    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int | None
    relation: str
    misc: str
    line: int


def words_from(*columns: Iterable[object]) -> list[Word]:
    """Build words from one column for each field, in a third of the time that calling `Word` takes."""
    return list(map(tuple.__new__, repeat(Word), zip(*columns, strict=True)))


class MultiwordToken(NamedTuple):
    """How `words[start:end]` are written together, as French `de le` is written `du`."""

    start: int
    end: int
    form: str
    misc: str


class EmptyNode(NamedTuple):
    """A node of the enhanced graph alone, with an ID such as `8.1`."""

    id: str
    word: Word
    deps: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """The words of a sentence, without empty nodes, and its `# key = value` comments."""

    words: tuple[Word, ...]
    comments: Mapping[str, str]
    file: str
    line: int
    multiwords: tuple[MultiwordToken, ...] = ()
    conllu: str = field(default="", repr=False)  # its own lines, with the empty nodes and the enhanced graph
    columns: tuple[str, ...] = field(default=COLUMNS, repr=False)
    deps: tuple[str, ...] = field(default=(), repr=False)  # each word's DEPS, if any word has one
    empty_nodes: tuple[EmptyNode, ...] = field(default=(), repr=False)

    @property
    def text(self) -> str:
        """The sentence as it is written: its `# text`, or else its tokens."""
        if stated := self.comments.get("text"):
            return stated
        tokens: list[Word | MultiwordToken] = list(self.words)
        for token in reversed(self.multiwords):
            tokens[token.start : token.end] = [token]
        return "".join([one.form if "SpaceAfter=No" in one.misc else one.form + " " for one in tokens]).rstrip(" ")
