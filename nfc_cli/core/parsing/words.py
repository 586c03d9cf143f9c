"""The words that each kind of head sees in a sentence."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from unicodedata import normalize

from nfc_cli.core.conllu.multiwords import Segmented
from nfc_cli.core.conllu.sentence import MultiwordToken, Sentence, Word, words_from
from nfc_cli.core.inputs.controls import controls_as_spaces
from nfc_cli.core.parsing.results import PlacedSentence
from nfc_cli.core.parsing.splitting import Stretch
from nfc_cli.core.trees.escapes import unescape_brackets


def leaves_of(text: str, words: Segmented) -> Segmented:
    """The leaves of a tree. Words that share their letters, as in `du`, are one leaf."""
    if not words.multiwords:
        return words
    leaves = Segmented([], [])
    for (start, end), sharing in groupby(range(len(words)), key=words.bounds.__getitem__):
        first, *others = sharing
        leaves.forms.append(text[start:end] if others else words.forms[first])
        leaves.spans.append((start, end))
    return leaves


class GivenWords:
    """The words that a dependency head annotates. A sentence that was read from CoNLL-U keeps all else that it has."""

    __slots__ = ("_bounds", "_line", "_multiwords", "_source", "forms", "words")

    def __init__(self, stretch: Stretch, tokens: Segmented) -> None:
        self._source, self._line, self._bounds = stretch.passage.block.source, stretch.line, tuple(tokens.bounds)
        self._multiwords: list[MultiwordToken] = []
        if self._source:
            self.words: Sequence[Word] = self._source.words
            self.forms = [word.form for word in self.words]
            return
        text, count = controls_as_spaces(stretch.text), len(tokens)
        self.forms = _forms(
            tokens.forms
            if stretch.passage.is_raw
            else [unescape_brackets(text[start:end]) for start, end in self._bounds]
        )
        spaced = f"{text} "
        miscs = ["_" if spaced[end].isspace() else "SpaceAfter=No" for _, end in self._bounds]
        for first, after in tokens.multiwords:
            written = _form(text[self._bounds[first][0] : self._bounds[after - 1][1]])
            self._multiwords.append(MultiwordToken(first, after, written, miscs[after - 1]))
            miscs[first:after] = "_" * (after - first)
        blanks = ["_"] * count
        self.words = words_from(
            self.forms, blanks, blanks, blanks, blanks, [None] * count, blanks, miscs, [self._line] * count
        )

    def placed(self, annotated: tuple[Word, ...]) -> PlacedSentence:
        if self._source:
            return PlacedSentence(replace(self._source, words=annotated), self._bounds)
        return PlacedSentence(Sentence(annotated, {}, "", self._line, tuple(self._multiwords)), self._bounds)


def _forms(words: list[str]) -> list[str]:
    """Few sentences have a word that must change, so the words are first tried all at once."""
    return words if _form(" ".join(words)).split(" ") == words else list(map(_form, words))


def _form(text: str) -> str:
    """Text as a FORM of CoNLL-U: in NFC, and with only single spaces inside."""
    return normalize("NFC", " ".join(text.split())) or "_"
