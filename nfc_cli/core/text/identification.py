"""The language of a sample of text.

py3langid takes half a second to load, so common words first settle what they can: that the text is English or French,
as expected, or that it holds too little to tell.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import log
from typing import Any

from nfc_cli.core.languages import find_language
from nfc_cli.core.text.shapes import word_set

SAMPLE_CHARACTERS = 4_000

# Words that are common in one language and rare in the others.
_COMMON_WORDS = {
    "en": word_set("""
        the and that this with from it you he she they not have has had been would can could should what which who there
        their his her your but if how when about were are of to we is was at by or my will be its our them him these
        those than then into out up does did just like get got know think some any more very please thanks thank why
        where here because after only other one on new good it's i'm don't can't that's i've didn't isn't i'll you're
    """),
    "fr": word_set("""
        les une des du est sont dans sur pour avec qui pas elle ils elles nous vous je ce cette ces au aux où été très
        était être fait c'est n'est d'un d'une qu'il j'ai et le
    """),
}
# English words above that are common elsewhere too, and so prove nothing alone.
_SHARED_WORDS = word_set("of to we is was at by or my will be he her had has are just like not it can on")
# Signs that a few words without accents are worth asking py3langid about.
_FOREIGN_WORDS = word_set("""
    ich du wir sie ist sind nicht ein eine und der das wie wo bin habe geht mein je tu il elle nous vous est sont
    les une le pas el los una es que por muy soy tengo yo che sono non questo eu um uma het een ik niet zijn
    jag och inte jeg ikke og jest nie jsem jsou saya ini itu yang tidak bir bu ei olen
    die zu mit auf dem kein la un di mi na
""")
_PARTICLES_OF_NAMES = word_set(
    "al bin da das de del della den der des di do dos du el et ibn la le ten ter van von y zu"
)

_ENOUGH_COMMON = 0.12  # of the words; English prose has three times as many
_ENOUGH_OWN_TEXT = 0.2  # the share of a sample in the expected language that makes the rest quotations
_ENOUGH_KNOWN = 0.6
_ENOUGH_ENGLISH = 1 / 3
_PLAIN_LEAD = 2.5  # over the expected language, in py3langid's log probability
_PLAIN_LEAD_IN_ASCII = 4.5  # where neither a letter nor a common word shows the text to be foreign
_GUESSED_LEAD = 1.5
_LEAST_PROBABILITY = 0.3  # of a language that is named
_SHORT_TEXT = 30  # words
_MOST_LINES = 60

_VARIETIES = {"ary": "ar", "arz": "ar", "hbo": "he", "ltg": "lv", "pcm": "en", "uzs": "uz", "wuu": "zh", "yue": "zh"}
# How much likelier than its neighbours a widespread language is. This decides only for short texts.
_PRIORS = {**dict.fromkeys(word_set("ar de es fr hi id it nl pt zh"), 2), "uk": 3, "ru": 6}
_LOOKALIKES = ({"bs", "hr", "sr"}, {"id", "ms"}, {"da", "no"}, {"cs", "sk"})
# Croatian and Bosnian have `ije` or `je` inside words where Serbian has `e`: vrijeme, mjesto; vreme, mesto.
_IJEKAVIAN = re.compile(r"[bcdlmprstv]ije(?!\b|m\b|vi)|(?<!\bo)(?<!\bu)(?<!\bsu)[bcdmprstv]je(?!kt|kat|din)")

_NO_LANGUAGE = re.compile(r"[@#_=\\<>{}|$]|://|\w\.\w{2}|\w\(|[a-z][A-Z]|[a-z]\d|\d[a-z]{3}", re.ASCII)
_PUNCTUATION = "".join(map(chr, [*range(33, 65), *range(91, 97), *range(123, 192), *range(0x2010, 0x2030)]))
_NOT_LATIN = re.compile(r"[^\0-\u036f\u1e00-\u1eff]")  # the second range has the vowels of Vietnamese
_CODE = re.compile(r"[{};]\s*$|^\s*(?:[}$>]|def |import |from \S+ import |#include)| [-+*/:=!]?= ")


@dataclass(frozen=True, slots=True)
class Identification:
    """If `is_plain`, the text is in `language`, or with None in an unknown one that is not the expected one.

    Otherwise `language` is only the best guess, or None if the text holds too little to tell.
    """

    language: str | None
    is_plain: bool


_UNDECIDED = Identification(None, False)


def identify(sample: str, expected: str | None = "en") -> Identification:
    """The `expected` language gets the benefit of the doubt: another is plain only if the sample has hardly any of it.

    Names, addresses, numbers and code are no evidence for any language.
    """
    lines = [words for line in sample[:SAMPLE_CHARACTERS].splitlines() if (words := _words(line))]
    words = [word for line in lines for word in line]
    favoured = expected or "en"
    if _has_common_words(words, favoured):
        return Identification(favoured, len(words) > 3)
    lines = [line for line in lines if _is_running_text(line)]
    evidence = [word for line in lines for word in line]
    if not evidence or (expected == "en" and not _may_be_foreign(evidence)):
        return _UNDECIDED
    probabilities = _probabilities(" ".join(evidence))
    if favoured not in probabilities:
        return _UNDECIDED
    best = _best(probabilities, evidence)
    kin = next((group for group in _LOOKALIKES if best in group), {best})
    if best == favoured or (favoured in kin and len(evidence) < _SHORT_TEXT):
        return Identification(favoured, probabilities[favoured] > 0.5)
    lead = _lead(probabilities, kin - {favoured}, favoured)
    named = best if sum(probabilities[code] for code in kin) >= _LEAST_PROBABILITY else None
    if lead < _GUESSED_LEAD or (favoured == "en" and len(evidence) < _SHORT_TEXT and _has_english_words(evidence)):
        return _UNDECIDED
    if expected == "en" and named and len(evidence) < _SHORT_TEXT and _is_partly_english(evidence, named):
        return _UNDECIDED
    is_most_of_it = _size(evidence) > _size(words) / 2 and _share_in(favoured, lines) < _ENOUGH_OWN_TEXT
    is_enough = named or len({word for word in evidence if word.islower()}) >= 20
    least_lead = _PLAIN_LEAD if _has_foreign_sign(evidence) else _PLAIN_LEAD_IN_ASCII
    return Identification(named, bool(lead >= least_lead and is_most_of_it and is_enough))


def _words(line: str) -> list[str]:
    if _CODE.search(line[:400]) and line.isascii() and not line.rstrip().endswith(";"):
        return []
    if line.count(",") >= max(3, 0.7 * len(line.split())) and ", " in line and max(line) < "\u2e80":  # a list
        return []
    chunks = (chunk.strip(_PUNCTUATION) for chunk in line.replace("’", "'").split())
    return [chunk for chunk in chunks if _is_word(chunk)]


@lru_cache(maxsize=10_000)
def _is_word(chunk: str) -> bool:
    if chunk.isascii():
        return chunk[:1].isalpha() and (len(chunk) < 30 and not _NO_LANGUAGE.search(chunk))
    return 2 * sum(map(str.isalpha, chunk)) >= max(1, len(chunk) - sum(map(str.isdigit, chunk))) and "://" not in chunk


def _has_common_words(words: Sequence[str], language: str) -> bool:
    """Whether the text is in this language by its common words, and not only quotes a title in it."""
    lowered = [word.lower() for word in words]
    found = [word for word in lowered if word in _COMMON_WORDS.get(language, ())]
    if language != "en":
        return len(set(found)) >= 3 and len(found) >= _ENOUGH_COMMON * len(words)
    ordinary = [word for word in words if not _is_capitalised(word)]
    against = sum(word in _FOREIGN_WORDS if word.isascii() else max(1, _size([word]) / 15) for word in ordinary)
    is_telling = any(word not in _SHARED_WORDS for word in found)
    return is_telling and len(found) >= _ENOUGH_COMMON * len(words) and len(found) > 2 * against


def _is_running_text(line: Sequence[str]) -> bool:
    """Whether enough of its words are no names. In capitals they cannot be told apart, so a longer line is needed."""
    if all(word.isupper() and _is_capitalised(word) for word in line):
        return len(line) > 5
    if len(line) < 3 and "".join(line).isascii():
        return False
    ordinary = [word for word in line if not _is_capitalised(word) and word not in _PARTICLES_OF_NAMES]
    return 4 * _size(ordinary) >= _size(line) or 4 * len(ordinary) >= len(line)


def _is_capitalised(word: str) -> bool:
    """Whether a word starts with a capital. A Chinese clause that starts with a Latin capital does not count."""
    return word[0].isupper() and max(word) < "\u2000"


def _has_foreign_sign(words: Sequence[str]) -> bool:
    return any(word.lower() in _FOREIGN_WORDS or not (word.isascii() or _is_capitalised(word)) for word in words)


def _may_be_foreign(words: Sequence[str]) -> bool:
    """Whether there is enough to ask py3langid about. A few unaccented words need a common foreign one among them."""
    distinct = {word.lower() for word in words if len(word) > 1 or not word.isascii()}
    if in_other_scripts := [word for word in distinct if _NOT_LATIN.search(word) and len(word) > 1]:
        return _size(in_other_scripts) > 5
    return len(distinct) >= 3 if _has_foreign_sign(words) else sum(len(word) > 2 for word in distinct) >= 4


def _has_english_words(words: Sequence[str]) -> bool:
    """Whether most are in the dictionary. A few loanwords, such as `café`, mislead py3langid."""
    from nfc_cli.core.lexicon.dictionary import Dictionary

    ordinary = [word for word in words if not _is_capitalised(word)]
    if not ordinary or any(word.lower() in _FOREIGN_WORDS for word in words):
        return False
    english = Dictionary("en")
    known = [word for word in ordinary if word in english]
    return len(known) >= _ENOUGH_KNOWN * len(ordinary) and 2 * _size(known) >= _size(ordinary)


def _is_partly_english(words: Sequence[str], language: str) -> bool:
    """Whether enough are English words that `language` lacks, as in `Great café, lovely crème brûlée`."""
    from nfc_cli.core.lexicon.dictionary import Dictionary

    english, other, least = Dictionary("en"), Dictionary(language), _ENOUGH_ENGLISH * len(words)
    known = [word.lower() for word in words if len(word) > 3 and word.isascii() and word.lower() in english]
    if len(known) < least or not other:
        return False
    return sum(word not in other and word.capitalize() not in other for word in known) >= least


def _size(words: Sequence[str]) -> int:
    """The size of the words in UTF-8 bytes, so that a Chinese character weighs more than a Latin letter."""
    return len("".join(words).encode(errors="replace"))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _code(label: str) -> str | None:
    known = find_language(_VARIETIES.get(label, label))
    return known.code if known else None


def _probabilities(text: str) -> dict[str, float]:
    """py3langid's probability of each language that nfc can name, weighted by how widespread the language is."""
    probabilities: dict[str, float] = {}
    for label, probability in _identifier().rank(text):
        if code := _code(label):
            probabilities[code] = probabilities.get(code, 1e-30) + probability * _PRIORS.get(code, 1)
    return probabilities


def _best(probabilities: dict[str, float], words: Sequence[str]) -> str:
    """The likeliest language. py3langid takes most Serbian in Latin letters for Bosnian, so there spelling decides."""
    best = max(probabilities, key=probabilities.__getitem__)
    text = " ".join(words).lower()
    if best in ("bs", "hr", "sr") and max(text) < "\u0400":
        ijekavian = len(_IJEKAVIAN.findall(text))
        if ijekavian <= len(words) / 70 and (best != "hr" or len(words) >= _SHORT_TEXT):
            return "sr"
        return "bs" if probabilities["bs"] > 3 * probabilities["hr"] else "hr"
    return best


def _lead(probabilities: dict[str, float], leaders: set[str], other: str) -> float:
    return log(max(probabilities[code] for code in leaders) / probabilities[other])


def _share_in(language: str, lines: Sequence[Sequence[str]]) -> float:
    """The share of the lines that are in this language, by their number or by their size, whichever is greater."""
    lines = lines[:: -(-len(lines) // _MOST_LINES)]
    own = [line for line in lines if _is_in(language, line)]
    return max(len(own) / len(lines), sum(map(_size, own)) / sum(map(_size, lines)))


def _is_in(language: str, line: Sequence[str]) -> bool:
    if _has_common_words(line, language):
        return True
    probabilities = _probabilities(" ".join(line))
    return probabilities[language] == max(probabilities.values())
