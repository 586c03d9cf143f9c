"""Which of a construction's words really inflect for a feature: a tag may be missing, or copied from another word."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from unicodedata import normalize

import numpy as np

from nfc_cli.core.grammar.glossary import AGREEMENT_FEATURES
from nfc_cli.core.treebank.columns import Column, Indices, Mask
from nfc_cli.core.treebank.dependencies import Dependencies
from nfc_cli.core.treebank.treebank import Treebank

_SAMPLE = 2000
_STRESS = "\N{COMBINING ACUTE ACCENT}"  # which spellings of one form may differ in
_OF_A_CELL = (*AGREEMENT_FEATURES, "Tense", "Mood", "Degree")


def contrasts(cases: Dependencies, node: str, feature: str) -> list[tuple[str, bool]]:
    """For each set of words that differ in this feature alone: their lemma, and whether their forms differ."""
    words = cases.words(node)[cases.column(node, feature).present() & cases.column(node, "lemma").present()][:_SAMPLE]
    key, derived = (contrasts, feature, words.tobytes()), cases.treebank.derived
    if key not in derived:
        derived[key] = list(_contrasts(cases.treebank, words, feature))
    return derived[key]


def _contrasts(treebank: Treebank, words: Indices, feature: str) -> Iterator[tuple[str, bool]]:
    first = np.arange(min(_SAMPLE // 4, len(treebank.head)))
    lemmas, spellings = treebank.column("lemma")[first].strings(), treebank.forms(first)
    if len({*zip(lemmas, map(str.lower, spellings), strict=True)}) == len({*lemmas}):
        return  # no lemma has two forms, as when lemmas are copies of the forms
    others = [each for each in _OF_A_CELL if each != feature and treebank.is_feature(each)]
    columns = [treebank.column(each)[words].strings() for each in (feature, "lemma", *others)]
    cells = defaultdict[tuple[str, ...], dict[str, str]](dict)
    for row, _ in Counter(zip(treebank.forms(words), *columns, strict=True)).most_common():
        cells[row[2:]].setdefault(row[1], row[0])  # each value's commonest form
    for cell, forms in cells.items():
        if len(forms) > 1:
            yield cell[0], len({normalize("NFD", form.lower()).replace(_STRESS, "") for form in forms.values()}) > 1


def confined_to(column: Column, is_marked: Mask) -> list[str]:
    """The values, such as tenses, to which the marked words are confined. None, unless other values are frequent."""
    sizes, marked = column.counts(), column[is_marked].counts()
    inside = [value for value, k in marked.most_common() if k >= max(3, 0.5 * sizes[value])]
    outside = sum(n for value, n in sizes.items() if value not in inside)
    strays = np.count_nonzero(is_marked & ~column.among(inside))
    return inside if outside >= max(10, 0.05 * len(is_marked)) and strays <= 0.05 * outside else []
