"""English tokens by the revised Penn Treebank guidelines."""

import re

from nfc_cli.core.text.citations import citation_stops
from nfc_cli.core.text.english_clauses import LEADING, OPENERS, ends_at_abbreviation, starts_without_space
from nfc_cli.core.text.shapes import (
    ALNUM,
    END,
    INITIALS,
    LETTER,
    ONLINE,
    UNLISTED_ABBREVIATION,
    LanguageRules,
    any_of,
    token_pattern,
)

_OTHER = """
    st jr sr esq inc corp co ltd bros assn dept univ govt ave blvd rd mtn ft hwy attn
    jan feb apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri
    etc al ibid approx esp incl ext tel vol vols pp ch eds eq eqs seq ff oz lb lbs sq ph.d
    assoc intl natl inst mfg pvt pty mgmt bldg pkwy rte tbsp tsp misc dist excl acct appt atty eqn suppl resp
    ariz calif colo conn fla kan ky mich minn neb nev okla tenn va vt wis wyo
"""
# These are also ordinary words, so they need a capital, or a number after them.
_CAPITALISED = """
    Gen Rep Reps Hon Fig Figs Apt Id Mon Wed Ala Ark Del Ga Ill Ind La Md Mass Miss Mo Mont Ore Pa Tex Wash
    Acad Admin Amer Biol Chem Cir Conf Div Elec Eng Engr Exec Hosp Phys Proc Ref Refs Sci Sec Soc Ste Supp Treas
    Am Auth Civ Cmty Cnty Comm Crim Def Educ Envtl Evid Fin Indus Ins Mut Nat Pac Pharm Prods Res Sav Sch Serv Servs
    Stat Subch Sys Transp Util
"""
_BEFORE_NUMBERS = "no nos fig figs art sec sect para chap tab ref refs est ver mar op ca c n nn pg pt cl subd"

# A hyphen splits a word, unless it joins one of these.
_PREFIXES = """
    ante anti arch bi bio co counter cross cyber de e eco ex extra inter intra macro mega micro mid mini mis multi
    neo non over pan para peri post pre pro proto pseudo psycho quasi re semi socio sub super tri u ultra un uni vice x
"""
_SUFFIXES = "esque ette fest fold gate ish itis less most rama wise"
_WHOLE = """
    mm-hmm mm-hm mm-mm uh-huh uh-oh uh-uh b/c w/out w/o c/o n/a c++ c# f#
    comin' doin' gettin' goin' lookin' nothin' sayin' somethin' talkin' tryin' ol'
"""

_ABBREVIATION = rf"""
    (?:(?i:{any_of(LEADING + _OTHER)}) | {any_of(_CAPITALISED)} | [A-Zvp]) \. (?!\.\.|[a-z]|[A-Z]\b)
    | (?i:{any_of(_BEFORE_NUMBERS)}) \. (?=\ ?\d)
    | (?:Sat|Sun|min|max) \. (?=\ [a0])
    | {UNLISTED_ABBREVIATION}
"""
_CLITIC = rf"(?i:n['`]t|['`](?:s|m|d|ll|re|ve)){END}"
_FIRST_OF_TWO = r"""
    (?i: can(?=not\b) | (?:gon|wan)(?=na\b) | (?:got|out)(?=ta\b) | (?:gim|lem)(?=me\b) | y'(?=all\b) )
    # typed without the apostrophe
    | (?i: (?:do|does|did|is|was|are|were|has|have|had|would|could|should|ca|wo|ai)(?=nt\b) )
    | (?i: (?:that|what|there|s?he)(?=s\b) | (?:you|they)(?=(?:re|ve|ll)\b) ) | [Ii](?=(?:m|ve)\b)
"""
_CLIPPED = r"(?<!\w)' (?: \d\ds?(?![\w']|[.,]\d) | (?i:em|tis|twas|til|cause|bout)(?![\w']) | n' )"
_UNIT = rf"(?:(?i:[ap]\.?m|k|[kmc]m|[km]g|ml|[kmg]b|[kmg]?hz|lbs?|oz|ft|mph|hrs?|mins?|yrs?|bn)|m){END}"
_SIGN = r"(?:(?:^|(?<=\())[-+])"
_NUMBER = rf"""
    (?:1-)? (?:\d{{3}}[-/])? \d{{3}}-(?!\d\d00)\d{{4}}\b  # 555-0142, but not the range 500-1200
    | \d{{5}}-\d{{4}}\b                                # a ZIP code
    | \d{{1,4}}-\d\d?-\d{{2,4}}\b                      # 2020-12-25
    | \d++'s\b                                         # 1990's
    | {_SIGN}? (?:\d++(?>[.,:/]\d++)++ | (?<![\w.)\]%])\.\d++) (?:(?:st|nd|rd|th|s)\b)?  # -2.5, 9:30, .5, 1,000th
    | {_SIGN}\d++
    | \d++(?={_UNIT})
"""
_INSIDE_WORD = rf"""(?<={ALNUM})(?:
    _++(?={ALNUM})                                     # file_name
    | '(?={LETTER})                                    # O'Neill
    | (?<=[A-Z])&(?=[A-Z])                             # AT&T
    | (?<={LETTER})\*{{1,3}}(?=[a-z])                  # d*rn
    | \.(?=[a-z]|[A-Z]{{3}}\b) | (?<=\d)\.(?=\d)       # notes.txt, NOTES.TXT, v1.2
    | -(?={any_of(_SUFFIXES)}(?![\w-]))
)"""
_WORD = rf"""
    # In `over-the-counter` no part is a prefix.
    (?: (?<!\w-) (?>(?i:{any_of(_PREFIXES)}-(?!(?:the|and|of|to|[lr][rsc]b)-)'?(?={ALNUM})))++ )?
    (?={ALNUM}) (?: {INITIALS} | (?>(?!{_CLITIC})(?:{ALNUM}|{_INSIDE_WORD}))++ )
"""
_PUNCTUATION = r"""
    \.{3,}+ | [.!?]++ | <-++>? | [-=]{1,3}> | [<>]= | `` | ''
    | -++ | \*++ | =++ | _++ | \+++ | \#++ | <++ | >++ | ~++ | /++ | \$++ | §++ | \|++
"""

# The other rules say the same of these, but it takes long to try them all.
_COMMONEST = rf"""(?<![^"(]) (?=[A-Za-z]++[,;:?!")]*+$) (?!{_FIRST_OF_TWO}) [A-Za-z]++ | ,"""

_TOKEN = token_pattern(
    rf"""{_COMMONEST} | {ONLINE} | {_ABBREVIATION} | {INITIALS}
    | (?<=[\w.]){_CLITIC} | ^{_CLITIC}(?!') | {_FIRST_OF_TWO} | {_CLIPPED}
    | (?i:{any_of(_WHOLE)}){END} | w/ | (?:US|HK|[AC])\$
    | {_NUMBER} | {_WORD} | {_PUNCTUATION}"""
)

_SAYING = "(?:asked|asks|said|says|cried|shouted|whispered|replied)"
_SPEECH_TAG = re.compile(rf"(?:[\w.]{{1,20}}\s+){{1,2}}{_SAYING}[.,] | {_SAYING}\s+(?:[A-Z]|the\b|s?he\b)", re.VERBOSE)

LANGUAGE = LanguageRules(
    _TOKEN,
    OPENERS,
    ends_at_abbreviation,
    starts_without_space,
    starts_without_capital=lambda text: True,
    is_speech_tag=_SPEECH_TAG.match,
    abbreviation_stops=citation_stops,
)
