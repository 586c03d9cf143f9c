"""Sentences of running text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nfc_cli.core.text.tokens import CLOSERS, LANGUAGES, language_rules, token_lengths

# A run without spaces that ends in a stop, with the quotes, footnote marks and smileys that still belong to it.
_ENDING = re.compile(
    rf"""(?<!\S) (?P<chunk>\S*[.!?…])
    (?P<closers>(?:[{re.escape(CLOSERS)}*_]|\s[»)]|\s["'](?=\s*+$)|\[\d{{1,3}}\]){{0,9}}+)
    (?:\s+[:;]-?[)(DP]++)? \s++ (?=[^\w\s]{{0,3}}\s?(?P<next>\w{{1,20}}+\.?)?)""",
    re.VERBOSE,
)
_BULLET = re.compile(r"^[ \t]*+[-*•][ \t]", re.MULTILINE)
_LIST_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.|[A-Za-z]\.|[IVX]{2,4}\.")
_SPEECH_TAG = re.compile(r"(?:[\w.]{1,20}\s+){1,2}(?:asked|asks|said|says|cried|shouted|whispered|replied)[.,]")
_LONGEST_ABBREVIATION = 4


def split_sentences(text: str, language: str | None) -> list[tuple[int, int]]:
    """Where each sentence of one paragraph starts and ends, without the white space around it.

    A language that has no rules of its own is split by the English ones.
    """
    language = language if language in LANGUAGES else "en"
    bullets = [bullet.start() for bullet in _BULLET.finditer(text)]
    # One dash at the start of a line may be an accident of wrapping.
    cuts = sorted({0, len(text), *_later_starts(text, language), *(bullets if len(bullets) > 1 else ())})
    pieces = ((start, text[start:end]) for start, end in pairwise(cuts))
    return [(at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())) for at, piece in pieces if piece.strip()]


def _later_starts(text: str, language: str) -> Iterator[int]:
    start = len(text) - len(text.lstrip())
    for ending in _ENDING.finditer(text):
        is_list_number = ending.start() == start and _LIST_NUMBER.fullmatch(ending["chunk"])
        if not is_list_number and _ends_sentence(ending, language, text[start].islower()):
            start = ending.end()
            yield start


def _ends_sentence(ending: re.Match[str], language: str, writes_lower_case: bool) -> bool:
    chunk, following = ending["chunk"], ending["next"] or ""
    if ending.string.startswith((".", ",", ";", ":", "!", "?", ")", "»"), ending.end()):
        return False
    last = chunk[-token_lengths(chunk + " " * following[:1].isdigit(), language)[-1] :]
    if last[0].isalpha():
        rules = language_rules(language)
        is_opener = following in rules.openers or (last == "etc." and following[:1].isupper())
        return is_opener and last[:-1].lower() not in rules.never_last
    if last.endswith(("..", "…")):
        return following[:1].isupper()
    if following[:1].islower():
        # A short word before a stop and a small letter is likely an abbreviation that the rules do not know.
        return not ending["closers"] and (writes_lower_case or last != "." or len(chunk) > _LONGEST_ABBREVIATION + 1)
    return not (ending["closers"] and last != "." and _SPEECH_TAG.match(ending.string, ending.end()))
