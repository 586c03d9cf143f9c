"""What a condition may ask about a construction's cases, and how readily a grammar would ask it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from nfc_cli.core.grammar.constructions import Construction, Member
from nfc_cli.core.grammar.glossary import FEATURE_VALUES, NAMED_SUBTYPES, NOT_GRAMMAR, WORD_CLASSES
from nfc_cli.core.treebank.columns import Column, Indices
from nfc_cli.core.treebank.content_heads import NOMINALS
from nfc_cli.core.treebank.dependencies import Dependencies
from nfc_cli.core.treebank.nodes import group_of
from nfc_cli.core.treebank.schemes import current_name, relation_parts
from nfc_cli.core.treebank.treebank import CLOSED_CLASSES, Treebank, is_own_layer, without_layer

SUBTYPE_SEPARATOR = "\t"
_SYNTACTIC_FEATURES = {
    *("Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Mood", "NumType", "Polarity", "Polite", "Poss"),
    *("PronType", "Reflex", "Tense", "VerbForm", "Voice"),
}
# A dependent of these kinds says what sort of phrase or clause its head has.
_MARKERS = ("aux", "case", "cop", "mark")
_NOTABLE_DEPENDENTS = (*_MARKERS, "conj", "det", "expl", "nummod", "obj", "iobj")
_LEXICAL_ORDERS = ("adjective", "negation")
_MODIFIERS = ("adjective", "demonstrative", "determiner", "numeral")
_NOMINAL_MEMBERS = ("nominal modifier", "noun", "object", "oblique", "subject")
_IN_CLAUSE = ("subject", "object", "oblique", "auxiliary", "copula", "negation")
_OF_VERBS = ("Aspect", "Evident", "Mood", "Tense", "VerbForm", "Voice")
# The features of each word that can decide its place. Any other that seems to is a sign of something else.
_DECIDING_ORDER = {
    "verb": ("Mood", "Voice", "VerbForm"), "auxiliary": ("Mood", "VerbForm"), "copula": ("VerbForm",),
    "subject": ("Case", "Definite", "PronType"), "object": ("Case", "Definite", "PronType"), "oblique": ("PronType",),
    "nominal modifier": ("Case", "Poss", "PronType"), "predicate": ("PronType",), "adjective": ("Degree", "NumType"),
    "determiner": ("Definite", "Poss", "PronType"),
}  # fmt: skip
_FOREGONE = (("clause_Polarity", "negation"), ("clause_type", "pronoun"))
_MOST_DEPENDENTS = 20


@dataclass(frozen=True, slots=True)
class Attribute:
    """Something that a condition can ask of each case, such as the lemma of its dependent word.

    `column` has one value a case. For the dependents of a word it has any number, and `cases` says whose each is.
    Of two conditions with much the same evidence, the one with the greater `appeal` is chosen.
    """

    node: str
    name: str
    column: Column
    appeal: float = 1.0
    cases: Indices | None = None

    @property
    def can_deny(self) -> bool:
        """Whether a condition may be "none of these values". Not where the search sees only some of the values."""
        return self.name not in ("upos", "rel_synt", "rel_deep", "rel_ud", "length")


def attributes_of(construction: Construction, cases: Dependencies, kind: str) -> list[Attribute]:
    excluded = {(group_of(node), name.replace("in_upos", "upos")) for node, name in construction.limits.excluded}
    excluded |= {("verb", name) for node, name in excluded if node == "gov"}
    return [
        each
        for each in _attributes(construction, cases, kind)
        if (group_of(each.node), without_layer(each.name)) not in excluded
    ]


def _attributes(construction: Construction, cases: Dependencies, kind: str) -> Iterator[Attribute]:
    nodes, is_order = construction.nodes, kind == "order"
    if is_order and construction.name == "numeral":  # whatever else moves a numeral makes it a date or a label
        yield Attribute("dep", "lemma", _lemmas(cases, "dep", ()), 0.75)
        return
    for member in (construction.word, construction.partner):
        for name, appeal in (*_labels(construction, member, is_order), *_features(construction, cases, member, kind)):
            if name == "upos" and kind == "agreement" and _class_follows_order(construction, cases):
                continue
            if (column := _values(construction, cases, member, name, kind)).codes.any():
                yield Attribute(member.node, name, column, appeal)
    if is_order and construction.name in _IN_CLAUSE:
        for name, appeal in (("clause", 1.5), ("clause_type", 1.0), ("clause_verb", 1.3), ("clause_Polarity", 1.2)):
            column = cases.column("dep", name)
            if name == "clause_verb" and construction.name == "oblique":  # a verb with a copula is a cleft or a slip
                column = _only(column, ("simple", "compound", "nonfinite"))
            # Any negative word is in a negative clause, and a relative pronoun, annotated or not, in a relative one.
            if (name, construction.word_class or construction.name) not in _FOREGONE:
                yield Attribute("dep", name, column, appeal)
    if not is_order and {*nodes} == {"dep", "gov"}:
        yield Attribute("gov", "position", cases.column("gov", "position"), 0.9)
    if construction.auxiliary == "gov":
        yield Attribute("gov", "lemma", cases.column("gov", "lemma"), 1.5)
    if is_order and construction.name == "oblique":  # which adpositions open a sentence depends on the text
        return
    if construction.name not in _MODIFIERS:
        # An adposition that takes a phrase out of agreement says more than the case that it assigns.
        appeal = 1.5 if kind == "agreement" else 1.0
        kinds = [each for each in _NOTABLE_DEPENDENTS if each != "mark" and (each != "det" or kind == "expression")]
        yield from _dependents(cases, "grandchildren", cases.dep, kinds, appeal)
    if "gov" in nodes or "verb" in nodes:
        kinds = [each for each in _NOTABLE_DEPENDENTS if each != "det" or kind == "expression"]
        kinds = ["aux", "expl"] if is_order else kinds
        yield from _dependents(cases, "siblings", cases.gov, kinds, 1.5 if construction.auxiliary else 1.0)


def _class_follows_order(construction: Construction, cases: Dependencies) -> bool:
    """Whether noun subjects stand on one side of the verb and pronouns on the other, so that either may be a cause."""
    if construction.name != "subject":
        return False
    first, is_pronoun = cases.dep < cases.gov, cases.column("dep", "upos").among(["PRON"])
    return bool(0 < is_pronoun.sum() < len(cases) and first[is_pronoun].mean() - first[~is_pronoun].mean() > 0.5)


def _labels(construction: Construction, member: Member, is_order: bool) -> Iterator[tuple[str, float]]:
    """The attributes of a word other than its features, each with its appeal."""
    if not is_order or member == construction.word:
        yield from (("upos", 1.0), ("lemma", 0.75))
    if member.node == "dep":
        yield from (("rel_synt", 0.9), ("rel_deep", 0.9), *[("rel_ud", 1.3)] * is_order)
        # Long phrases come late in any language and in some genres most, but a long adjective may have to.
        yield from [("length", 0.8)] * (is_order and construction.name == "adjective")


def _features(
    construction: Construction, cases: Dependencies, member: Member, kind: str
) -> Iterator[tuple[str, float]]:
    """The features of a word that could be a cause, and not only a sign, of what the statement is about."""
    if kind == "order":
        names = ["Case"] if (construction.name, member.name) == ("adposition", "noun") else []
        names += _DECIDING_ORDER.get(member.name, ())
        if (construction.word_class, member.name) == ("pronoun", "object"):
            names.remove("Case")  # where only clitics have cases, it would stand for the kind of pronoun
    else:
        unusable = {*NOT_GRAMMAR, *(feature for feature, values in FEATURE_VALUES.items() if not values)}
        unusable |= {"Degree"} if "adjective" not in member.name else set()
        unusable |= {*_OF_VERBS} if member.name in _NOMINAL_MEMBERS else set()
        if kind == "agreement" and member == construction.word:  # it has taken these from the other word
            unusable |= {"Person"} if member.name == "predicate adjective" else {"Person", "Case"}
        names = [each for each in cases.treebank.features if without_layer(each) not in unusable]
    for name in cases.treebank.features:
        if name in names and not is_own_layer(name):
            yield name, 1.0 if name in _SYNTACTIC_FEATURES else 0.75


def _values(construction: Construction, cases: Dependencies, member: Member, name: str, kind: str) -> Column:
    """An attribute's values in each case, without those that would say nothing or are mostly slips."""
    column = cases.column(member.node, name)
    match name:
        case "lemma" if kind == "order" and member == construction.word and construction.name in _LEXICAL_ORDERS:
            return _lemmas(cases, member.node, ())
        case "lemma":
            return _lemmas(cases, member.node, ("PRON",) if member.name in ("subject", "object") else CLOSED_CLASSES)
        case "upos" if kind != "expression":  # "unless the determiner is a determiner"
            return _only(column, [tag for tag in NOMINALS if WORD_CLASSES[tag] != member.name])
        case "rel_synt" | "rel_deep":  # "when the subject is a subject"
            return _only(column, [each for each in column.values if {*relation_parts(each)[1:]} & {*NAMED_SUBTYPES}])
        case "rel_ud":
            return _only(column, ("csubj", "ccomp"))
        case "Mood" if kind == "order":  # the indicative would stand for any finite verb
            return _only(column, {*column.values} - {"Ind"})
        case "PronType" if kind == "order" and member.name in ("oblique", "predicate"):
            return _only(column, [each for each in column.values if "Int" in each or "Rel" in each])
        case "Polarity":
            return _only(column, ["Neg"])
    return column


def _only(column: Column, values: Collection[str]) -> Column:
    return Column(column.codes * column.among(values), column.values)


def _lemmas(cases: Dependencies, node: str, classes: Collection[str]) -> Column:
    """The lemmas of a node. If `classes` are given, words of other classes have none."""
    lemmas = _usable_lemmas(cases.treebank).at(cases.words(node))
    return Column(lemmas.codes * cases.column(node, "upos").among(classes), lemmas.values) if classes else lemmas


def _usable_lemmas(treebank: Treebank) -> Column:
    """Every word's lemma, but none for a number or where a sentence's opening capital would give the order away."""
    if _usable_lemmas not in treebank.derived:
        lemmas = treebank.column("lemma")
        known = set(lemmas.values)
        unusable = lemmas.satisfying(lambda text: text[0].isdigit() or (text != text.lower() and text.lower() in known))
        treebank.derived[_usable_lemmas] = Column(lemmas.codes * ~unusable, lemmas.values)
    return treebank.derived[_usable_lemmas]


def _dependents(
    cases: Dependencies, node: str, heads: Indices, notable: Collection[str], appeal: float
) -> Iterator[Attribute]:
    """Which of the `notable` kinds of dependent `heads` have, and the lemmas of their markers."""
    treebank = cases.treebank
    children, owners = _children_of(cases, heads)
    every_kind, subtypes = _kinds_of_dependent(treebank)
    kinds = _only(every_kind[children], notable)
    if node == "siblings":  # "when the noun has a determiner" cannot be said of a determiner
        kinds = Column(kinds.codes * (kinds.codes != every_kind.codes[cases.dep[owners]]), kinds.values)
    markers = kinds.among(_MARKERS) & treebank.column("upos")[children].among(CLOSED_CLASSES)
    for name, column, among, weight in (
        ("rel_synt", kinds.map(subtypes.__getitem__), kinds.present(), 0.95),
        ("lemma", _usable_lemmas(treebank)[children], markers, appeal),
    ):
        among = among & column.present()
        pairs = np.unique(owners[among] * len(column.values) + column.codes[among])
        numbers, codes = np.divmod(pairs, len(column.values))
        yield Attribute(node, name, Column(codes, column.values), weight, numbers)


def _kinds_of_dependent(treebank: Treebank) -> tuple[Column, dict[str, str]]:
    """Every word's kind, and each kind's relations, since all subtypes of a relation count as one value."""
    if _kinds_of_dependent not in treebank.derived:
        relations = treebank.column("rel_synt")
        kinds, names = relations.map(kind_of_dependent), sorted(relations.values[1:])
        treebank.derived[_kinds_of_dependent] = (
            kinds,
            {
                kind: SUBTYPE_SEPARATOR.join(name for name in names if kind_of_dependent(name) == kind)
                for kind in kinds.values[1:]
            },
        )
    return treebank.derived[_kinds_of_dependent]


def _children_of(cases: Dependencies, heads: Indices) -> tuple[Indices, Indices]:
    """The dependents of each of `heads` other than the case's own `dep`, and the number of the case of each."""
    head = cases.treebank.head
    inside = np.flatnonzero(np.isin(head, heads[heads >= 0], kind="table"))
    inside = inside[np.argsort(head[inside], kind="stable")]
    starts = np.searchsorted(head[inside], heads)
    # The cap keeps a word with thousands of dependents from squaring the work.
    counts = np.minimum(np.searchsorted(head[inside], heads, "right") - starts, _MOST_DEPENDENTS)
    owners = np.repeat(np.arange(len(heads)), counts)
    children = inside[np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts - starts, counts)]
    other = children != cases.dep[owners]
    return children[other], owners[other]


def auxiliary_lemmas(cases: Dependencies) -> Column:
    """For each case, the lemma of the auxiliary that depends on its governor and stands nearest to it."""
    children, owners = _children_of(cases, cases.gov)
    order = np.argsort(-np.abs(children - cases.gov[owners]), kind="stable")
    order = order[cases.treebank.relations.map(kind_of_dependent).among(["aux"])[children[order]]]
    nearest = np.full(len(cases), -1)
    nearest[owners[order]] = children[order]
    return cases.treebank.column("lemma").at(nearest)


def kind_of_dependent(relation: str) -> str:
    main, *subtypes = relation_parts(current_name(relation))
    if main == "comp" and subtypes[:1] == ["obj"]:
        return "obj"
    if main == "conj" and subtypes and subtypes[0] != "coord":
        return ""
    return main if main in _NOTABLE_DEPENDENTS else ""
