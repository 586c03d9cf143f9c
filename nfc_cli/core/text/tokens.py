"""Tokens with their offsets."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module

SCHEMES = ("en", "fr", "whitespace")

_LANGUAGES = {"en": "english", "fr": "french"}
_GIVEN_TOKEN = re.compile(r"[^ \t\r\n]+")
_CHUNK = re.compile(r"\S+")
_CLOSERS = "\"'”’»)]}"
_PLAIN = {"’": "'", "‘": "`", "ʼ": "'", "´": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "\u200d": "\u200d"}
_MARK = "\u0301"
_LONGEST_CACHED = 40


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


def _spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    stop = _final_stop(text)
    for chunk in _CHUNK.finditer(text):
        start, end = chunk.span()
        for length in (_remembered_lengths if end - start <= _LONGEST_CACHED else _lengths)(chunk[0], language):
            # An abbreviation that ends the sentence gives up its stop, since offsets cannot hold it twice.
            if start < stop == start + length - 1 and text[stop - 1].isalpha():
                yield start, stop
                yield stop, stop + 1
            else:
                yield start, start + length
            start += length


def _final_stop(text: str) -> int:
    body = text.rstrip().rstrip(_CLOSERS)
    return len(body) - 1 if body.endswith(".") else -1


def _lengths(chunk: str, language: str) -> tuple[int, ...]:
    return tuple(map(len, _splitter(language)(chunk if chunk.isascii() else "".join(map(_stand_in, chunk)))))


_remembered_lengths = lru_cache(maxsize=20_000)(_lengths)


@lru_cache
def _splitter(language: str) -> Callable[[str], list[str]]:
    return import_module(f"nfc_cli.core.text.{_LANGUAGES[language]}").split_chunk


def _stand_in(character: str) -> str:
    """What the rules see: plain quotes and hyphens, and one mark for all that clings to the character before."""
    if character in _PLAIN:
        return _PLAIN[character]
    clings = unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") or "\U0001f3fb" <= character <= "\U0001f3ff"
    return _MARK if clings else character
