"""What the rules of a language consist of, and the token shapes that languages share, as verbose regular expressions.

Whatever may fail after reading ahead has a bounded length, which keeps tokenising linear.
"""

import re
from dataclasses import dataclass

MARK = "\u0301"  # stands for every character that clings to the one before
JOINER = "\u200d"

ALNUM = rf"(?:[^\W_]|[{MARK}{JOINER}])"
LETTER = r"[^\W\d_]"
END = rf"(?!{ALNUM})"

_URL = r"""(?i:(?:https?|s?ftp|file)://|www\.|mailto:|doi:(?=10))
    (?:[.,;:!?'*]{0,9}+ (?:[^\s.,;:!?'*<>"`()\[\]—…«»] | \([\w%.,'-]{1,80}+\)))++"""
_EMAIL = r"\w[\w.+-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)*+"
_DOMAIN = r"""(?:\w[\w-]{0,40}+\.){1,5}(?:com|org|net|edu|gov|info|io|uk|fr|de|eu)\b
    (?:/[\w/~%=&#+-]*+(?:[.?][\w/~%=&#+-]++)*+)?"""
_HANDLE = rf"(?<!\w)[@\#]{LETTER}\w*+"
_EMOTICON = r"(?<![\d(])[:;=][-'o]?(?:\)++|\(++|[DOPp/|\]])(?![\w/]) | (?<!\w)<3(?![\w.,]) | \^_{0,3}\^ | -_{1,3}-"
ONLINE = rf"{_URL} | {_EMAIL} | {_DOMAIN} | {_HANDLE} | {_EMOTICON}"

INITIALS = rf"(?:{LETTER}\.){{2,8}}+(?!{LETTER}) | {LETTER}(?:\.{LETTER}){{1,7}}+\b"
SYMBOL = rf"[\U0001f1e6-\U0001f1ff]{{2}} | \S(?:{MARK}|{JOINER}[^\w\s]?)*+"  # a flag is two characters


@dataclass(frozen=True, slots=True)
class Language:
    token: re.Pattern[str]  # its matches cover a stretch of text without spaces
    never_last: frozenset[str]  # abbreviations, in lower case and without the last stop, that end no sentence
    openers: frozenset[str]  # words that show a new sentence after any other abbreviation


def any_of(words: str) -> str:
    return "(?:" + "|".join(map(re.escape, words.split())) + ")"
