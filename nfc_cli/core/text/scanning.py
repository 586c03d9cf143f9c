"""Where a language's rules cut text into tokens."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache
from importlib import import_module
from itertools import chain

from nfc_cli.core.text.shapes import JOINER, MARK, LanguageRules

LANGUAGES = {"en": "english", "fr": "french", "generic": "generic"}  # each scheme with the module that holds its rules
CLOSERS = "\"'”’»›)]}」』）“‘«‹"  # the last four close a German quotation

Cut = tuple[list[str], list[tuple[int, int]]]  # the tokens' forms, and the start and end of each

_INNER_STOP = re.compile(r"\.(?=\s++(\S))")
_PLAIN = {"’": "'", "‘": "`", "ʼ": "'", "´": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", JOINER: JOINER}
_EMOJI_FROM_TEXT = re.compile("[0-9#*](?=\ufe0f?\u20e3)|\u2139")  # keycaps, and the one emoji that is a letter
_LONGEST_REMEMBERED, _MOST_REMEMBERED = 40, 80_000


@cache
def language_rules(scheme: str) -> LanguageRules:
    """A scheme's rules. They are imported on demand, since compiling them takes longer than parsing a sentence."""
    return import_module(f"nfc_cli.core.text.{LANGUAGES[scheme]}").LANGUAGE


def scan(text: str, scheme: str) -> Cut:
    """The tokens of one sentence."""
    forms = list(chain.from_iterable(map(_tokens_by_chunk(scheme).__getitem__, _chunks(text))))
    end = 0
    bounds = [(start := text.index(form, end), end := start + len(form)) for form in forms]
    for stop in language_rules(scheme).abbreviation_stops(text):
        at = bisect_left(bounds, (stop,)) - 1
        if at >= 0 and bounds[at][1] == stop and not text[stop + 1 : stop + 2].strip():
            forms[at : at + 2], bounds[at : at + 2] = [forms[at] + "."], [(bounds[at][0], stop + 1)]
    # An abbreviation that ends the sentence gives up its stop, since offsets cannot hold it twice.
    body = text.rstrip().rstrip(CLOSERS)
    if body.endswith(".") and body[-2:-1].isalpha():
        stop = len(body) - 1
        start, end = bounds[at := bisect_left(bounds, (stop,)) - 1]
        if end == stop + 1:
            forms[at : at + 1], bounds[at : at + 1] = [text[start:stop], "."], [(start, stop), (stop, end)]
    return forms, bounds


def last_token(chunk: str, scheme: str, following: str | None = None) -> str:
    """The last token in a stretch of text without spaces. `following` is the character after the space."""
    return _tokens_by_chunk(scheme)[_with_cue(chunk, following) if following else chunk][-1]


def is_small(letter: str) -> bool:
    """Whether a letter would be written otherwise at the start of a sentence, which a Georgian one is not."""
    return letter.islower() and letter.title() != letter


def _chunks(text: str) -> list[str]:
    """The stretches of text between spaces. One that ends in a stop has a cue to the next."""
    chunks, start = [], 0
    for stop in _INNER_STOP.finditer(text):
        chunks += text[start : stop.end()].split()
        chunks[-1], start = _with_cue(chunks[-1], stop[1]), stop.end()
    return chunks + text[start:].split()


def _with_cue(chunk: str, following: str) -> str:
    """The cue is all that the rules see of the next word. It tells `No. 5` from `No. Go away.`"""
    cue = "0" if following.isdigit() else "a" if is_small(following) else "&" if following == "&" else "A"
    return f"{chunk} {cue}"


class _TokensByChunk(dict[str, tuple[str, ...]]):
    """The tokens of any chunk. It remembers short ones, and is much quicker to read than an `lru_cache`."""

    def __init__(self, scheme: str) -> None:
        self._token = language_rules(scheme).token

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if chunk.isascii():
            found = self._token.findall(chunk)
        else:
            plain = "".join(map(_stand_in, _EMOJI_FROM_TEXT.sub("☺", chunk)))
            found = [chunk[token.start() : token.end()] for token in self._token.finditer(plain)]
        forms = tuple(found[:-1] if " " in chunk else found)  # a cue is no token
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(chunk) <= _LONGEST_REMEMBERED:
            self[chunk] = forms
        return forms


_tokens_by_chunk = cache(_TokensByChunk)


@lru_cache(maxsize=4096)
def _stand_in(character: str) -> str:
    """What the rules see: plain quotes and hyphens, and one mark for accents, invisible signs and skin tones."""
    if character in _PLAIN:
        return _PLAIN[character]
    clings = unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") or "\U0001f3fb" <= character <= "\U0001f3ff"
    return MARK if clings else character
