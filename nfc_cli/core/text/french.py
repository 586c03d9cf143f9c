"""French tokens as in the Sequoia treebank."""

import re

from nfc_cli.core.text.shapes import ALNUM, END, INITIALS, LETTER, MARK, ONLINE, SYMBOL, Language, any_of

# Abbreviations that stand before a name or an example, and so never end a sentence.
_LEADING = "MM Mr Mme Mlle Mgr Dr Pr St Ste Cf cf av apr"
_OTHER = "No Vol vol etc p pp éd chap env ibid op cit coll Tél tél janv févr juil oct nov déc J.-C"
_BEFORE_NUMBERS = "art fig sept"
_PREFIXES = "anti ex franco gastro israélo non politico pseudo rétro sino socio"
_WHOLE = "rendez-vous chez-moi chez-toi chez-nous chez-vous garde-à-vous c'est-à-dire qu'en-dira-t-on"

_ABBREVIATION = rf"""(?:{any_of(f"{_LEADING} {_OTHER}")}|[A-Z](?:\.-[A-Z])?)\.(?!\.\.|[A-Z]\b)
    | (?i:{any_of(_BEFORE_NUMBERS)})\.(?=[\s\d]) | [Nn]°"""
_ELISION = r"(?i:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu)'"
# A pronoun ends its word or comes before another, which tells `donne-le-moi` from `Bar-le-Duc`.
_PRONOUN = rf"""(?i:-(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|en|y)
    (?=$|[^\w{MARK}-]|-(?:moi|toi|lui|nous|vous|leur|en|y){END}) | -[mt]')"""
_WORD = rf"{ALNUM}++ (?: (?: (?!{_PRONOUN})[-'_&] | (?<=\d)[.,:/](?=\d) ) {ALNUM}++ )*+ (?:\((?:es?|s)\))?"

_TOKEN = re.compile(
    rf"""{ONLINE} | {_ABBREVIATION} | {INITIALS} | (?i:{any_of(_WHOLE)}){END} | {_ELISION} | (?<={ALNUM})(?:{_PRONOUN})
    | (?i:{any_of(_PREFIXES)})-(?={LETTER}) | {_WORD} | \.++ | -++ | {SYMBOL}""",
    re.VERBOSE,
)
_OPENERS = "Au C Ce Cela Ces Cet Cette Dans Elle Elles En Et Il Ils J Je L La Le Les Mais Nous On Pour Puis Un Une Vous"

LANGUAGE = Language(_TOKEN, frozenset(f"{_LEADING} M".lower().split()), frozenset(_OPENERS.split()))
