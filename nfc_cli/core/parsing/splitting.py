"""From passages to the stretches of text that each give one parse, with their sentences and tokens."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from nfc_cli.core.conllu.multiwords import Segmented
from nfc_cli.core.inputs.controls import controls_as_spaces, source_places, visible, without_terminal_codes
from nfc_cli.core.parsing.options import SPLIT_AT_SPACES
from nfc_cli.core.parsing.passages import Passage, cuts_of
from nfc_cli.core.parsing.segmenter import RuleSegmenter, Segmenter
from nfc_cli.core.text.sentences import split_line

_BETWEEN_LONE_CRS = re.compile(r"(?>[^\r]++|\r\n)++")
_AT_SPACES = RuleSegmenter(SPLIT_AT_SPACES)
# To find the boundary nearest to a cut, the segmenter reads this far on each side. It is not trusted near the edges.
_WINDOW, _EDGE = 600, 200


@dataclass(slots=True)
class Stretch:
    """A line, a treebank's sentence, or one sentence of running text. Its tokens' offsets are places in `text`."""

    passage: Passage
    text: str
    line: int
    offset: int | None = None
    sentences: list[Segmented] = field(default_factory=list)
    is_first: bool = True  # in its block
    first_tokens: Segmented | None = None  # those of the segmenter that found the sentence, if another cut it again


def split_passages(
    passages: Sequence[Passage], segmenter: Segmenter | None, language: str | None, splitter: Segmenter | None = None
) -> list[list[Stretch]]:
    """The stretches of each passage. Only raw text needs the `segmenter`.

    With a `splitter`, that finds the sentences of running text, and the `segmenter` only their tokens.
    """
    found: list[list[Stretch]] = [[] for _ in passages]
    lines: list[Stretch] = []
    paragraphs: list[int] = []
    for index, passage in enumerate(passages):
        block = passage.block
        if block.error:
            found[index] = [Stretch(passage, block.text, block.line, block.offset)]
        elif block.is_running_text:
            paragraphs.append(index)
        elif block.kind == "line":
            found[index] = [Stretch(passage, without_terminal_codes(block.text), block.line)]
            lines += found[index]
        else:
            found[index] = [Stretch(passage, block.text, block.line, sentences=_given_sentence(passage))]
    if lines or paragraphs:
        assert segmenter
        _split_lines(lines, segmenter, language)
        split = _split_paragraphs([passages[index] for index in paragraphs], splitter or segmenter, language)
        for index, stretches in zip(paragraphs, split, strict=True):
            found[index] = stretches
        if splitter:
            _cut_again([one for index in paragraphs for one in found[index] if one.sentences], segmenter, language)
    return found


def tokenise_spans(
    spans: Sequence[tuple[str, int, int]], segmenter: Segmenter, language: str | None
) -> list[Segmented]:
    """The tokens of each sentence, which is given as a text with a start and an end."""
    texts = [controls_as_spaces(text[start:end]) for text, start, end in spans]
    segmented = zip(segmenter.segment(texts, language, one_sentence=True), spans, strict=True) if texts else ()
    return [sentences[0].shifted(start) if sentences else Segmented([], []) for sentences, (_, start, _) in segmented]


def _given_sentence(passage: Passage) -> list[Segmented]:
    if (words := passage.block.words) is None:
        return _AT_SPACES.segment([passage.block.text], None, one_sentence=True)[0]
    bounds, start = [], 0
    for word in words:
        bounds.append((start, start + len(word)))
        start += len(word) + 1
    return [Segmented(list(words), bounds)] if words else []


def _split_lines(lines: Sequence[Stretch], segmenter: Segmenter, language: str | None) -> None:
    """Fill in each line's sentences. A line is meant as one, so only the cautious rules may find several."""
    spans = [
        (line, piece.start() + start, piece.start() + end)
        for line in lines
        for piece in _BETWEEN_LONE_CRS.finditer(controls_as_spaces(line.text))
        for start, end in split_line(piece[0], language)
    ]
    tokenised = tokenise_spans([(line.text, start, end) for line, start, end in spans], segmenter, language)
    for (line, _, _), tokens in zip(spans, tokenised, strict=True):
        if tokens:
            line.sentences.append(tokens)


def _cut_again(stretches: Sequence[Stretch], segmenter: Segmenter, language: str | None) -> None:
    tokenised = tokenise_spans([(one.text, 0, len(one.text)) for one in stretches], segmenter, language)
    for stretch, tokens in zip(stretches, tokenised, strict=True):
        [stretch.first_tokens] = stretch.sentences
        stretch.sentences = [tokens or stretch.first_tokens]


def _split_paragraphs(
    passages: Sequence[Passage], segmenter: Segmenter, language: str | None
) -> Iterator[list[Stretch]]:
    boundary_near = lru_cache(partial(_boundary_near, segmenter, language))
    extents = [_extent(passage, boundary_near) for passage in passages]
    texts = [passage.block.text[start:end] for passage, (start, end) in zip(passages, extents, strict=True)]
    segmented = segmenter.segment([visible(text) for text in texts], language) if texts else []
    for passage, (start, _), text, sentences in zip(passages, extents, texts, segmented, strict=True):
        yield list(_sentences(passage, start, text, sentences))


def _sentences(passage: Passage, first: int, text: str, sentences: list[Segmented]) -> Iterator[Stretch]:
    """`text` starts at `first` in the passage's block. A document without a word still gets a stretch."""
    block, shown, place = passage.block, without_terminal_codes(text), source_places(text)
    line, counted = block.line, 0
    for number, tokens in enumerate(sentences):
        start, end = tokens.start, tokens.end
        at = first + place(start)
        if block.counts_lines:
            line, counted = line + block.text.count("\n", counted, at), at
        offset = None if block.offset is None else block.offset + at
        yield Stretch(passage, shown[start:end], line, offset, [tokens.shifted(-start)], not (first or number))
    if not sentences and not first and block.starts_document:
        yield Stretch(passage, "", block.line, block.offset)


def _extent(passage: Passage, boundary_near: Callable[[str, int], int | None]) -> tuple[int, int]:
    """A part's start and end, moved to sentence boundaries that its neighbours find too, in whichever worker.

    If there is no boundary near a cut, the earlier part takes over the later one.
    """
    text = passage.block.text
    start, end = passage.part or (0, len(text))
    first = boundary_near(text, start) if start else 0
    if first is None:
        return start, start
    boundaries = (boundary_near(text, cut) for cut in cuts_of(text) if cut >= end)
    return first, next((boundary for boundary in boundaries if boundary is not None), len(text))


def _boundary_near(segmenter: Segmenter, language: str | None, text: str, cut: int) -> int | None:
    window = text[cut - _WINDOW : cut + _WINDOW]
    [sentences] = segmenter.segment([visible(window)], language)
    place = source_places(window)
    distances = (place(tokens.start) - _WINDOW for tokens in sentences[1:])
    nearest = min(distances, key=abs, default=_WINDOW)
    return cut + nearest if abs(nearest) <= _WINDOW - _EDGE else None
