"""Terminal codes and control characters, which terminals, editors and `cat` leave in text."""

import re
from bisect import bisect_right
from collections.abc import Callable

_TERMINAL_CODE = re.compile(
    r"""\x1b\[ [0-?]*+ [ -/]*+ [@-~]           # colours and cursor movements
    | \x1b\] [^\x07\x1b\n]*+ (?:\x07|\x1b\\)   # links and window titles
    | \x1b (?:[()*+][0-~]|[78=>])              # character sets and modes
    | [^\x08\r\n] \x08                         # a letter that is struck over, as in a manual page
    """,
    re.VERBOSE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\ufeff]")  # not 80-9f, which are letters and quotes misread as Latin-1


def without_terminal_codes(text: str) -> str:
    """The text that a terminal would show. A code may stand inside a word, so it leaves no gap."""
    return _TERMINAL_CODE.sub("", text) if _may_hold_codes(text) else text


def source_places(text: str) -> Callable[[int], int]:
    """A function from a character's offset in `without_terminal_codes(text)` to its offset in `text`."""
    if not _may_hold_codes(text):
        return lambda place: place
    places, removed = [0], [0]
    for code in _TERMINAL_CODE.finditer(text):
        places.append(code.start() - removed[-1])
        removed.append(removed[-1] + len(code[0]))
    return lambda place: place + removed[bisect_right(places, place) - 1]


def _may_hold_codes(text: str) -> bool:
    return "\x1b" in text or "\x08" in text


def controls_as_spaces(text: str) -> str:
    """A text of the same length, in which NUL, a byte order mark and the like separate words."""
    return _CONTROL.sub(" ", text)


def visible(text: str) -> str:
    """The text without terminal codes and control characters."""
    return controls_as_spaces(without_terminal_codes(text)) if _CONTROL.search(text) else text
