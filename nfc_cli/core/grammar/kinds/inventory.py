"""Inventory: the features of each word class, a paradigm of a noun and of a verb, articles and classifiers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from nfc_cli.core.grammar.facts import SEVERAL, Survey, having
from nfc_cli.core.grammar.glossary import (
    FEATURE_VALUES,
    feature_name,
    feature_names,
    in_usual_order,
    sentence,
    value_name,
)
from nfc_cli.core.grammar.inflection import contrasts
from nfc_cli.core.grammar.paradigms import LEAST_FORMS, PARADIGMS, Paradigm, fullest_paradigm
from nfc_cli.core.grammar.results import Fact, Row
from nfc_cli.core.grammar.statistics import MIN_CASES, commonest
from nfc_cli.core.grammar.wording import quoted
from nfc_cli.core.phrasing import listed
from nfc_cli.core.treebank.treebank import is_own_layer, without_layer

_CLASSES = {
    "noun": ("dep.upos=NOUN", ("Case", "NounClass", "Gender", "Animacy", "Number", "Definite")),
    "pronoun": ("dep.upos=PRON", ("Case", "NounClass", "Gender", "Number", "Person", "Clusivity")),
    "adjective": ("dep.upos=ADJ", ("Case", "NounClass", "Gender", "Number", "Definite", "Degree")),
    "verb": ("dep.upos=VERB|AUX", ("Tense", "Aspect", "Mood", "Voice", "Evident", "Person", "Number", "Gender")),
}
ARTICLES = "dep.upos=DET & dep.rel_ud=det & dep.PronType!=Dem|Prs|Ind|Tot|Int|Rel|Neg & dep.Poss!=Yes"
CLASSIFIERS = "dep.rel_ud=clf"
_MOST_NAMED = 8


def facts(survey: Survey, _: Sequence[str]) -> Iterator[Fact]:
    for name, (scope, features) in _CLASSES.items():
        yield from _features(survey, name, scope, features)
        if name in PARADIGMS and (paradigm := fullest_paradigm(survey, name)):
            yield _paradigm(survey, name, paradigm)
    yield from _articles(survey)
    yield from _classifiers(survey)


def values_of(survey: Survey, scope: str, feature: str) -> Counter[str]:
    """A feature's values, but for slips. A list such as `Dat,Gen` is one value only if its parts never stand alone."""
    counts = survey.values(scope, feature)
    if counts.total() < max(MIN_CASES, 0.05 * survey.size(scope)):
        return Counter()
    common = {value: n for value, n in counts.most_common() if n >= max(SEVERAL, 0.001 * counts.total())}
    values = Counter[str]()
    for value, n in common.items():
        parts = value.split(",")
        if value == "Ptan" or (value == "Coll" and n < 0.01 * counts.total()):
            continue  # these label the few nouns that lack a singular or a plural, and are no numbers of their own
        is_one_value = len(parts) == 1 or all(n > 5 * counts[part] for part in parts)
        values.update(dict.fromkeys([value] if is_one_value else [part for part in parts if part not in common], n))
    return values


def articles(survey: Survey, definiteness: str) -> Counter[str]:
    """The lemmas of the definite (Def) or indefinite (Ind) articles, if they are frequent enough to be such."""
    nouns = survey.size("dep.upos=NOUN")
    # Demonstratives may be annotated as definite too. They are rarer, or else the nouns show definiteness themselves.
    is_plain = survey.size(ARTICLES, "dep.Definite=Def") >= 0.15 * nouns and not _nouns_show_definiteness(survey)
    lemmas = survey.values(
        f"{ARTICLES} & dep.Definite={definiteness}" + " & dep.PronType=Art" * (not is_plain), "lemma"
    )
    least = (0.05 if definiteness == "Def" else 0.01) * nouns
    return lemmas if max(lemmas.values(), default=0) >= max(MIN_CASES, least) else Counter()


def _nouns_show_definiteness(survey: Survey) -> bool:
    counts = survey.counts("dep.upos=NOUN", "dep.Definite=*")
    return counts.k > 0.02 * counts.n


def _have_definite_forms(survey: Survey) -> bool:
    """Whether definiteness changes a noun's form. The tag may only say that the noun has an article."""
    differing = [differs for _, differs in contrasts(survey.words("dep.upos=NOUN"), "dep", "Definite")]
    is_common = survey.counts("dep.upos=NOUN", "dep.Definite=Def").rate > 0.05
    return is_common and sum(differing) >= max(SEVERAL, 0.7 * len(differing))


def _name(survey: Survey, feature: str, value: str) -> str:
    """A value's name. A treebank may borrow the tag of a well-known case for a rare one of its own."""
    if feature == "Case" and value in ("Abs", "Ins"):
        cases = survey.treebank.column("Case").counts()
        if value == "Abs" and not cases["Erg"]:
            return "one tagged Abs"
        if value == "Ins" and cases["Ade"] and cases[value] < 0.01 * cases.total():
            return "instructive or instrumental"
    return value_name(feature, value)


def _features(survey: Survey, name: str, scope: str, features: Sequence[str]) -> Iterator[Fact]:
    found = {feature: values for feature in features if len(values := values_of(survey, scope, feature)) > 1}
    size = survey.size(scope)
    found = {feature: values for feature, values in found.items() if values.total() >= 0.2 * size or name == "verb"}
    if {*found} <= {"Person", "Degree", *["Number"] * (len(found.get("Number", ())) < 3)}:
        return  # true of most languages
    found = {
        feature: Counter({value: each[value] for value in in_usual_order(each)}) for feature, each in found.items()
    }
    # A participle is in part an adjective, and what it alone shows is no category of the verb.
    of_participles = [
        feature
        for feature in ("Number", "Gender")
        if name == "verb" and feature in found and found.keys() - {"Number", "Gender"}
        if survey.counts(f"{scope} & dep.{feature}=*", "dep.VerbForm=Part").rate >= 0.9
    ]
    parts = [
        _feature_text(survey, feature, values, survey.values(scope, feature))
        for feature, values in found.items()
        if feature not in of_participles
    ]
    also = f"; participles also for {feature_names(of_participles)}" if of_participles else ""
    layers = [layer for layer in survey.treebank.layers("Person") if layer != "psor" and not is_own_layer(f"[{layer}]")]
    if name == "verb" and layers:
        parts.append(f"the person of their arguments ({', '.join(layers[:4])})")
    sizes = {feature: survey.values(scope, feature).total() for feature in found}
    rows = (
        Row(feature_name(feature), value, sizes[feature], k, _name(survey, feature, value))
        for feature, values in found.items()
        for value, k in values.items()
    )
    rich = max(len(found.get(feature, ())) for feature in ("Case", "NounClass")) if name == "noun" else 0
    yield survey.fact(
        sentence(f"the treebank annotates {name}s for {listed(parts)}{also}"),
        scope,
        [("", f"dep.{feature}=*") for feature in found],
        counted=f"It gives one of these on {{k}} of {{n}} {name}s",
        salience={"noun": 4.5 + min(rich, 10) * 0.35, "verb": 4}.get(name, 1),
        **_fields(name, tuple(rows), ("feature", "value")),
    )


def _feature_text(survey: Survey, feature: str, values: Counter[str], attested: Counter[str]) -> str:
    def named(value: str) -> str:
        return _name(survey, feature, value).removeprefix("an ").removeprefix("a ").removeprefix("in the ")

    if feature == "Person" or (feature == "Number" and {*values} == {"Sing", "Plur"}):
        return feature_name(feature)
    # A rare case or mood is mostly a real one, but a rare gender or number is mostly a slip.
    known = FEATURE_VALUES[feature] if feature in ("Case", "Mood", "Tense") else {}
    rare = [named(value) for value, _ in attested.most_common() if value in known and value not in ",".join(values)]
    if len(values) > _MOST_NAMED:
        commonest = [named(value) for value, _ in values.most_common(3)]
        return f"{feature_name(feature)} (at least {len(values) + len(rare)}, such as {listed(commonest)})"
    also = f"; in a few words, {listed(rare)}" if rare else ""
    return f"{feature_name(feature)} ({', '.join(map(named, values))}{also})"


def _paradigm(survey: Survey, name: str, paradigm: Paradigm) -> Fact:
    lemma, scope, rows, words, varying = paradigm
    inflects = listed(list(dict.fromkeys(feature_name(without_layer(each)) for each in varying)))
    headword, examples = quoted([lemma], survey.treebank), quoted(words[:LEAST_FORMS], survey.treebank, "and")
    return survey.fact(
        f"The {name} {headword} shows how {name}s inflect: {examples} are among its forms, annotated for {inflects}.",
        f"{scope} & {having('lemma', lemma)}",
        having("form", *dict.fromkeys([*words, *map(str.capitalize, words)])),
        counted="The table has the forms of {k} of its {n} uses" + " as a finite main verb" * (name == "verb"),
        salience=0.5,
        **_fields(f"paradigm of a {name}", rows, ("form", "features")),
    )


def _articles(survey: Survey) -> Iterator[Fact]:
    found = {value: lemmas for value in ("Def", "Ind") if (lemmas := articles(survey, value))}
    if found:
        size = sum(each.total() for each in found.values())
        rows = tuple(
            Row(_cited(survey, lemma, value), value, size, k, value_name("Definite", value))
            for value, lemmas in found.items()
            for lemma, k in lemmas.most_common(3)
            if k >= 0.15 * lemmas.total()
        )
        parts = [
            f"{'a definite' if value == 'Def' else 'an indefinite'} article, {quoted(words, survey.treebank)}"
            for value in found
            if (words := [row.word for row in rows if row.value == value])
        ]
        if parts:
            text = f"there is {', and '.join(parts)}"
            if "Def" not in found:  # the word for "one" often does so, without being required
                text = f"{quoted([row.word for row in rows], survey.treebank)} can serve as an indefinite article"
            elif _have_definite_forms(survey):
                text += "; nouns also have a definite form"
            yield survey.fact(
                sentence(text),
                "dep.upos=DET & dep.rel_ud=det",
                having("Definite", *found),
                counted="They are {k} of the {n} determiners",
                partner="gov",
                salience=3.5,
                **_fields("article", rows, ("article", "value")),
            )
    elif has_no_articles(survey):
        yield survey.fact(
            "The treebank shows no articles, and most nouns have no determiner.",
            "dep.upos=NOUN",
            "grandchildren.rel_synt!=det",
            counted="There is none with {k} of {n} nouns",
            salience=3.5,
            **_fields("article", (), None),
        )


def _cited(survey: Survey, article: str, definiteness: str) -> str:
    """An article's lemma; or its commonest form, if the lemma is a stem or another word and never this article."""
    words = survey.words(ARTICLES, having("lemma", article), having("Definite", definiteness))
    forms = words.column("dep", "form").map(str.lower).counts()
    return article if forms[article.lower()] >= 0.02 * forms.total() else commonest(forms)[0]


def has_no_articles(survey: Survey) -> bool:
    """Whether determiners are few, none of them is frequent, and nouns do not show definiteness themselves."""
    nouns, forms = survey.size("dep.upos=NOUN"), survey.values("dep.rel_ud=det", "form")
    is_marked = _nouns_show_definiteness(survey) or survey.values(ARTICLES, "Definite").total() >= MIN_CASES
    few = forms.total() < 0.2 * nouns and commonest(forms)[1] < 0.03 * nouns
    return nouns >= 500 and few and not is_marked


def has_classifiers(survey: Survey) -> bool:
    """Whether classifiers come with a good share of the numerals. Any language has a few words such as "piece"."""
    return survey.size(CLASSIFIERS) >= max(MIN_CASES, 0.2 * survey.size("dep.rel_ud=nummod"))


def _classifiers(survey: Survey) -> Iterator[Fact]:
    if not has_classifiers(survey):
        return
    # The same relation may be given to a title before a name, or to "year" in a date.
    words = survey.words(CLASSIFIERS)
    tags, before = (survey.treebank.column(each).at(words.dep - 1) for each in ("upos", "form"))
    forms = words.column("dep", "form")[
        tags.among(["NUM"]) & ~before.satisfying(lambda form: form[0].isdigit())
    ].counts()
    if forms.total() >= MIN_CASES / 2:
        rows = tuple(Row(form, "clf", forms.total(), k, "classifier") for form, k in forms.most_common(10))
        examples = [form for form, _ in forms.most_common(3)]
        yield survey.fact(
            f"Nouns are counted with classifiers, such as {quoted(examples, survey.treebank, 'and')}.",
            CLASSIFIERS,
            having("form", *examples),
            counted="These are {k} of the {n} classifiers",
            partner="gov",
            salience=8,
            **_fields("classifier", rows, ("word", "class")),
        )


def _fields(construction: str, rows: tuple[Row, ...], columns: tuple[str, str] | None) -> dict[str, Any]:
    return {
        "kind": "inventory",
        "chapter": "inventory",
        "section": "inventory",
        "construction": construction,
        "outcome": "attested",
        "table": rows,
        "table_columns": columns,
    }
