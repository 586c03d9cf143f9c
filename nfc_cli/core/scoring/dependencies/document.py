"""A treebank as one run of characters, in which its sentences, tokens and words have their places."""

import re
import unicodedata
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from nfc_cli.core.conllu.sentence import Sentence
from nfc_cli.core.errors import InputError
from nfc_cli.core.treebank.columns import Column, ColumnBuilder, Indices, Mask

ROOT, NO_HEAD = -1, -2
_QUOTED_CHARACTERS = 20
_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # Unicode's category Zs


@dataclass(frozen=True)
class Document:
    """`text` is the tokens without spaces. They follow each other in it, as sentences do, so their ends place them.

    From `starts` on there is an entry a word. The words of a multiword token each have the whole token's place.
    """

    name: str
    text: str
    token_ends: Indices
    sentence_ends: Indices
    files: list[str]  # of each sentence
    starts: Indices
    ends: Indices
    in_multiword: Mask
    multiword_forms: dict[int, str]
    heads: Indices  # indices of words, or ROOT or NO_HEAD
    sentence_of: Indices
    lines: Indices
    lemma: Column
    upos: Column
    xpos: Column
    feats: Column
    relation: Column

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def universal_relation(self) -> Column:
        return self.relation.map(lambda relation: relation.partition(":")[0])

    def spelling(self, word: int) -> str:
        """The word in lower case. Words in and around multiword tokens are aligned by this."""
        if word in self.multiword_forms:
            return self.multiword_forms[word].lower()
        return self.text[self.starts[word] : self.ends[word]].lower()

    def place(self, word: int | np.integer) -> tuple[str, int]:
        """The word's file and line."""
        return self.files[self.sentence_of[word]], int(self.lines[word])


def lay_out(sentences: Iterable[Sentence], name: str) -> Document:
    lemma, upos, xpos, feats, relation = (ColumnBuilder() for _ in range(5))
    multiword_forms: dict[int, str] = {}
    texts, files, lengths = list[str](), list[str](), list[int]()
    piece_sizes, given_heads, lines = list[int](), list[int | None](), array("q")
    for sentence in sentences:  # one at a time, while its strings are still in the processor's cache
        forms, lemmas, tags, own_tags, features, governors, relations, _, numbers = zip(*sentence.words, strict=True)
        lemma.extend(lemmas)
        upos.extend(tags)
        xpos.extend(own_tags)
        feats.extend(features)
        relation.extend(relations)
        for token in sentence.multiwords:
            multiword_forms.update(enumerate(forms[token.start : token.end], len(lines) + token.start))
        pieces, text = forms, "".join(forms)
        if sentence.multiwords or _SPACES.search(text) or not all(forms):
            pieces = _pieces(sentence, forms, numbers)
            text = "".join(pieces)
        texts.append(text)
        piece_sizes += map(len, pieces)
        given_heads += governors
        lines.extend(numbers)
        files.append(sentence.file)
        lengths.append(len(forms))
    if not lines:
        raise InputError("there are no sentences; give a CoNLL-U treebank", name)
    heads = np.fromiter([NO_HEAD if head is None else head - 1 for head in given_heads], np.intp)
    sizes, in_multiword = np.fromiter(piece_sizes, np.intp), np.zeros(len(lines), bool)
    in_multiword[list(multiword_forms)] = True
    ends, after_sentences = np.cumsum(sizes), np.cumsum(lengths)
    starts = np.maximum.accumulate((ends - sizes) * (sizes > 0))
    sentence_of = np.repeat(np.arange(len(lengths)), lengths)
    heads += (heads >= 0) * (after_sentences - lengths)[sentence_of]
    return Document(
        name=name,
        text="".join(texts),
        token_ends=ends[sizes > 0],
        sentence_ends=ends[after_sentences - 1],
        files=files,
        starts=starts,
        ends=ends,
        in_multiword=in_multiword,
        multiword_forms=multiword_forms,
        heads=heads,
        sentence_of=sentence_of,
        lines=np.asarray(lines),
        lemma=lemma.column(),
        upos=upos.column(),
        xpos=xpos.column(),
        feats=feats.column(),
        relation=relation.column(),
    )


def _pieces(sentence: Sentence, forms: Iterable[str], lines: Iterable[int]) -> tuple[str, ...]:
    """Each word's share of the text. A multiword token's first word has all its text."""
    pieces, later_words = list(forms), set[int]()
    for start, end, form, _ in sentence.multiwords:
        pieces[start:end] = [form, *[""] * (end - start - 1)]
        later_words.update(range(start + 1, end))
    if _SPACES.search("".join(pieces)):
        pieces = [_SPACES.sub("", piece) for piece in pieces]
    if pieces.count("") > len(later_words):
        line = next(line for at, line in enumerate(lines) if not pieces[at] and at not in later_words)
        raise InputError("the token has only spaces; write it, or remove it", sentence.file, line)
    return tuple(pieces)


def require_same_text(gold: Document, test: Document) -> None:
    if gold.text == test.text:
        return
    shorter = min(len(gold.text), len(test.text))
    position = next((index for index in range(shorter) if gold.text[index] != test.text[index]), shorter)
    gold_word, test_word = _word_at(gold, position), _word_at(test, position)
    found, expected = _quoted(test, test_word, position), _quoted(gold, gold_word, position)
    file, line = gold.place(gold_word)
    place = f"{'<stdin>' if file == '-' else file}:{line}"
    advice = "both must spell the same text, however they divide it"
    if unicodedata.normalize("NFC", gold.text) == unicodedata.normalize("NFC", test.text):
        advice = "only their Unicode normalisation differs, so convert both to NFC"
    raise InputError(f"the text {found} here, but {expected} at {place}; {advice}", *test.place(test_word))


def _word_at(document: Document, position: int) -> int:
    """The first word of the token that holds this character or, past the end, the last word."""
    return min(int(document.ends.searchsorted(position, "right")), len(document) - 1)


def _quoted(document: Document, word: int, position: int) -> str:
    if position == len(document.text):
        return "ends"
    first, last = max(document.starts[word], position - _QUOTED_CHARACTERS), position + _QUOTED_CHARACTERS
    ends = document.token_ends
    cuts = [first, *ends[(first < ends) & (ends < min(last, len(document.text)))], last]
    return f"has {' '.join(document.text[start:end] for start, end in pairwise(cuts))!r}"
