"""The items of lists in plain text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from nfc_cli.core.text.shapes import EMOJI

_BULLETS = "•◦‣⁃∙·▪▫■□●○◆◇►▸▶➢➤✓✔☐☑\uf0b7\uf0a7"  # the last two are Word's, in text copied from it
_LABEL = r"(?:\d{1,3}\.){0,4}\d{1,3} | [^\W\d_] | [ivx]{2,5} | [IVX]{2,5}"
_MARKER = re.compile(
    rf"""[ \t]*+ (?P<marker>
        (?P<bullet>[{_BULLETS}]) [ \t]*+
        | (?P<sign>[-*+–—→] | o(?=\t|[ ]{{2}}) | \[[ xX]\] | (?>{EMOJI})++) [ \t]++
        | (?P<opening>[(\[\#]|Step[ ])? (?P<label>{_LABEL})
          (?P<closing>\.\)|[.)\]:]|[ ][-–]|(?<=\.\d)|(?<=\#\d)) (?:[ \t]++|(?<=\d[.)])(?=[A-Z][a-z]))
    ) (?=\S)""",
    re.VERBOSE,
)
_NEWLINE = re.compile("\n")
_INLINE_NUMBER = re.compile(r"(?P<number>\d(?<!\S\d)\d?)[.)][ \t]++(?=[A-Z])")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + units for tens in ("", "x", "xx") for units in _ROMAN_UNITS]


def list_items(text: str) -> dict[int, int]:
    """Where each item of a paragraph starts, and where its words do."""
    items = {marker.start("marker"): marker.end() for marker in line_markers(text)}
    return items | dict(_inline_items(text))


def line_markers(text: str) -> list[re.Match[str]]:
    """The list markers at the starts of lines.

    Wrapping can put a dash or a number there too, so a marker needs a colon before it or another item near it.
    """
    starts = (0, *(newline.end() for newline in _NEWLINE.finditer(text)))
    if not (markers := [marker for start in starts if (marker := _MARKER.match(text, start))]):
        return []
    sure = {marker for marker in markers if marker["bullet"] or _text_before(marker)[-1:] in ("", ":")}
    styles = defaultdict(list)
    for marker in markers:
        sign = marker["sign"] and (marker["sign"] if marker["sign"] in "-*+–—" else "other")
        styles[sign, marker["opening"], marker["closing"], _kind(marker["label"] or "")].append(marker)
    for style in styles.values():
        for first, second in pairwise(style):
            if first["sign"] or (first["label"] and _follows(first["label"], second["label"])):
                sure |= {first, second}
    # Beside a list, a nested one may have a single item.
    return [marker for marker in markers if marker in sure or (sure and marker["label"] in (None, "1", "a", "i"))]


def _text_before(marker: re.Match[str]) -> str:
    return marker.string[max(0, marker.start() - 40) : marker.start()].rstrip()


def _kind(label: str) -> tuple[bool, bool, int]:
    return label.islower(), label.isupper(), label.count(".")


def _follows(first: str, second: str) -> bool:
    first, second = (label.rpartition(".")[2].lower() for label in (first, second))
    if first.isdecimal() and second.isdecimal():
        return int(second) == int(first) + 1 or first == second == "1"  # Markdown may number every item 1
    if first in _ROMAN and second in _ROMAN:
        return _ROMAN.index(second) == _ROMAN.index(first) + 1
    return len(first) == len(second) == 1 and ord(second) == ord(first) + 1


def _inline_items(text: str) -> Iterator[tuple[int, int]]:
    """The markers of a list within one line. They count up from 1, and a list of only two needs a colon before it."""
    runs: list[list[re.Match[str]]] = []
    for number in _INLINE_NUMBER.finditer(text):
        if number["number"] == "1":
            runs.append([number])
        elif runs and int(number["number"]) == len(runs[-1]) + 1:
            runs[-1].append(number)
    for run in runs:
        before = _text_before(run[0])
        is_list = len(run) > 1 if before.endswith(":") else len(run) > 2 and not before
        is_one_sentence = any(_text_before(number).endswith((",", ";", " and", " or")) for number in run[1:])
        if is_list and not is_one_sentence and "\n" not in text[run[0].end() : run[1].start()]:
            yield from (number.span() for number in run)
