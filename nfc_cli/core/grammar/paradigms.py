"""The paradigm that best shows how a treebank's nouns or verbs inflect."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nfc_cli.core.grammar.facts import SEVERAL, Survey
from nfc_cli.core.grammar.glossary import (
    in_usual_order,
    value_name,
)
from nfc_cli.core.grammar.results import Row
from nfc_cli.core.grammar.statistics import commonest
from nfc_cli.core.treebank.columns import Mask
from nfc_cli.core.treebank.dependencies import Dependencies
from nfc_cli.core.treebank.expressions import Atom
from nfc_cli.core.treebank.treebank import is_own_layer, without_layer

# The features that make the cells of a paradigm, the outermost first.
PARADIGMS = {
    "noun": ("dep.upos=NOUN & dep.Abbr!=* & dep.Typo!=*", ("Definite", "Number", "Case")),
    "verb": (
        "dep.upos=VERB & dep.finite=Yes & dep.Case!=* & dep.Typo!=*",
        ("Mood", "Aspect", "Tense", "Number", "Person", "Gender", "Definite"),
    ),
}
LEAST_FORMS = 4
_MOST_CELLS = 16
_CANDIDATE_LEMMAS = 50


class Paradigm(NamedTuple):
    """A row for each cell, counted among the words in `scope`. `varying` are the features that tell the cells apart."""

    lemma: str
    scope: str
    rows: tuple[Row, ...]
    forms: list[str]
    varying: list[str]


def fullest_paradigm(survey: Survey, name: str) -> Paradigm | None:
    """The paradigm of the lemma with the most forms. A word that also marks its possessor or a negation is left out."""
    scope, categories = PARADIGMS[name]
    known = survey.treebank.features
    extras = [each for each in known if each.endswith(("[psor]", "[psed]")) or each in ("Clitic", "Degree")]
    scope = " & ".join([scope, "dep.lemma=* & dep.Polarity!=Neg", *(f"dep.{each}!=*" for each in extras[:8])])
    features = [each for kind in categories for each in known if without_layer(each) == kind and not is_own_layer(each)]
    if voices := [each for each in survey.treebank.column("Voice").values if each not in ("", "Act")]:
        scope += f" & {Atom('dep', 'Voice', tuple(voices), negated=True)}"
    paradigms = _paradigms(survey.words(scope), features)
    if not paradigms:
        return None
    lemma = max(
        paradigms, key=lambda each: (len({commonest(c)[0] for c in paradigms[each].values()}), len(paradigms[each]))
    )
    forms = paradigms[lemma]
    ranks = [in_usual_order(value for value, _ in survey.values(scope, each).most_common()) for each in features]
    ranks = [["", *each] if name == "noun" else [*each, ""] for each in ranks]
    cells = sorted(forms, key=lambda cell: -forms[cell].total())[:_MOST_CELLS]
    cells.sort(key=lambda cell: [*map(list.index, ranks, cell)])
    # Definiteness and case may be annotated only where they are marked, so that their absence is a value too.
    varying = [
        n
        for n, each in enumerate(features)
        if len({cell[n] for cell in cells} - (set() if each in ("Definite", "Case") else {""})) > 1
    ]
    # A feature that only some cells have, such as person in one tense, belongs in their labels too.
    named = [n for n, each in enumerate(features) if each == "Person" or len({cell[n] for cell in cells}) > 1]
    rows = [_row([(features[n], cell[n]) for n in named if cell[n]], forms[cell]) for cell in cells]
    rows = [row for row in rows if row.value]
    words = list(dict.fromkeys(row.word for row in rows))
    # A cell with several forms shows that the annotation leaves a distinction out.
    is_regular = sum(row.k for row in rows) >= 0.75 * sum(forms[cell].total() for cell in cells)
    if len(words) < LEAST_FORMS or len(varying) < (2 if name == "verb" else 1) or not is_regular:
        return None
    return Paradigm(lemma, scope, tuple(rows), words, [features[n] for n in varying])


def _paradigms(words: Dependencies, features: Sequence[str]) -> Mapping[str, Mapping[tuple[str, ...], Counter[str]]]:
    """For each frequent lemma and each combination of the features' values, the forms, if they are well attested."""
    found = defaultdict[str, defaultdict[tuple[str, ...], Counter[str]]](lambda: defaultdict(Counter))
    lemmas = words.column("dep", "lemma")
    words = words.where(lemmas.among([lemma for lemma, _ in lemmas.counts().most_common(_CANDIDATE_LEMMAS)]))
    words = words.where(_is_plain_form(words, features))
    columns = [words.column("dep", each).strings() for each in ("lemma", "form", *features)]
    for lemma, form, *values in zip(*columns, strict=True):
        is_ambiguous = any("," in value for feature, value in zip(features, values, strict=True) if feature != "Case")
        if any(values) and not is_ambiguous:
            found[lemma][tuple(values)][form.replace("İ", "i").lower() if lemma.islower() else form] += 1
    paradigms = {}
    for lemma, cells in found.items():
        attested = {cell: forms for cell, forms in cells.items() if max(forms.values()) >= SEVERAL}
        # Where most forms begin as their lemma does, the rest may belong to another word.
        alike = {cell: forms for cell, forms in attested.items() if commonest(forms)[0][0] == lemma[0]}
        if attested:
            paradigms[lemma] = alike if 3 * len(alike) >= 2 * len(attested) else attested
    return paradigms


def _is_plain_form(words: Dependencies, features: Sequence[str]) -> Mask:
    """The words that have no value, outside these features, which most uses of their lemma lack."""
    lemmas, is_plain = words.column("dep", "lemma").codes.astype(np.intp), np.ones(len(words), bool)
    for other in (each for each in words.treebank.features if each not in features):
        if (values := words.column("dep", other)).codes.any():
            _, pairs, sizes = np.unique(lemmas * len(values.values) + values.codes, False, True, True)
            is_plain &= ~values.present() | (2 * sizes[pairs] > np.bincount(lemmas)[lemmas])
    return is_plain


def _row(values: Sequence[tuple[str, str]], forms: Counter[str]) -> Row:
    form, label = commonest(forms)[0], " ".join(_cell_name(*each) for each in values)
    return Row(form, "|".join(map("=".join, values)), forms.total(), forms[form], label)


def _cell_name(feature: str, value: str) -> str:
    plain, _, layer = feature.removesuffix("]").partition("[")
    name = value_name(plain, value).replace("in the construct state", "construct")
    name += " person" * (plain == "Person" and value != "0")
    return f"{name} ({layer})" if layer else name
