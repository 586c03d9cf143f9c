"""Tokens of several words, which some treebanks write with underscores: `à_peu_près`, `50_000`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from nfc_cli.core.text.scanning import LANGUAGES, Cut, language_rules, scan

GROUPED_NUMBER = "0_000"  # among compounds, it stands for every number with spaces between its groups of digits

_GROUPED_NUMBER = re.compile(r"(?:\d+/|[-+])?[1-9]\d{0,2}(?:_\d{3}){1,5}(?:[.,]\d+)?")
_COMPOUND = re.compile(r"[^\d_.@]+(?:_[^\d_.@]+)+")
# Where underscores are rarer than this, they are the text's own (`user_name`). Sequoia has one compound in 50 words.
LEAST_COMPOUND_SHARE = 1 / 500

_Key = tuple[str, ...]  # a compound as the folded tokens of its written form


def learn_compounds(sentences: Iterable[Sequence[str]], scheme: str) -> tuple[str, ...]:
    """The compounds that a treebank joins more often than it leaves their words apart, in lower case and sorted."""
    if scheme not in LANGUAGES:
        return ()
    folded = [[_fold(word) for word in sentence] for sentence in sentences]
    joined = Counter(word for words in folded for word in words if "_" in word and _COMPOUND.fullmatch(word))
    if joined.total() < LEAST_COMPOUND_SHARE * sum(map(len, folded)):
        return ()
    # `lors_de` speaks for `lors_du` too, which a small treebank may lack.
    families = {compound: _variants(compound, scheme) for compound in joined}
    index = _Index({variant for family in families.values() for variant in family}, scheme)
    apart = Counter(
        compound for words in folded for first in range(len(words)) for _, compound in index.matches(words, first)
    )
    learnt = {
        variant
        for family in families.values()
        for variant in family
        if (joined[variant] - apart[variant] or sum(joined[other] - apart[other] for other in family)) > 0
    }
    return tuple(sorted(learnt | ({GROUPED_NUMBER} if _joins_numbers(folded) else set())))


def join_compounds(tokens: Cut, scheme: str, compounds: tuple[str, ...]) -> Cut:
    """The same tokens, with the longest compound at each place as one."""
    index = _remembered_index(compounds, scheme)
    written, spans = tokens
    words = [_fold(word) for word in written]
    forms, bounds = [], []
    first = 0
    while first < len(words):
        after, compound = max(index.matches(words, first), default=(first + 1, None))
        if compound:
            form = _spelt_like(compound, written[first:after])
        else:
            after = _number_end(words, first) if index.joins_numbers else after
            form = "_".join(written[first:after])
        forms.append(form)
        bounds.append((spans[first][0], spans[after - 1][1]))
        first = after
    return forms, bounds


class _Index:
    """Compounds by the tokens that the scheme makes of them, which need not be their parts: `aujourd'_hui` is one."""

    def __init__(self, compounds: Collection[str], scheme: str) -> None:
        self.joins_numbers = GROUPED_NUMBER in compounds
        self._compounds: dict[_Key, str] = {}
        for compound in sorted(compounds):
            text = _fold(compound).replace("'_", "'").replace("_", " ")
            self._compounds[tuple(scan(text, scheme)[0])] = compound
        self._beginnings = {key[:length] for key in self._compounds for length in range(1, len(key) + 1)}

    def matches(self, words: Sequence[str], first: int) -> Iterator[tuple[int, str]]:
        """Each compound that starts at `first`, with the position after it."""
        for after in range(first + 1, len(words) + 1):
            key = tuple(words[first:after])
            if key not in self._beginnings:
                return
            if key in self._compounds:
                yield after, self._compounds[key]


_remembered_index = lru_cache(maxsize=8)(_Index)


def _fold(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower().replace("’", "'").replace("ʼ", "'")


def _variants(compound: str, scheme: str) -> list[str]:
    stem, _, last = compound.rpartition("_")
    forms = next((forms for forms in language_rules(scheme).variants if last in forms), (last,))
    return [f"{stem}_{form}" for form in forms]


def _spelt_like(compound: str, written: Sequence[str]) -> str:
    """The written letters, capitals and all, with underscores where the compound has them."""
    letters = unicodedata.normalize("NFC", "".join(written))
    cuts = accumulate(map(len, unicodedata.normalize("NFC", compound).split("_")[:-1]))
    return "_".join(letters[start:end] for start, end in pairwise([0, *cuts, len(letters)]))


def _number_end(words: Sequence[str], first: int) -> int:
    """The position after the groups of digits that make one number with the word at `first`."""
    after = first + 1
    while after < len(words) and words[after][:1].isdigit():
        if not _GROUPED_NUMBER.fullmatch("_".join(words[first : after + 1])):
            break
        after += 1
    return after


def _joins_numbers(sentences: Sequence[Sequence[str]]) -> bool:
    joined = sum(bool(_GROUPED_NUMBER.fullmatch(word)) for words in sentences for word in words)
    apart = sum(_number_end(words, first) > first + 1 for words in sentences for first in range(len(words)))
    return joined > apart
