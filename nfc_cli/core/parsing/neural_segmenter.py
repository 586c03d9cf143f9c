"""Sentences, tokens and words from a trained segmenter, within the limits that rules set."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.chart.cky import Scores
from nfc_cli.core.conllu.multiwords import Bounds, Segmented
from nfc_cli.core.conllu.spelling import Spelling
from nfc_cli.core.model.characters import CONTRACTION, LANGUAGES_KEY, NOTHING, SENTENCE, TOKEN, WORD, Characters
from nfc_cli.core.model.config import SegmenterHead
from nfc_cli.core.model.dependency_classes import UNTAUGHT
from nfc_cli.core.model.runtime import Graph, encode_sentences
from nfc_cli.core.model.subwords import SubwordSplitter, is_unspaced
from nfc_cli.core.records import from_record
from nfc_cli.core.text import german
from nfc_cli.core.text.lists import list_items
from nfc_cli.core.text.scanning import LANGUAGES, scan
from nfc_cli.core.text.shapes import EMOJI, ONLINE

_ONLINE, _EMOJI = re.compile(ONLINE, re.VERBOSE), re.compile(EMOJI)
_ALPHABETIC_RUN = re.compile(r"[!-~\u00a1-\u058f]++")  # an address ends where Chinese begins, though no space says so
_HYPHENATED, _CLITIC = re.compile(r"(?<!\S)(?=\S*?\w-\w)\S++"), re.compile(r"-[^\W\d]")
_SIGN_OF_ONLINE = re.compile(r"[@#/\\^]|[:;=<-][^\d]|\w\.\w|<3")


class NeuralSegmenter:
    """Splits text with a trained segmenter. `encoder` is the lower part of the model's encoder."""

    def __init__(self, head: SegmenterHead, graph: Graph, encoder: Graph, split: SubwordSplitter) -> None:
        self._window, self._graph, self._encoder, self._split = head.window, graph, encoder, split
        self._languages = {
            code: (np.array(one["rows"], np.int64), from_record(Spelling, one["spelling"]))
            for code, one in json.loads(graph.metadata[LANGUAGES_KEY]).items()
        }

    def segment(
        self, texts: Sequence[str], language: str | None, *, one_sentence: bool = False
    ) -> list[list[Segmented]]:
        rows, spelling = self._languages.get(language or UNTAUGHT) or self._languages[UNTAUGHT]
        characters = [Characters(text) for text in texts]
        scores = [np.empty((len(one), CONTRACTION + 1), np.float32) for one in characters]
        windows = [
            (window, own)
            for one, own in zip(characters, scores, strict=True)
            if len(one)
            for window in one.windows(self._split, self._window)
        ]
        for index, encoded in encode_sentences(self._encoder, [window.subwords for window, _ in windows]):
            window, own = windows[index]
            inputs = {"places": window.places, "shapes": window.shapes, "spellings": window.pieces, "treebank": rows}
            own[window.characters][window.kept] = self._graph(**encoded, **inputs)["scores"][window.kept]
        return [
            list(_sentences(one, own, _allowed_endings(one, spelling, language), spelling, one_sentence))
            if len(one)
            else []
            for one, own in zip(characters, scores, strict=True)
        ]


def _sentences(
    characters: Characters, scores: Scores, allowed: NDArray[np.bool_], spelling: Spelling, one_sentence: bool
) -> Iterator[Segmented]:
    if one_sentence:
        _forbid_sentence_ends(allowed[:-1])
    endings = np.where(allowed, scores[:, :CONTRACTION], -np.inf)
    # A token also ends where a sentence does, so the two stand together against the rest.
    together = np.logaddexp(endings[:, TOKEN], endings[:, SENTENCE])
    best = np.stack((endings[:, NOTHING], endings[:, WORD], together), axis=1).argmax(axis=1)
    best += (best == TOKEN) & (endings[:, SENTENCE] > endings[:, TOKEN])
    lasts = np.flatnonzero(best)
    columns = characters.starts[np.append(0, lasts[:-1] + 1)], characters.ends[lasts], best[lasts]
    tokens, pieces = [], []
    for start, end, ending, score in zip(
        *(one.tolist() for one in (*columns, scores[lasts, CONTRACTION])), strict=True
    ):
        pieces.append((start, end))
        if ending >= TOKEN:
            tokens.append(spelling.token(characters.text, pieces, is_contraction=score > 0))
            pieces = []
        if ending == SENTENCE:
            yield Segmented.of(tokens)
            tokens = []


def _allowed_endings(characters: Characters, spelling: Spelling, language: str | None) -> NDArray[np.bool_]:
    """Which endings may follow each character. The network may not cut where the language's treebank never does."""
    spaces = characters.space_after
    kinds = "".join(map(_kind, characters.clusters))
    in_letters, in_digits = _between(kinds, "a", "a"), _between(kinds, "0", "0")
    is_apart = _between(kinds, "(☺", "a字0") | _between(kinds, "a字0", ")☺")
    allowed = np.empty((len(characters), CONTRACTION), bool)
    allowed[:, NOTHING] = (~spaces | spelling.joins_words | (in_digits & spelling.joins_digits)) & ~is_apart
    allowed[:, WORD] = ~(spaces | in_digits | is_apart) & spelling.cuts_words
    allowed[:, TOKEN] = spaces | ~(in_digits | (in_letters & (not spelling.cuts_letters)))
    allowed[:, SENTENCE] = spaces | ~_between(kinds, "a字0", "a字0")
    _keep_rules(allowed, characters, language)
    allowed[-1] = False, False, False, True
    return allowed


@lru_cache(maxsize=50_000)
def _kind(cluster: str) -> str:
    """A character that stands for all of its kind."""
    if cluster[0].isalpha():
        return "字" if is_unspaced(cluster) else "a"
    if cluster.isdigit():
        return "0"
    return "☺" if _EMOJI.match(cluster) else "(" if cluster in "([{«" else ")" if cluster in ")]}»" else "."


def _between(kinds: str, first: str, second: str) -> NDArray[np.bool_]:
    """For each character, whether it is of one of the `first` kinds and the next is of one of the `second`."""
    codes = np.frombuffer((kinds + " ").encode("utf-16-le"), np.uint16)
    return np.isin(codes[:-1], list(map(ord, first))) & np.isin(codes[1:], list(map(ord, second)))


def _keep_rules(allowed: NDArray[np.bool_], characters: Characters, language: str | None) -> None:
    """Restrict `allowed`: an address, a clitic or an abbreviation is one token, and a list item starts a sentence."""
    text = characters.text

    def before(offset: int) -> slice:
        """The character before a place in the text, if there is one."""
        count = int(np.searchsorted(characters.ends, offset, "right"))
        return slice(max(0, count - 1), count)

    abbreviations = list(german.abbreviation_spans(text)) if language == "de" else []
    for start, end in (*_online_spans(text), *_clitic_spans(text, language), *abbreviations):
        allowed[before(start).stop : before(end).start] = True, False, False, False
        allowed[before(start), :TOKEN] = allowed[before(end), :TOKEN] = False
        allowed[before(start), TOKEN] = allowed[before(end), TOKEN] = True
    for _, end in abbreviations:
        if german.may_go_on(text, end - 1):
            _forbid_sentence_ends(allowed[before(end)])
    for start, words in list_items(text).items():
        if start < words and not text[text.rfind("\n", 0, start) + 1 : start].strip():
            _forbid_sentence_ends(allowed[before(start).stop : before(words).stop])
            allowed[before(start)] = False, False, False, True


def _forbid_sentence_ends(allowed: NDArray[np.bool_]) -> None:
    """Forbid sentence ends in place. A token may still end wherever a sentence might have."""
    allowed[:, TOKEN] |= allowed[:, SENTENCE]
    allowed[:, SENTENCE] = False


def _online_spans(text: str) -> Iterator[Bounds]:
    """Addresses, paths, handles and emoticons, which treebanks have too few of to teach."""
    for run in _ALPHABETIC_RUN.finditer(text):
        if _SIGN_OF_ONLINE.search(run[0]):
            yield from _tokens_like(_ONLINE.fullmatch, run, "generic")


def _clitic_spans(text: str, language: str | None) -> Iterator[Bounds]:
    """The clitics, such as French `-t-il`, that a language's own rules find. They know more than a treebank shows."""
    if language in LANGUAGES:
        for run in _HYPHENATED.finditer(text):
            yield from _tokens_like(_CLITIC.match, run, language)


def _tokens_like(matches: Callable[[str, int, int], object], run: re.Match[str], scheme: str) -> Iterator[Bounds]:
    """The places in the whole text of the tokens that the rules find in a run of it, and that match."""
    for start, end in scan(run[0], scheme)[1]:
        if matches(run[0], start, end):
            yield run.start() + start, run.start() + end
