"""Legal citations in English, which abbreviate any word. They are known by their shapes."""

import re

from nfc_cli.core.text.english_clauses import OPENERS
from nfc_cli.core.text.shapes import any_of

_NAME = rf"(?!{any_of(' '.join(sorted(OPENERS)))}\s|Id\.)[A-Z][A-Za-z'’]{{0,15}}+"
_ABBREVIATED = r"(?!Id\.)[A-Z][A-Za-z'’]{0,6}+\.\s*+"
_SERIES = r"\d\d?(?:d|th|st|nd|rd)\b"
_PART = rf"(?:{_ABBREVIATED} | (?:{_NAME}|&|{_SERIES})\s++)"
# What starts a citation of a code, a rule or a record.
_SOURCES = """
    Ala Am Ariz Ark Cal Colo Cong Conn Const Del Exec Fed Fla Ga Ill Ind Kan Ky La Mass Md Mich Minn Miss Mo Mont Neb
    Nev Okla Pa Proc Pub Rev Sup Tenn Tex Treas Va Vet Vt Wash Wis Wyo H.R N.C N.J N.Y S.C U.S H S
"""
_CITATION = re.compile(
    rf"""(?=[\d(A-Zacptev]) (?:  # few characters can start one
    # A volume, a reporter or journal, and a page: 12 Vet. App. 369
    (?<![\w.,]) \d{{1,4}}+ \s++ (?!(?:March|April|May|June|July|August)\.) (?>{_PART}){{1,6}}+ (?:{_SERIES}\s*+)?
      (?: [§¶] | at\s\d | \(\d{{4}}\) | (?!1\.)\d{{1,6}}+ (?=[,;.:]\s|[,.)]?$|\)|\s[(\[]|[-–]\d|\sn\.) )
    | (?<![\w.,]) \d{{1,4}}+ \s++ (?>{_ABBREVIATED}){{2,6}}+ \d
    # A court and a year: (Tex. Civ. App. 1958)
    | \( (?>{_PART} | \d\d?,\s++){{1,8}}+ \d{{4}}\)
    # A code, a rule or a record: Cal. Civ. Code § 1714, Fed. R. Civ. P. 12, Cong. Globe, 40th Cong.
    | (?<![\w.]) {any_of(_SOURCES)}\.\s*+ (?:
        (?>{_PART}){{0,5}}+ [§¶] | (?>{_ABBREVIATED}){{1,5}}+ (?:\d|(?:art|amend)\.) | {_NAME},\s++{_SERIES}
      )
    | \b (?:art|amend|ch|cc|pt|tit)\.\s++[IVX]{{1,6}}+ (?=[,;.)]|\s§) | \b ex\s++rel\.
    | \b (?:App|Arg|Doc|Tit)\.\s++\d{{1,4}}+ (?=[-–,;.)])
    # The second party of a case: v. Nat. Res. Def. Council, 467
    | \b v\.\s++ (?>{_PART} | (?:of|the|and|for)\s++){{1,10}}+ (?:{_NAME})? ,\s++(?:\d|No\.|Inc\.)
    )""",
    re.VERBOSE,
)
_SIGN_OF_CITATION = re.compile(r"\.\s++[A-Z\d§¶(a]")


def citation_stops(text: str) -> set[int]:
    """The places of the stops that belong to abbreviations in citations."""
    if not _SIGN_OF_CITATION.search(text):
        return set()
    return {at for citation in _CITATION.finditer(text) for at in range(*citation.span()) if text[at] == "."}
