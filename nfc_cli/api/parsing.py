"""Parsing from Python."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from nfc_cli.core.errors import InputError, ModelError
from nfc_cli.core.model.backend import load_backend
from nfc_cli.core.model.folder import open_model
from nfc_cli.core.parsing.inputs import Passage, given_words, text_passages
from nfc_cli.core.parsing.options import DEFAULT_MAX_WORDS, DEFAULT_MODEL, HIGHEST_K, HIGHEST_MAX_WORDS, ParseOptions
from nfc_cli.core.parsing.results import Parse
from nfc_cli.core.parsing.sentences import parse_passages
from nfc_cli.core.text.tokens import SCHEMES

_BATCH_SENTENCES = 256


class Parser:
    """A loaded model: a bundled name, a folder or `hf:OWNER/NAME`.

    A sentence is a string, which the model's tokeniser splits, or a sequence of words, which are kept as they are.
    Threads may share a Parser. It pickles as its settings, and loads the model again when unpickled.
    """

    def __init__(
        self, model: str | os.PathLike[str] = DEFAULT_MODEL, device: str = "cpu", max_words: int = DEFAULT_MAX_WORDS
    ) -> None:
        if not 1 <= max_words <= HIGHEST_MAX_WORDS:
            raise ValueError(f"max_words must be from 1 to {HIGHEST_MAX_WORDS}")
        self._model, self._device, self._max_words = model, device, max_words
        self._backend = load_backend(open_model(model), device)

    def __reduce__(self) -> tuple[object, ...]:
        return Parser, (self._model, self._device, self._max_words)

    def parse(
        self,
        sentence: str | Sequence[str],
        *,
        k_best: int = 0,
        confidence: bool = False,
        brackets: Iterable[tuple[str | None, int, int]] = (),
    ) -> Parse:
        """Parse one sentence, or raise NfcError if it is refused.

        The tree contains every one of `brackets`: a label (None for any), a first token, and the token after the last.
        """
        passage = replace(self._passage(sentence), brackets=tuple(brackets))
        [result] = parse_passages(self._backend, [passage], self._options(k_best, confidence))
        if result.error:
            raise InputError(result.error)
        return result

    def parse_many(
        self, sentences: Iterable[str | Sequence[str]], *, k_best: int = 0, confidence: bool = False
    ) -> Iterator[Parse]:
        """One Parse a sentence, lazily and in order. A refused sentence has an `error` in place of a tree."""
        if isinstance(sentences, str):
            raise TypeError("parse_many takes several sentences; for one string, use parse or parse_text")
        return self._parse_lazily(map(self._passage, sentences), self._options(k_best, confidence))

    def parse_text(self, text: str, *, k_best: int = 0, confidence: bool = False) -> list[Parse]:
        """Split running text into sentences and parse them. Each has its `offset` in `text`."""
        self._require_tokeniser()
        passages = text_passages(io.StringIO(text, newline="\n"), self._backend.config.language)
        return list(self._parse_lazily(passages, self._options(k_best, confidence)))

    def _parse_lazily(self, passages: Iterator[Passage], options: ParseOptions) -> Iterator[Parse]:
        while batch := list(islice(passages, _BATCH_SENTENCES)):
            yield from parse_passages(self._backend, batch, options)

    def _passage(self, sentence: str | Sequence[str]) -> Passage:
        if not isinstance(sentence, str):
            return given_words(tuple(sentence))
        self._require_tokeniser()
        return Passage(sentence)

    def _require_tokeniser(self) -> None:
        if self._backend.config.tokeniser not in SCHEMES:
            raise ModelError("this model cannot split raw text into words; give it a list of words", self._model)

    def _options(self, k_best: int, confidence: bool) -> ParseOptions:
        if not 0 <= k_best <= HIGHEST_K:
            raise ValueError(f"k_best must be from 0 to {HIGHEST_K}")
        options = ParseOptions(k_best=k_best, confidence=confidence, max_words=self._max_words)
        return replace(options, tokeniser=self._backend.config.tokeniser or options.tokeniser)


def parse(sentence: str | Sequence[str], *, k_best: int = 0, confidence: bool = False) -> Parse:
    """Parse one sentence with the bundled English model, which is loaded on the first call."""
    return _bundled_parser().parse(sentence, k_best=k_best, confidence=confidence)


@lru_cache(maxsize=1)
def _bundled_parser() -> Parser:
    return Parser()
