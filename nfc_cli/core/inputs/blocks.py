"""What the reader of every format yields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

from nfc_cli.core.conllu.sentence import Sentence
from nfc_cli.core.inputs.controls import source_places, visible

Kind = Literal[
    "line",  # raw text that gives one tree
    "tokens",  # one sentence, with spaces between its tokens
    "partial",  # tokens and some brackets
    "words",  # a treebank's sentence, in `words`
    "text",  # plain running text between blank lines, in which a line break may end a heading or a paragraph
    "paragraph",  # a paragraph, heading, list item or cell of a marked-up document, whose line breaks are only wraps
]


@dataclass(frozen=True, slots=True)
class Block:
    """A stretch of input that no sentence crosses. Readers know no language, and do not split sentences."""

    text: str
    kind: Kind
    line: int = 0  # where it starts; in a format without lines, the number of its paragraph, page or row
    offset: int | None = None  # of `text` in its file or field, where it stands there unchanged
    words: Sequence[str] | None = None
    source: Sentence | None = None  # the CoNLL-U that it was read from
    record_id: str | None = None
    fields: tuple[tuple[str, Any], ...] = ()  # the record's further fields that were asked for
    starts_document: bool = False  # true of the first block of each file and of each record
    counts_lines: bool = True  # whether a line break in `text` is one in the file
    error: str | None = None  # why the reader refused it

    @property
    def is_running_text(self) -> bool:
        return self.kind in ("text", "paragraph")


def paragraphs_of(block: Block) -> Iterator[Block]:
    """The paragraphs of a block. In plain text, a single line break may end a heading or a paragraph."""
    text, line = block.text, block.line
    if block.kind != "text" or len(text.strip().splitlines()) < 2:
        yield block
        return
    from nfc_cli.core.text.line_breaks import unwrapped_spans  # slow to import

    spans, place = unwrapped_spans(visible(text)), source_places(text)
    for start, end in pairwise([0, *(place(start) for start, _ in spans[1:]), len(text)]):
        offset = None if block.offset is None else block.offset + start
        is_first = block.starts_document and not start
        yield replace(block, text=text[start:end], kind="paragraph", line=line, offset=offset, starts_document=is_first)
        line += text.count("\n", start, end) if block.counts_lines else 0
