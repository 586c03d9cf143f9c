"""How a treebank spells the words of its written tokens, where a segmenter has found their ends."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from nfc_cli.core.conllu.multiwords import WrittenToken, expanded, folded
from nfc_cli.core.conllu.sentence import Sentence

_HABIT = 1 / 200  # the share of tokens that must show a convention for it to be learnt
_ALWAYS = 0.95


class GoldToken(NamedTuple):
    form: str
    words: tuple[str, ...]
    space_after: bool


@dataclass(frozen=True, slots=True)
class Spelling:
    """A treebank's conventions for tokens. Keys are in lower case, with straight apostrophes."""

    expansions: dict[str, list[str]]  # contractions, whose words cannot be cut out of them: `zum` is `zu dem`
    ambiguous: tuple[str, ...] = ()  # those that are also one word at times, as French `des` is
    dropped: str = ""  # what a word loses when it is cut from the next: an accent in `viéndome`, `-` in `fez-se`
    cuts_words: bool = False  # whether a token may be several words, as `darle` is
    cuts_letters: bool = False  # whether a token may end between two letters
    joins_words: bool = False  # whether a token may hold spaces, as in Vietnamese
    joins_digits: bool = False  # whether a number may hold spaces
    joiner: str = " "  # how such a space is written

    def token(self, text: str, pieces: Sequence[tuple[int, int]], is_contraction: bool) -> WrittenToken:
        """The token whose words lie at `pieces` in `text`. `is_contraction` is the segmenter's guess from context."""
        start, end = pieces[0][0], pieces[-1][1]
        form = text[start:end]
        if (words := self.expansions.get(key := folded(form))) and (is_contraction or key not in self.ambiguous):
            return tuple(expanded(form, words, start))
        joiner = self.joiner if self.joins_words or self.joins_digits else ""  # or else it holds only a wrapped line
        forms = [joiner.join(text[first:last].split()) for first, last in pieces]
        forms[:-1] = (_without(self.dropped, form) for form in forms[:-1])
        return tuple((form, *piece) for form, piece in zip(forms, pieces, strict=True))


def gold_tokens(sentence: Sentence) -> list[GoldToken]:
    tokens = [GoldToken(word.form, (word.form,), "SpaceAfter=No" not in word.misc) for word in sentence.words]
    for token in reversed(sentence.multiwords):
        words = tuple(word.form for word in sentence.words[token.start : token.end])
        tokens[token.start : token.end] = [GoldToken(token.form, words, "SpaceAfter=No" not in token.misc)]
    return tokens


def word_ends(token: GoldToken) -> list[int] | None:
    """Where each word ends in the token's form, accents and hyphens aside. None for a contraction."""
    if len(token.words) == 1:
        return [len(token.form)]
    form, ends = _bare(token.form), [0]
    for word in token.words:
        if not form.startswith(_bare(word), ends[-1]):
            return None
        ends.append(ends[-1] + len(word))
        ends[-1] += form.startswith("-", ends[-1]) and not any(other.startswith("-") for other in token.words)
    return ends[1:] if ends[-1] == len(form) else None


def learn_spelling(sentences: Iterable[Sequence[GoldToken]]) -> Spelling:
    tokens = [token for sentence in sentences for token in sentence]
    readings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    lost: Counter[str] = Counter()  # how much more often a word loses the character than keeps it
    cut = 0
    for token in tokens:
        if (ends := word_ends(token)) is None:
            readings[folded(token.form)][tuple(map(folded, token.words))] += 1
            continue
        cut += len(ends) > 1
        for (start, end), word in zip(pairwise([0, *ends]), token.words[:-1], strict=False):
            for sign in _signs(token.form[start:end]):
                lost[sign] += -1 if sign in _signs(word) else 1
    seen = Counter(folded(token.form) for token in tokens)
    spaced = [token for token in tokens if " " in token.form]
    touching = sum(not a.space_after and (a.form[-1] + b.form[0]).isalpha() for a, b in pairwise(tokens))
    return Spelling(
        expansions={form: list(counts.most_common(1)[0][0]) for form, counts in sorted(readings.items())},
        ambiguous=tuple(sorted(form for form, counts in readings.items() if counts.total() < _ALWAYS * seen[form])),
        dropped="".join(sorted(sign for sign, lead in lost.items() if lead > 0)),
        cuts_words=cut > _HABIT / 10 * len(tokens),
        cuts_letters=touching > _HABIT * len(tokens),
        joins_words=sum(token.form[0].isalpha() for token in spaced) > _HABIT * len(tokens),
        joins_digits=any(token.form.replace(" ", "").isdigit() for token in spaced),
        joiner="_" if any("_" in token.words[0] for token in spaced) else " ",
    )


def _bare(form: str) -> str:
    """The form without capitals or accents. Its length does not change."""
    return "".join(normalize("NFD", character.lower())[0] for character in form.replace("’", "'"))


def _signs(word: str) -> set[str]:
    """The word's accents, and its final hyphen if it has one."""
    accents = {sign for sign in normalize("NFD", word) if "\u0300" <= sign <= "\u0302"}
    return accents | ({"-"} if word.endswith("-") else set())


def _without(signs: str, word: str) -> str:
    if not signs:
        return word
    kept = "".join(sign for sign in normalize("NFD", word) if sign == "-" or sign not in signs)
    return normalize("NFC", kept.removesuffix("-") if "-" in signs else kept) or word
