"""Tokens with their offsets."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module

from nfc_cli.core.text.shapes import JOINER, MARK, Language

LANGUAGES = {"en": "english", "fr": "french"}  # each code with the module that holds its rules
SCHEMES = (*LANGUAGES, "whitespace")
CLOSERS = "\"'”’»)]}"

_GIVEN_TOKEN = re.compile(r"[^ \t\r\n]+")
# A stop takes the space after it if a number follows, so that the rules can tell `No. 5` from `No. Go away.`
_CHUNK = re.compile(r"\S++(?:(?<=\.)\s(?=\d))?")
_PLAIN = {"’": "'", "‘": "`", "ʼ": "'", "´": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", JOINER: JOINER}
_LONGEST_REMEMBERED = 40


@dataclass(frozen=True, slots=True)
class Token:
    """`text` is the stretch of the source from `start` to `end`, counted in code points."""

    text: str
    start: int
    end: int


def tokenise(text: str, scheme: str) -> list[Token]:
    """Split one sentence. Every character but white space is in exactly one token."""
    if scheme == "whitespace":
        return [Token(match[0], *match.span()) for match in _GIVEN_TOKEN.finditer(text)]
    return [Token(text[start:end], start, end) for start, end in _spans(text, scheme)]


@cache
def language_rules(language: str) -> Language:
    """Imported on demand, because compiling a language's rules takes longer than parsing a sentence."""
    return import_module(f"nfc_cli.core.text.{LANGUAGES[language]}").LANGUAGE


def token_lengths(chunk: str, language: str) -> tuple[int, ...]:
    """The lengths of the tokens in a stretch of text that has no space inside."""
    return (_remembered_lengths if len(chunk) <= _LONGEST_REMEMBERED else _lengths)(chunk, language)


def _spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    body = text.rstrip().rstrip(CLOSERS)
    # An abbreviation that ends the sentence gives up its stop, since offsets cannot hold it twice.
    stop = len(body) - 1 if body.endswith(".") and body[-2:-1].isalpha() else -1
    for chunk in _CHUNK.finditer(text):
        start = chunk.start()
        for length in token_lengths(chunk[0], language):
            end = start + length
            if start < stop == end - 1:
                yield start, stop
                start = stop
            yield start, end
            start = end


def _lengths(chunk: str, language: str) -> tuple[int, ...]:
    plain = chunk if chunk.isascii() else "".join(map(_stand_in, chunk))
    return tuple(map(len, language_rules(language).token.findall(plain)))


_remembered_lengths = lru_cache(maxsize=20_000)(_lengths)


def _stand_in(character: str) -> str:
    """What the rules see: plain quotes and hyphens, and one mark for accents, invisible signs and skin tones."""
    if character in _PLAIN:
        return _PLAIN[character]
    clings = unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") or "\U0001f3fb" <= character <= "\U0001f3ff"
    return MARK if clings else character
