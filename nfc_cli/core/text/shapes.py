"""What the rules of a language consist of, and the token shapes that languages share, as verbose regular expressions.

The rules see a stretch of text without spaces. If it ends in a stop, a space and a cue to the next word follow: `0` for
a digit, `a` for a small letter, `&`, or else `A`.

Whatever may fail after reading ahead has a bounded length, which keeps tokenising linear.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

MARK = "\u0301"  # stands for every character that clings to the one before
JOINER = "\u200d"

ALNUM = rf"(?:[^\W_]|[{MARK}{JOINER}])"
LETTER = r"[^\W\d_]"
END = rf"(?!{ALNUM})"
PICTOGRAPHS = r"\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
EMOJI = rf"[{PICTOGRAPHS}][\ufe0f\u200d\U000e0020-\U000e007f]*+"  # or a part of one
# Arabic, Urdu, Indic, Armenian, Ethiopic, Burmese, Khmer, Greek and Chinese. Unlike `.`, they have no other use.
SURE_STOPS = "؟۔।॥։።፧။។\u037e‼⁇⁈⁉。！？｡"
BRACKET_ESCAPE = "-[LR][RSC]B-"  # as the Penn Treebank and Stanford's tokeniser write brackets


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(words: str) -> str:
    """A pattern for any of the words. They are grouped by first letter, since `re` tries alternatives one by one."""
    groups = groupby(sorted(words.split(), key=itemgetter(0)), itemgetter(0))
    branches = (f"{re.escape(first)}(?:{'|'.join(re.escape(word[1:]) for word in own)})" for first, own in groups)
    return f"(?:{'|'.join(branches)})"


_URL = r"""(?i:[a-z][a-z\d+]{1,19}+://|www\.|mailto:|doi:(?=10))
    (?>[.,;:!?'*]{0,9}+ (?:[^\s.,;:!?'*<>"`()\[\]—…«»“„،؛؟।。，] | \([\w%.,'-]{1,80}+\)))++"""
_EMAIL = r"\w[\w.+-]{0,63}+@\w[\w-]*+(?>\.\w[\w-]*+)*+"
_DOMAIN = r"""(?:\w[\w-]{0,40}+\.){1,5}(?:com|org|net|edu|gov|info|io|uk|fr|de|eu)\b
    (?:/[\w/~%=&#+-]*+(?>[.?][\w/~%=&#+-]++)*+)?"""
_HANDLE = rf"(?<!\w)[@\#]{LETTER}[\w{MARK}]*+"
_EMOTICON = r"(?<![\d(])[:;=][-'o]?(?:\)++|\(++|[DOPp/|\]])(?![\w/]) | (?<!\w)<3(?![\w.,]) | \^_{0,3}\^ | -_{1,3}-"

_FOLDERS = """
    app assets bin build config data dist doc docs etc home include lib logs opt scripts src test tests tmp usr var venv
"""
_EXTENSIONS = """
    bat bz2 cfg conf cpp css csv doc docx exe gif gz htm html ini jar java jpeg jpg js json jsonl log md mp3 mp4 pdf png
    ppt pptx py rs sh sql svg tar tex tgz toml ts tsv txt wav xls xlsx xml xz yaml yml zip
"""
# Slashes also join ordinary words (`and/or`, `he/she/they`), so a path has to show what it is.
_SIGN_OF_PATH = rf"""
    (?:~\w{{0,32}}+ | \.\.? | \$[A-Za-z_]\w{{0,63}}+ | %\w{{1,64}}+%) [/\\]    # ~/a, ../a, $HOME/a, %TEMP%\a
    | /(?!or\b)[.*]?[^\W\d]\w | /\w{{1,64}}+/\w                                # /etc, /a/b
    | [\w.-]{{0,64}}+\\{{1,2}}[\w.*]                                           # docs\a, \\server
    | \.[^\W\d][\w-]                                                           # .bashrc, .git/config
    | {any_of(_FOLDERS)}/(?:[\w.*-]{{1,64}}+/ | (?!\w))                        # src/a/b, docs/
    | (?:src|usr|bin|lib|tmp)/ | (?=[\w/]{{0,64}}_)\w{{1,64}}+/[\w.*]          # src/a, node_modules/a
    | (?>[a-z][\w.-]{{1,64}}+/){{2,16}}+ (?![\w*])                             # site/images/
    | (?>[\w.*-]{{1,64}}+/){{1,16}}+ (?:[\w*-]{{0,64}}+\.){{1,4}}
      (?:(?i:{any_of(_EXTENSIONS)}) | (?<!\b\w\.)[a-z][a-z\d]{{0,7}}+) \b      # logs/may.tar, but not a.m./p.m.
    | (?:[\w*-]{{1,64}}+\.){{1,4}} {any_of(_EXTENSIONS)} (?![\w-])             # my-notes.txt, *.csv
"""
_PATH = rf"""(?<![^(\[{{"'`«:,=])
    (?: (?:[A-Za-z]:|\$\{{\w{{1,64}}+\}}) (?=[/\\]) | (?=[\w*~%$-]{{0,64}}+[./\\]) (?={_SIGN_OF_PATH}) )
    (?> \.{{0,3}}+[/\\] | \.?[\w{MARK}*~%$@+=-] )++"""
_ORDINARY_WORD = r"""[^\W_]{0,20}+ [.,!?"')]{0,3}+ (?!\S)"""  # ruling it out is quicker than trying every shape on it
ONLINE = rf"(?!{_ORDINARY_WORD}) (?:{_URL} | {_EMAIL} | {_DOMAIN} | {_PATH} | {_HANDLE} | {_EMOTICON})"

INITIALS = rf"(?>{LETTER}\.){{2,8}}+(?:(?!{LETTER})|(?=[A-Z][a-z])) | {LETTER}(?>\.{LETTER}){{1,7}}+\b"
_CONSONANT = "[b-df-hj-np-tv-xz]"
# Abbreviations that no list holds, known by their shape or by what follows.
UNLISTED_ABBREVIATION = rf"""
    (?!Hm|Mm|Sh|Ps|Pf|Brr|Grr|Thx|Thnx|Pls|Plz|Tsk|Zz) {_CONSONANT.upper()}{_CONSONANT}{{1,4}}+ \.(?!\.\.|[a-z])  # Mfg.
    | {_CONSONANT}{{2,5}}+ \.(?=\ a)                   # tbsp. of
    | {LETTER}{{1,8}}+ \.(?=\ &)
    | {LETTER}{{1,6}}+ \.(?=[,;])                      # a stop before a comma ends no sentence
"""
_SYMBOL = rf"[\U0001f1e6-\U0001f1ff]{{2}} | \S(?>{MARK}|{JOINER}[^\w\s]?)*+"  # a flag is two characters


@dataclass(frozen=True, slots=True)
class LanguageRules:
    token: re.Pattern[str]  # its matches cover a stretch of text without spaces
    openers: frozenset[str]  # words that have a capital only at the start of a sentence
    # Whether a token that keeps its stop ends the sentence, given the words before it, the token and the text after it.
    ends_at_abbreviation: Callable[[list[str], str, str], bool]
    # Whether the text after a stop with no space is a sentence, rather than the rest of a name such as `io.Reader`.
    starts_without_space: Callable[[str], bool] = lambda text: True
    # Whether text that starts with a small letter is a new sentence after `?` or `!`, in writing that has capitals.
    starts_without_capital: Callable[[str], bool] = lambda text: False
    # Whether the text after a quotation says who spoke, and so goes on with its sentence.
    is_speech_tag: Callable[[str], object] = lambda text: False
    # The places of stops that end abbreviations which only a longer stretch of the text shows to be such.
    abbreviation_stops: Callable[[str], Collection[int]] = lambda text: ()
    # Sets of forms that can take each other's place at the end of a compound.
    variants: tuple[tuple[str, ...], ...] = ()


def token_pattern(alternatives: str) -> re.Pattern[str]:
    """The first alternative that matches wins, and any other character is a token with whatever clings to it."""
    last = r"\S(?!\S)"  # no rule need be tried on it
    return re.compile(rf"{last} | (?:{BRACKET_ESCAPE} | {alternatives} | {_SYMBOL}){MARK}*+", re.VERBOSE)


def first_word(text: str) -> str:
    word = re.search(r"\w+", text)
    return word[0] if word else ""
