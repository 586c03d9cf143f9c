"""English tokens by the revised Penn Treebank guidelines."""

import re

from nfc_cli.core.text.shapes import ALNUM, DOMAIN, EMAIL, EMOTICON, END, FLAG, HANDLE, INITIALS, LETTER, SYMBOL, URL

_ABBREVIATIONS = "Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Inc|Corp|Co|Ltd|etc|vs|v|al|Fig|No|pp|p|Jan|Feb|Aug|Sept|Oct|Nov|Dec"
_PREFIXES = "anti|co|counter|cross|de|e|ex|inter|mid|multi|non|post|pre|pro|re|semi|sub|un|vice"
_CLITIC = rf"(?i:n't|'(?:s|m|d|ll|re|ve)){END}"
_PIECE = re.compile(
    rf"""{URL} | {EMAIL} | {DOMAIN} | {HANDLE} | {EMOTICON} | {INITIALS} | (?:{_ABBREVIATIONS}|[A-Z])\.
    | {_CLITIC} | (?i:can(?=not{END})|gon(?=na{END})|wan(?=na{END})|got(?=ta{END}))
    | \d++(?:[.,:/]\d++)++
    | (?i:(?:{_PREFIXES})-(?={ALNUM}))? (?:(?!{_CLITIC})(?:{ALNUM}|(?<={LETTER})['&_](?={LETTER})))++
    | [.!?]++ | -++ | `` | '' | {FLAG} | {SYMBOL}""",
    re.VERBOSE,
)


def split_chunk(chunk: str) -> list[str]:
    return _PIECE.findall(chunk)
