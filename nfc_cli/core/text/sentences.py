"""Sentences of running text, and of a line that should hold only one."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from nfc_cli.core.text import german
from nfc_cli.core.text.lists import list_items
from nfc_cli.core.text.scanning import CLOSERS, LANGUAGES, is_small, language_rules, last_token
from nfc_cli.core.text.shapes import EMOJI, PICTOGRAPHS, SURE_STOPS, first_word, word_set

_SMILEY = rf"(?:[:;=]-?[)(DP]++(?!\w)|(?>{EMOJI})++)"
_STOPS = f".!?…{SURE_STOPS}"
# A Greek question mark is a semicolon. `re` searches much faster for a pattern that starts with a set of characters.
_STOP = re.compile(rf"[{_STOPS};](?:(?<!;)[{_STOPS}]*+|(?<=[ά-ώΑ-Ω];))")
# Stops, with the quotes, footnote marks and smileys that still belong to their sentence.
_ENDING = re.compile(
    rf"""(?P<stop>{_STOP.pattern})
    (?P<closers>(?>
        [{re.escape(CLOSERS)}*_\u200e\u200f\ufe0f†‡] (?![^\W\d_⁰¹²³⁴-⁹]) | [)\]」』）”»]
        | "(?![^"]{{0,400}}\S")                        # before a word, it closes unless the next quote does
        | \s[»)](?!\w) | \s["'](?=\s*+$)
        | [⁰¹²³⁴-⁹] (?>[,⁻–˒]?[⁰¹²³⁴-⁹]){{0,12}}+ (?![^\W\d_]) | \[\d{{1,3}}\] | \[[^\]\[\n]{{1,24}}+\](?![^\s\[])
    ){{0,9}}+)
    (?P<footnote>(?<![{SURE_STOPS}]) (?:\d{{1,3}}+(?>[,–-]\d{{1,3}}+){{0,9}}+ | \(\d{{1,3}}\)) (?=\s))?
    (?>[ \t]*+{_SMILEY} | \s++[:;=]-?[)(DP]++(?!\w)){{0,9}}+ (?P<space>\s*+) (?=\S)""",
    re.VERBOSE,
)
_SMILEY_AS_STOP = re.compile(rf"(?<=\w)[ \t]?(?>{_SMILEY}\s++){{1,9}}+(?=(?P<next>\w{{2,20}}))")
_SIGN_OF_SMILEY = re.compile(f"[:;={PICTOGRAPHS}]")
_NO_START = re.compile(r"[,;:!?)&]|»\s|\.(?![\w/]|\./)|(?:Co|Corp|Inc|Ltd)\.")
_NEXT_LETTER = re.compile(r"""["'“‘«„(\[*_¿¡–—-]{0,3}\s?(.)""", re.DOTALL)
_LIST_NUMBER = re.compile(r"\W{0,3}(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[IVX]{2,4}|[ivx]{2,4}|(?i:p?ps))\.|[\s.…]+")
_DASHES = ("—", "–", "―", "- ")
_YEAR = re.compile(r"\(?(?:1[5-9]|20)\d\d\.")
_WORD_BEFORE_GLUED_STOP = re.compile(r"""["'“‘(]*+[\w'’$,%-]*+["'”’)]*+$""")
_WORD_AFTER_GLUED_STOP = re.compile(
    r"""["“‘«¿¡]?(?!Com\b|Org\b|Net\b)([^\W\d_]++)(?>['’-]\w++)*+[,.!?]*+["”»]?(?:\s|$)"""
)
_NAME_WITH_MARK = re.compile(r"(?:Yahoo|Jeopardy|Wham)!$")
_QUOTE_OR_BRACKET = re.compile(r"""(?P<opening>[(\[«„]|(?<![^\s(\[])["“](?=\S))|[)\]»"”“]""")
_SUBJECTS = word_set("i we you he she it they")
_LINKS = word_set("about and at by for from in of on or to with")
_SHORT_WORDS = word_set("be do go in is it me no on so up us")  # any other is likely a name in code: `io.Reader`
_LONGEST_ABBREVIATION = 4
_CONTEXT = 120  # the characters on each side of a stop that a decision may read


def split_sentences(text: str, language: str | None) -> list[tuple[int, int]]:
    """Where each sentence of one paragraph starts and ends, without the white space around it.

    A language that has no rules of its own is split by neutral ones.
    """
    scheme = _scheme(language)
    openers = language_rules(scheme).openers
    items = list_items(text)
    smileys = _SMILEY_AS_STOP.finditer(text) if _SIGN_OF_SMILEY.search(text) else ()
    after_smileys = [smiley.end() for smiley in smileys if smiley["next"] in openers]
    return _trimmed(text, [*items, *after_smileys, *(ending.end() for ending in _endings(text, scheme, items))])


def split_line(text: str, language: str | None) -> list[tuple[int, int]]:
    """The sentences of a line that plainly holds several. Otherwise its one span, or none if it is blank."""
    if not _STOP.search(text.rstrip().rstrip(CLOSERS)[:-1]):
        return _trimmed(text, ())
    scheme = _scheme(language)
    items = list_items(text)
    plain = [ending.end() for ending in _endings(text, scheme, items) if _is_plain(ending, language)]
    return _trimmed(text, [*items, *_outside_quotations(text, plain)])


def _scheme(language: str | None) -> str:
    return language if language in LANGUAGES else "generic"


def _trimmed(text: str, cuts: Iterable[int]) -> list[tuple[int, int]]:
    spans = []
    for start, end in pairwise(sorted({0, len(text), *cuts})):
        piece = text[start:end]
        if length := len(piece.rstrip()):
            spans.append((end - len(piece.lstrip()), start + length))
    return spans


def _endings(text: str, scheme: str, items: dict[int, int]) -> Iterator[re.Match[str]]:
    """The stops that end a sentence. Those in the marker of a list item do not."""
    abbreviation_stops = language_rules(scheme).abbreviation_stops(text)
    for item, next_item in pairwise(sorted({0, len(text), *items})):
        start = items.get(item, item) or len(text) - len(text.lstrip())
        for ending in _ENDING.finditer(text, start, next_item):
            before = text[max(start, ending.start() - _CONTEXT) : ending.end("stop")].lstrip()
            if ending.start() not in abbreviation_stops and _ends_sentence(
                before, ending, scheme, is_small(text[start])
            ):
                start = ending.end()
                yield ending


def _ends_sentence(before: str, ending: re.Match[str], scheme: str, starts_small: bool) -> bool:
    """Whether a stop ends its sentence. `before` is the sentence so far, with the stop."""
    stop, after = ending["stop"], ending.string[ending.end() : ending.end() + _CONTEXT]
    if _NO_START.match(after) or _LIST_NUMBER.fullmatch(before):
        return False
    letter = _NEXT_LETTER.match(after)[1]  # type: ignore[index]
    if stop[-1] in SURE_STOPS:
        # A closed quotation may go on with its verb: 「行こう。」と言った。
        return bool(ending["space"]) or not ending["closers"]
    *words, chunk = before.split()
    rules = language_rules(scheme)
    if ending["footnote"]:
        return letter.isupper() and _ends_before_footnote(chunk, ending["closers"], after, scheme)
    if not ending["space"]:
        return _ends_without_space(words, chunk, after, scheme)
    last = last_token(chunk, scheme, letter)
    if last[0].isalnum() and stop == ".":
        return rules.ends_at_abbreviation(words, last, after)
    if stop.endswith(("..", "…", ";")):
        return letter.isupper()
    if is_small(letter) and not after.startswith(("http://", "https://", "www.")):
        if stop != "." and (after.startswith(_DASHES) or rules.is_speech_tag(after)):
            return False
        if stop != "." and not starts_small and (before.startswith(_DASHES) or not rules.starts_without_capital(after)):
            return False
        return not ending["closers"] and _ends_before_small_letter(chunk, after, starts_small)
    is_in_speech = stop != "." and (ending["closers"] or before.startswith(_DASHES)) and rules.is_speech_tag(after)
    return not is_in_speech and not (_NAME_WITH_MARK.search(chunk) and not _is_opener(after, scheme))


def _ends_before_footnote(chunk: str, closers: str, after: str, scheme: str) -> bool:
    """Whether the number after a stop marks a footnote, as in `passed.1 We`, but not `No.1 Court` or `2.5 Million`."""
    word = chunk.rstrip(".!?")
    if closers or word.endswith(tuple(CLOSERS + "%")):
        return True
    if word[-1:].isdigit():
        return bool(_YEAR.fullmatch(chunk)) and _is_opener(after, scheme)
    if last_token(chunk, scheme, "0")[0].isalnum():  # an abbreviation
        return ("." in word or word == "etc") and _is_opener(after, scheme)
    return word[-1:].isalpha() and (len(word) > _LONGEST_ABBREVIATION or word.islower() or _is_opener(after, scheme))


def _ends_before_small_letter(chunk: str, after: str, starts_small: bool) -> bool:
    if _NAME_WITH_MARK.search(chunk):
        return False
    # A short word, or a name that goes on (`Agric. and Food`), is likely an abbreviation that the rules do not know.
    following = first_word(after)
    is_doubtful = len(chunk) <= _LONGEST_ABBREVIATION + 1 or (chunk.istitle() and following in _LINKS)
    return not (is_doubtful and chunk.endswith(".")) or starts_small or following in _SUBJECTS


def _ends_without_space(words: list[str], chunk: str, after: str, scheme: str) -> bool:
    """Whether a stop with no space after it ends a sentence, as in `late.Nobody` but not `java.io.Reader`."""
    following = _WORD_AFTER_GLUED_STOP.match(after)
    body, rules = chunk.rstrip(".!?"), language_rules(scheme)
    if not (following and following[1].istitle() and body) or chunk.endswith(("..", "…")):
        return False
    last = last_token(chunk, scheme)
    if last[0].isalnum():
        return (
            len(last) > 2
            and len(following[1]) > 1
            and _is_opener(after, scheme)
            and rules.ends_at_abbreviation(words, last, after)
        )
    if _is_opener(after, scheme):
        return True
    if not _WORD_BEFORE_GLUED_STOP.match(body):
        return False
    if last != "." or not after[0].isalpha():
        return True
    is_word = (len(body) > 2 or body in _SHORT_WORDS) and len(following[1]) > 1
    return bool(words) and is_word and rules.starts_without_space(after)


def _is_opener(text: str, scheme: str) -> bool:
    return first_word(text) in language_rules(scheme).openers


def _is_plain(ending: re.Match[str], language: str | None) -> bool:
    """Whether an ending is beyond doubt. A sentence may go on after an ellipsis, or after `?` or `!` in its middle."""
    text, stop = ending.string, ending["stop"]
    if stop.endswith(("..", "…")) or text.endswith(". ", 0, ending.start()):
        return False
    if language == "de" and stop == "." and german.may_go_on(text, ending.start()):
        return False
    following = first_word(text[ending.end() : ending.end() + _CONTEXT])[:1]
    if is_small(following):
        return is_small(text.lstrip()[0])
    return following.isalpha() or (following.isdigit() and text[ending.start() - 1].isalpha())


def _outside_quotations(text: str, cuts: list[int]) -> Iterator[int]:
    """The cuts that are outside quotations, since `He said, "Go home. It is late."` is one sentence.

    A quotation that starts its sentence may still be cut.
    """
    if not cuts:
        return
    start = depth = 0
    marks = _QUOTE_OR_BRACKET.finditer(text)
    mark = next(marks, None)
    for cut in cuts:
        while mark and mark.start() < cut:
            if mark["opening"]:
                depth += bool(text[max(start, mark.start() - _CONTEXT) : mark.start()].strip())
            else:
                depth = max(0, depth - 1)
            mark = next(marks, None)
        if not (depth and mark):
            start, depth = cut, 0
            yield cut
