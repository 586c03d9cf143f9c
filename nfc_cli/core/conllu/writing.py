"""Sentences as CoNLL-U."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import takewhile

from nfc_cli.core.conllu.sentence import COLUMNS, ERROR_COMMENT, PARSER_COMMENT, Sentence, Word

_REPLACED = (PARSER_COMMENT, ERROR_COMMENT)  # they speak of an earlier parse


def conllu_blocks(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Each sentence's own lines and a blank one, under a new header wherever the columns change."""
    columns = COLUMNS
    for sentence in sentences:
        is_declared = sentence.columns == columns or "global.columns" in sentence.comments
        columns = sentence.columns
        header = "" if is_declared else f"# global.columns = {' '.join(columns)}\n"
        yield f"{header}{sentence.conllu}\n\n"


def parsed_block(sentence: Sentence, defaults: Mapping[str, str], parser: str) -> str:
    """A sentence that `parser` annotated, with its own comments and those of `defaults` that it lacks."""
    own = sentence.comments
    added = {**defaults, "text": sentence.text, PARSER_COMMENT: parser}
    lines = []
    if own:
        added = {key: value for key, value in added.items() if key in _REPLACED or not own.get(key)}
        comments = takewhile(lambda line: _key(line) in own, sentence.conllu.split("\n"))
        lines = [line for line in comments if _key(line) not in ("global.columns", *_REPLACED, *added)]
    lines += [f"# {key} = {' '.join(value.split())}" for key, value in added.items()]
    rows = [
        f"{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{'_' if head is None else head}\t{relation}\t_\t{misc}"
        for number, (form, lemma, upos, xpos, feats, head, relation, misc, _) in enumerate(sentence.words, 1)
    ]
    for token in reversed(sentence.multiwords):
        rows.insert(token.start, "\t".join((f"{token.start + 1}-{token.end}", token.form, *"_______", token.misc)))
    return unicodedata.normalize("NFC", "\n".join(lines + rows)) + "\n\n"  # the format demands NFC


def unparsed_sentence(forms: Iterable[str]) -> Sentence:
    return Sentence(tuple(Word(form, "_", "_", "_", "_", None, "_", "_", 0) for form in forms), {}, "", 0)


def without_annotation(sentence: Sentence) -> Sentence:
    blank = unparsed_sentence(word.form for word in sentence.words).words
    return replace(
        sentence, words=tuple(new._replace(misc=old.misc) for old, new in zip(sentence.words, blank, strict=True))
    )


def _key(line: str) -> str | None:
    return line[1:].partition("=")[0].strip() if line.startswith("#") else None
