"""French tokens as in the Sequoia treebank."""

import re

from nfc_cli.core.text.shapes import ALNUM, DOMAIN, EMAIL, EMOTICON, END, FLAG, HANDLE, INITIALS, LETTER, SYMBOL, URL

_ABBREVIATION = r"(?:MM|Mme|Mlle|Dr|Pr|St|No|[Vv]ol|[Cc]f|etc|pp?|av|apr|éd|chap|env|ibid|op|cit|[Tt]él|J\.-C|[A-Z])\."
_ELISION = r"(?i:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu)'"
_PRONOUN = rf"""(?i:-(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|en|y)
    (?=$|[^\w\u0301-]|-(?:moi|toi|lui|nous|vous|leur|en|y){END}) | -[mt]')"""
_WHOLE = rf"(?i:rendez-vous|chez-(?:moi|toi|nous|vous)|c'est-à-dire|qu'en-dira-t-on){END}"
_PREFIX = r"(?i:ex|anti|non|pseudo|rétro|politico|gastro|franco|sino|israélo|socio)-"

_PIECE = re.compile(
    rf"""{URL} | {EMAIL} | {DOMAIN} | {HANDLE} | {EMOTICON} | {INITIALS} | {_ABBREVIATION}(?!\.)
    | {_WHOLE} | {_ELISION} | (?<={ALNUM})(?:{_PRONOUN}) | {_PREFIX}(?={LETTER}) | [Nn]°
    | {ALNUM}++ (?: (?: (?!{_PRONOUN})[-'_&] | (?<=\d)[.,:/](?=\d) ) {ALNUM}++ )*+
    | \.++ | -++ | {FLAG} | {SYMBOL}""",
    re.VERBOSE,
)


def split_chunk(chunk: str) -> list[str]:
    return _PIECE.findall(chunk)
