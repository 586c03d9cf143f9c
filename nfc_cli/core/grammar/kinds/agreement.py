"""Agreement: the features in which each construction agrees; or, for a few, that it does not."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nfc_cli.core.grammar.cases import Outcome, joint_counts
from nfc_cli.core.grammar.conditions import LARGE_CONDITION, Condition, find_conditions, is_coordination
from nfc_cli.core.grammar.constructions import Construction, Limits, Member
from nfc_cli.core.grammar.facts import Survey
from nfc_cli.core.grammar.glossary import (
    AGREEMENT_FEATURES,
    feature_name,
    feature_names,
    in_usual_order,
    value_name,
    value_phrase,
    with_article,
)
from nfc_cli.core.grammar.inflection import confined_to, contrasts
from nfc_cli.core.grammar.results import Chapter, Claim, Fact, Section
from nfc_cli.core.grammar.statements import Statement
from nfc_cli.core.grammar.statistics import (
    CHANCE_KAPPA,
    MIN_CASES,
    MOSTLY,
    PLAINLY,
    Counts,
    commonest,
    hedge,
    percentage,
)
from nfc_cli.core.grammar.wording import full_names, quoted
from nfc_cli.core.phrasing import listed
from nfc_cli.core.treebank.columns import Mask
from nfc_cli.core.treebank.dependencies import Dependencies
from nfc_cli.core.treebank.expressions import PHRASE_PREFIX, Atom, Expression
from nfc_cli.core.treebank.roles import NOMINAL, OF_NOUN, ROLES, Role, spelled_out
from nfc_cli.core.treebank.treebank import Treebank, without_layer


class _Threshold(NamedTuple):
    """What agreement must reach to be stated. `differing` counts the cases that chance would have made differ.

    `overall` is the kappa that all cases need before conditions are sought, lest the search find agreement by luck.
    """

    kappa: float
    rate: float
    differing: float
    overall: float = -math.inf


_USUAL, _RARE = _Threshold(0.6, 0.8, 5), _Threshold(0.8, 0.9, 8, overall=0.6)
_DIFFERING_TO_DENY = 15
_SELDOM_MARKED, _MOSTLY_MARKED = 0.35, 0.65
# The features that can decide whether a word shows another.
_LIMITING = {"Gender": ("Tense", "Number"), "Person": ("Tense",), "Animacy": ("Case",)}
_STILL_AGREEING = 0.3  # the kappa from which a condition only weakens agreement
_KNOWN_CAUSES = ("Animacy", "Aspect", "Case", "Number", "Tense", "lemma", "rel_deep", "rel_synt", "upos")
_MOST_LEMMAS = 100
_ACCUSATIVE = Atom("dep", "Case", ("Acc",))


class _Site(NamedTuple):
    """A pair of words that may agree. A match in the `inherent` feature is no agreement: the word has it anyway."""

    role: Role
    salience: float
    threshold: _Threshold = _USUAL
    inherent: str = ""


_SUD_NOMINAL = f"{NOMINAL} & dep.rel_deep!=subj@expl"
# An outer subject, as in "it is because you love them", belongs to a copula and not to the verb that it depends on.
_SUBJECT = f"{NOMINAL} & dep.rel!=nsubj:outer"
_FINITE = "VerbForm!=Part|Inf|Ger|Conv|Sup|Vnoun"
# A reflexive pronoun takes its person and number from the subject, and so seems to agree with the verb.
_OBJECT = f"{NOMINAL} & dep.Reflex!=Yes & gov.upos=VERB"
_ADVERB = "dep.upos=ADV|PART & gov.upos=VERB|ADJ"
_PARTICIPLE = f"dep.upos=VERB & dep.VerbForm=Part & {OF_NOUN}"
# Wherever there is a subject or an object it is `dep`, so that a condition can look at its own dependents.
_CONSTRUCTIONS = {
    "determiner": _Site(Role("determiner", "noun", OF_NOUN, OF_NOUN, "determiner"), 5),
    "demonstrative": _Site(ROLES["demonstrative"], 4),
    "adjective": _Site(Role("adjective", "noun", "dep.upos=ADJ", "dep.upos=ADJ", "adjective"), 5.5),
    "numeral": _Site(ROLES["numeral"], 2.5, _RARE, inherent="Number"),
    "attributive participle": _Site(Role(
        "attributive participle", "noun",
        f"dep.rel=acl|amod & dep.rel!=acl:relcl & {_PARTICIPLE} & grandchildren.rel!=aux|cop|mark|nsubj",
        f"dep.rel=mod & dep.rel_deep!=mod@relcl & {_PARTICIPLE} & grandchildren.rel!=subj",
    ), 2),
    "possessor": _Site(Role(
        "noun", "possessor",
        f"gov dep: dep.rel=nmod:poss & {NOMINAL}",
        f"gov dep: dep.rel_deep=udep@poss|mod@poss & {NOMINAL}", "genitive",
    ), 6.5, _RARE),
    "genitive marker": _Site(Role(
        "genitive adposition", "the noun that its phrase modifies",
        "dep grandparent: dep.rel=case & gov.rel=nmod & grandparent.upos=NOUN|PROPN",
        f"dep.rel=udep|mod & dep.upos=ADP & {OF_NOUN}",
    ), 6.5, _RARE),
    "subject": _Site(Role(
        "verb", "subject",
        f"gov dep: {_SUBJECT} & gov.upos=VERB|AUX & gov.{_FINITE}",
        f"gov dep: {NOMINAL} & gov.upos=VERB", "subject",
    ), 5.5),
    "auxiliary": _Site(Role(
        "auxiliary or copula", "subject",
        f"sibling dep: {_SUBJECT} & sibling.rel=aux|cop & sibling.{_FINITE}",
        f"gov dep: {NOMINAL} & gov.upos=AUX & gov.{_FINITE}", "subject",
    ), 2.5),
    "predicate adjective": _Site(Role(
        "predicate adjective", "subject",
        f"gov dep: {_SUBJECT} & gov.upos=ADJ",
        f"sibling dep: {_SUD_NOMINAL} & gov.upos=AUX & sibling.rel=comp:pred & sibling.upos=ADJ", "subject",
    ), 4.5),
    "participle": _Site(Role(
        "participle", "subject",
        f"gov dep: {_SUBJECT} & gov.upos=VERB & gov.VerbForm=Part",
        f"sibling dep: {_SUD_NOMINAL} & sibling.rel=comp:aux & sibling.upos=VERB & sibling.VerbForm=Part", "subject",
    ), 4.5, inherent="Person"),
    "object": _Site(Role("verb", "object", f"gov dep: {_OBJECT}", f"gov dep: {_OBJECT}", "object"), 8),
    "auxiliary and object": _Site(Role(
        "auxiliary", "object",
        f"sibling dep: {_OBJECT} & sibling.rel=aux & sibling.{_FINITE}",
        f"grandparent dep: {_OBJECT} & gov.rel=comp:aux & grandparent.{_FINITE}", "object",
    ), 8, _RARE),
    "indirect object": _Site(Role(
        "verb", "indirect object", f"gov dep: dep.rel=iobj & {_OBJECT}", f"gov dep: dep.rel=comp:obl & {_OBJECT}"
    ), 6, _RARE),
    "auxiliary and indirect object": _Site(Role(
        "auxiliary", "indirect object",
        f"sibling dep: dep.rel=iobj & {_OBJECT} & sibling.rel=aux & sibling.{_FINITE}",
        f"grandparent dep: dep.rel=comp:obl & {_OBJECT} & gov.rel=comp:aux & grandparent.{_FINITE}",
    ), 6, _RARE),
    "adverb": _Site(Role("adverb", "head", f"dep.rel=advmod & {_ADVERB}", f"dep.rel=mod & {_ADVERB}"), 6, _RARE),
}  # fmt: skip
_IN_NOUN_PHRASE = list(_CONSTRUCTIONS)[: list(_CONSTRUCTIONS).index("subject")]
_OWN_SCOPE = "scope"
_DENIED = {"adjective": 4, "subject": 4.5, "object": 1.5}  # with the salience of the denial


@dataclass(frozen=True)
class Agreement(Statement):
    """`ergative` marks agreement with an object that takes the place of agreement with the subject."""

    ergative: bool = False

    kind = "agreement"
    outcome_name = "agrees"

    def claim(self, rate: float) -> str:
        word, partner = full_names(self.construction)
        its_partner = partner if partner.startswith("the ") else f"its {partner}"
        features = [outcome.feature for outcome in self.outcomes]
        if not self.holds:
            whom = with_article(partner) if self.construction.word_class else its_partner
            return f"{with_article(word)} does not agree with {whom} in {feature_names(features, 'or')}"
        opening = "where both are marked, " * self._is_seldom_marked
        return f"{opening}{with_article(word)} agrees with {its_partner} in {self._features_and_limits}"

    @cached_property
    def _features_and_limits(self) -> str:
        names = [feature_name(outcome.feature or "") for outcome in self.outcomes]
        limits = [self._limit(outcome) for outcome in self.outcomes]
        if names[1:] and limits[0] and len({*limits}) == 1:
            return f"{listed(names)}, {limits[0].replace('it is', 'they are')}"
        return listed([f"{name} ({limit})" if limit else name for name, limit in zip(names, limits, strict=True)])

    def _limit(self, outcome: Outcome) -> str:
        """Which of the words show the feature, if many do not."""
        assert outcome.values and outcome.feature
        node, feature, values = self.construction.word.node, outcome.feature, outcome.values
        inside = self.cases.matches(tuple(each.outside for each in self.conditions if feature in each.features))
        is_marked = np.array([bool(pair[node != "dep"]) for pair in values.pairs])[values.codes][inside]
        share = is_marked.mean() if len(is_marked) else 1.0
        if self.construction.name == "numeral":
            return self._agreeing_numerals(outcome)
        if feature == "Person" and node == "gov" and self._has_personal_auxiliary[inside][~is_marked].sum() >= 3:
            return ""  # where the verb does not show it, an auxiliary or a clitic does
        if share < 0.95:
            if self.construction.auxiliary:
                auxiliaries = self.auxiliary_lemmas[inside]
                if found := confined_to(auxiliaries[auxiliaries.present()], is_marked[auxiliaries.present()]):
                    return f"with the auxiliary {self.wording.quoted(found[:3])}"
            is_finite = self.construction.word.name.startswith(("verb", "auxiliary"))
            for other in (each for each in _LIMITING.get(feature, ()) if each != "Tense" or is_finite):
                found = confined_to(self.cases.column(node, other)[inside], is_marked)
                if found and (phrase := value_phrase(other, in_usual_order(found))):
                    return f"in the {phrase.removeprefix('in the ')}"
        differing = [differs for _, differs in contrasts(self.cases, node, feature)]
        if feature == "Animacy" or (len(differing) >= 10 and sum(differing) < 0.25 * len(differing)):
            return "in some forms"
        return "where it is marked" * bool(share < _MOSTLY_MARKED and not self._is_seldom_marked)

    def _agreeing_numerals(self, outcome: Outcome) -> str:
        """Numerals differ too much for a statement about them all: some never inflect, and some govern their noun."""
        cardinals = self.cases.where(~self.cases.column("dep", "NumType").among(["Ord"]))
        lemmas = Counter(lemma for lemma, differs in contrasts(cardinals, "dep", outcome.feature or "") if differs)
        tested, failed = (
            self.cases.column("dep", "lemma")[each].counts() for each in (outcome.testable, outcome.fails)
        )
        regular = [lemma for lemma, _ in lemmas.most_common() if failed[lemma] <= 0.15 * tested[lemma]]
        examples = regular and quoted(regular[:2], self.cases.treebank, "and")
        return f"in numerals such as {examples}" if examples else "in some numerals"

    @property
    def _has_personal_auxiliary(self) -> Mask:
        treebank = self.cases.treebank
        is_personal = treebank.column("upos").among(["AUX"]) & treebank.column("Person").present()
        return np.isin(self.cases.gov, treebank.head[is_personal & treebank.structure.main.among(["aux"])])

    def headline(self, stated: Sequence[Condition], rate: float) -> str:
        ergative = " Where it does, it does not agree with its subject: agreement is split ergative."
        # Mismatches that no condition explains may be the language's or the annotators', so only their share is given.
        share = f"; the annotation matches in {int(100 * rate)}% of all cases" if self.holds and rate < PLAINLY else ""
        return f"{super().headline(stated, rate).removesuffix('.')}{share}.{ergative * self.ergative}"

    def instead(self, condition: Condition, subject: str, rate: float) -> str:
        features = feature_names(condition.features, "or")
        if is_coordination(condition.atom):
            return f"{subject} need not agree{' with the first conjunct' * (subject != 'it')} in {features}"
        usual = " ".join(self._usual_values(condition))
        if condition.atom.attribute in condition.features and usual:  # one value calls for another
            return f"{subject} is mostly {usual}"
        if condition.features == (condition.atom.attribute,):
            return f"{subject} is annotated with another {features}"
        if not self._suspends(condition):
            return f"the annotation of {features} matches less often"
        usual = usual and f": it is mostly {'annotated as ' * self._is_own_lemma(condition)}{usual}"
        return f"{subject} need not agree in {features}{usual}"

    @cached_property
    def stated(self) -> list[Condition]:
        return [condition for condition in super().stated if self._suspends(condition)]

    def _suspends(self, condition: Condition) -> bool:
        """Whether the words cease to agree under a condition, and do not merely match less often in the annotation.

        They must match no more than by chance. Unless grammars know such a cause, most cases must differ too.
        """
        inside, affected = self.inside(condition), self.affected(condition)
        is_known = condition.atom.attribute in _KNOWN_CAUSES and not self._is_own_lemma(condition)
        is_known |= condition.atom.is_position and self.construction.name == "subject"
        counts = joint_counts(affected, inside)
        is_at_chance = any((each.kappa(inside) or 0) < _STILL_AGREEING for each in affected)
        return is_at_chance and (is_known or 2 * counts.k < counts.n)

    def _is_own_lemma(self, condition: Condition) -> bool:
        return (condition.atom.node, condition.atom.attribute) == (self.construction.word.node, "lemma")

    @property
    def hides_an_auxiliary(self) -> bool:
        """Whether a participle agrees so loosely that one auxiliary, too rare to be a condition, must be the cause."""
        is_loose = any((each.kappa(each.remaining) or 0) < _RARE.kappa for each in self.outcomes)
        return bool(self.construction.auxiliary) and is_loose and not self.stated

    def evidence(self, counts: Counts, claims: Sequence[Claim]) -> str:
        figures = []
        for claim in claims:
            chance = f" ({percentage(100 * claim.k / (claim.n or 1))}, by chance {percentage(claim.chance_rate)})"
            used = self.cases.indexing_layers(claim.feature or "", self.construction.word.node)
            layers = (
                [name for name, cases, _ in used if cases.sum() >= 0.1 * claim.n]
                if self.construction.partner.node == "dep"
                else []
            )
            read = f" ({listed(layers)})" if layers else ""
            figures.append(
                f"{feature_name(claim.feature or '')}{read} in {claim.k:,} of {claim.n:,}{chance * (not self.holds)}"
            )
        return f"The same {', '.join(figures)}{' cases' * self.holds}"

    @property
    def placement(self) -> tuple[Chapter, Section, float]:
        name = self.construction.name
        usual = 5 if name == _OWN_SCOPE else _CONSTRUCTIONS[name].salience
        salience = usual + 1.5 * bool(self.stated) if self.holds else _DENIED[name]
        return (
            "noun phrase" if name in _IN_NOUN_PHRASE else "clause",
            "agreement",
            min(salience, 8) - self._is_seldom_marked,
        )

    def question(self, outcome: Outcome) -> str:
        return f"agreement:{outcome.feature}"

    def target_in(self, there: Construction, outcome: Outcome) -> Expression:
        return (_agrees(there, outcome.feature or "", outcome.target[0].attribute != outcome.feature),)

    def excuses(self, outcome: Outcome) -> Iterator[tuple[Expression, str]]:
        word, partner = self.construction.nodes
        dependents = {"dep": "grandchildren", "gov": "siblings"}.get(partner)
        # A determiner mostly belongs to one conjunct, and so agrees with it.
        if self.holds and outcome.feature == "Number" and dependents and self.construction.name != "determiner":
            [coordinated] = spelled_out((Atom(dependents, "rel_synt", ("conj",)),), self.cases.treebank)
            if all(each.atom != coordinated for each in self.conditions):
                yield (coordinated, Atom(word, "Number", ("Plur",))), "A coordination may be taken as a plural."
        if self.holds and outcome.feature == "Gender" and "Com" in self.cases.treebank.column("Gender").values:
            for common, other in ((word, partner), (partner, word)):
                pattern = Atom(common, "Gender", ("Com",)), Atom(other, "Gender", ("Fem", "Masc"))
                yield pattern, "The common gender covers the masculine and the feminine."
        # A word can have a gender or a number of its own, but a wrong case that recurs is a recurring error.
        for node in (word, partner) if self.holds and outcome.feature != "Case" else ():
            lemmas, failed = self.cases.column(node, "lemma"), outcome.remaining & outcome.fails
            sizes = np.bincount(lemmas.codes[outcome.remaining], minlength=len(lemmas.values))
            # A sentence that is wrong in two places is not two witnesses.
            sentences = self.cases.treebank.sentence_of[self.cases.dep[failed]]
            failures = np.bincount(np.unique([lemmas.codes[failed], sentences], axis=1)[0], minlength=len(sizes))
            habitual = [
                lemmas.values[code] for code in np.flatnonzero((failures >= 2) & (2 * failures >= sizes)) if code
            ]
            if habitual:
                atom = Atom(node, "lemma", tuple(sorted(habitual)[:_MOST_LEMMAS]))
                yield (atom,), "These words failed to agree more than once, and as often as not."

    @property
    def _is_seldom_marked(self) -> bool:
        return bool(self.counts.n < _SELDOM_MARKED * self.unconditioned.sum())

    def _usual_values(self, condition: Condition) -> list[str]:
        """The values that the word has under a condition, whatever its partner's: a default, or a mapped value."""
        names = []
        for outcome in self.affected(condition):
            inside = self.inside(condition) & outcome.testable
            counts = self.cases.column(self.construction.word.node, outcome.feature or "")[inside].counts()
            value, count = commonest(counts)
            name = value_name(outcome.feature or "", value)
            if (
                count < max(0.85 * inside.sum(), 10)
                or name == value
                or outcome.feature not in ("Gender", "Number", "Case")
            ):
                return []
            names.append(name)
        return names


class MappedValue(Statement):
    """One value of the partner calls for others on the word, as a plural does for a feminine singular."""

    kind = "agreement"

    @property
    def outcome_name(self) -> str:
        return " ".join(value_name(atom.attribute, atom.values[0]) for atom in self.outcomes[0].target)

    def claim(self, rate: float) -> str:
        (word, partner), adverb = full_names(self.construction), hedge(rate)
        return f"{with_article(word)} is {adverb}{self.outcome_name} when its {partner} is plural, whatever its gender"

    def headline(self, stated: Sequence[Condition], rate: float) -> str:
        plurals = self.cases.where(self.cases.column("dep", "Number").among(["Plur"])).column("gov", "lemma").counts()
        nouns = self.cases.column("gov", "lemma").counts()
        agreeing = [lemma for lemma, k in plurals.most_common() if lemma and k >= max(2, MOSTLY * nouns[lemma])][:3]
        others = f"; others, such as {self.wording.quoted(agreeing)}, take a plural" if agreeing else ""
        return f"{super().headline(stated, rate)} This is true of most nouns in these texts{others}."

    def instead(self, condition: Condition, subject: str, rate: float) -> str:
        return f"{subject} is {'mostly' if rate <= 1 - MOSTLY else 'often'} not"

    @property
    def placement(self) -> tuple[Chapter, Section, float]:
        return "noun phrase", "agreement", 8

    def question(self, outcome: Outcome) -> str:
        return "agreement:Number"

    def transferred(self, other: Dependencies) -> "MappedValue":
        whole = self.construction.counterpart(other.treebank)
        there = whole.narrowed(*self.construction.scope[-2:])
        cases = there.cases(other)
        return MappedValue(there, cases, (Outcome.of(self.outcomes[0].target, cases),), self.conditions)


def facts(survey: Survey, features: Sequence[str]) -> Iterator[Fact]:
    usual = usual_features(survey.treebank)
    spelling = {name.lower(): name for name in usual}
    features = [spelling.get(name.lower(), name) for name in features] or usual
    return survey.stated(lambda dependencies: _statements(dependencies, survey.limits, features))


def usual_features(treebank: Treebank) -> list[str]:
    """The treebank's features that commonly agree; or all its features, if none has a name from UD."""
    present = sorted(set(map(without_layer, treebank.features)))
    return [feature for feature in AGREEMENT_FEATURES if feature in present] or present


def _statements(dependencies: Dependencies, limits: Limits, features: Sequence[str]) -> Iterator[Statement]:
    treebank = dependencies.treebank
    found: dict[str, Agreement] = {}
    for name, site in _CONSTRUCTIONS.items():
        possible = [each for each in features if each != site.inherent]
        if (site.inherent and not possible) or (name == "demonstrative" and "determiner" in found):
            continue
        construction = Construction.of(name, treebank, limits, site.role)
        cases = construction.cases(dependencies)
        mapping = _mapping(construction, cases, features) if name == "adjective" else None
        if statement := _agreement(construction, cases, possible, site.threshold, mapping):
            with_subjects = [found[each] for each in ("subject", "participle") if each in found]
            found[name] = replace(statement, ergative=name == "object" and _displaces(statement, with_subjects))
            if not statement.hides_an_auxiliary:
                yield from filter(None, (found[name], mapping))
        elif name in _DENIED:
            if name == "object":  # pronouns may be agreed with, and yet lack the features to show it
                construction = construction.by_word_class(treebank)[0]
            yield from _denial(construction, construction.cases(dependencies), features)
    if limits.scope and not found:  # the user asks about a relation that has no row here
        members = Member("dependent in the scope", "dep"), Member("governor", "gov")
        construction = Construction(_OWN_SCOPE, None, *members, ()).within(limits)
        yield from filter(None, [_agreement(construction, construction.cases(dependencies), features, _USUAL)])


def _agrees(construction: Construction, feature: str, of_phrase: bool = False) -> Atom:
    first, second = sorted(construction.nodes, key=lambda node: node != "dep")
    return Atom(first, PHRASE_PREFIX * of_phrase + feature, other=(second, feature))


def _outcomes(
    construction: Construction, cases: Dependencies, features: Sequence[str], differing: float
) -> Iterator[Outcome]:
    """Agreement in each feature that varies enough to test. A subject or object may have the feature as a phrase."""
    for feature in features if len(cases) >= MIN_CASES else ():
        # Unless the noun marks its possessor, it is the possessor that agrees, as an adjective would.
        if construction.name == "possessor" and not any(used.any() for _, used, _ in cases.indexing_layers(feature)):
            continue
        is_argument = construction.partner.name.endswith(("subject", "object")) and feature in ("Person", "Definite")
        for of_phrase in (False, True) if is_argument else (False,):
            outcome = Outcome.of((_agrees(construction, feature, of_phrase),), cases, feature, construction.word.node)
            if (
                outcome.testable.sum() >= _least_cases(cases)
                and outcome.differing_by_chance(outcome.testable) >= differing
            ):
                yield outcome
                break


def _least_cases(cases: Dependencies) -> float:
    return max(MIN_CASES, min(50, 0.1 * len(cases)))


def _shows_in_forms(construction: Construction, cases: Dependencies, feature: str) -> bool:
    """Whether the feature may change the word's form. Animacy is so often copied from the noun that it must."""
    differing = [differs for _, differs in contrasts(cases, construction.word.node, feature)]
    if feature == "Animacy":
        return sum(differing) >= 2
    return len(differing) < 5 or sum(differing) >= 0.03 * len(differing)


def _agreement(
    construction: Construction,
    cases: Dependencies,
    features: Sequence[str],
    threshold: _Threshold,
    mapping: MappedValue | None = None,
) -> Agreement | None:
    outcomes = [
        outcome
        for outcome in _outcomes(construction, cases, features, threshold.differing)
        if (outcome.kappa(outcome.testable) or 0) >= threshold.overall
    ]
    conditions, tried = [], len(outcomes)
    if mapping:
        conditions.append(Condition(mapping.construction.scope[-2], ("Gender", "Number")))
        for outcome in (each for each in outcomes if each.feature in conditions[0].features):
            outcome.remaining = outcome.remaining & ~cases.matches((conditions[0].atom,))
    conditions += find_conditions(construction, cases, outcomes, "agreement")
    outcomes = [
        outcome
        for outcome in outcomes
        if (counts := outcome.counts(outcome.remaining)).n >= max(_least_cases(cases), 0.15 * outcome.testable.sum())
        and counts.rate >= threshold.rate
        and (outcome.kappa(outcome.remaining) or 0) >= threshold.kappa
        and outcome.differing_by_chance(outcome.remaining) >= threshold.differing
        and _shows_in_forms(construction, cases, outcome.feature or "")
    ]
    kept = [outcome.feature for outcome in outcomes]
    narrowed = (replace(each, features=tuple(name for name in each.features if name in kept)) for each in conditions)
    conditions = [each for each in narrowed if each.features]
    if conditions and kept and len(kept) < tried:  # a condition may have been chosen for a feature that is now gone
        return _agreement(construction, cases, [each for each in features if each in kept], threshold, mapping)
    # Objects that agree unless they are accusative are subjects, wrongly attached.
    if construction.partner.name == "object" and any(each.atom == _ACCUSATIVE for each in conditions):
        return None
    return Agreement(construction, cases, tuple(outcomes), tuple(conditions)) if outcomes else None


def _mapping(construction: Construction, cases: Dependencies, features: Sequence[str]) -> MappedValue | None:
    """The statement that plural nouns of any gender take singular adjectives of one gender, if singulars agree."""
    plural = Atom("gov", "Number", ("Plur",))
    if "Number" not in features or not cases.treebank.is_feature("Gender"):
        return None
    construction = construction.narrowed(plural, Atom("dep", "Gender"))
    plurals = cases.bind(construction.scope[-2:])
    singulars = plurals.where(plurals.column("dep", "Number").among(["Sing"]))
    if len(singulars) < max(MIN_CASES, 0.5 * len(plurals)):
        return None
    gender, _ = commonest(singulars.column("dep", "Gender").counts())
    others = singulars.bind((Atom("gov", "Gender"), Atom("gov", "Gender", (gender,), negated=True)))
    same = Outcome.of((_agrees(construction, "Gender"),), cases.bind((plural.opposite,)), "Gender")
    if (
        len(others) < 10
        or others.column("dep", "Gender").among([gender]).mean() < 0.8
        or (same.kappa(same.testable) or 0) < 0.6
    ):
        return None
    target = Atom("dep", "Gender", (gender,)), Atom("dep", "Number", ("Sing",))
    given_away = [(node, name) for node in ("dep", "gov") for name in ("Gender", "Number")]
    statement = MappedValue.of(construction.excluding(given_away), plurals, Outcome.of(target, plurals))
    return statement if statement.holds else None


def _displaces(with_object: Statement, with_subjects: Sequence[Statement]) -> bool:
    """Whether the verbs that agree with an object are those that are exempt from agreeing with their subject."""
    verbs = with_object.cases.gov[with_object.unconditioned & with_object.outcomes[0].testable]
    exempt = [
        ~each.unconditioned[np.isin(each.cases.words(each.construction.word.node), verbs)] for each in with_subjects
    ]
    both = np.concatenate([np.zeros(0, bool), *exempt])
    split = with_object.unconditioned.mean() < 1 - LARGE_CONDITION
    return bool(split) and len(both) >= MIN_CASES and bool(both.mean() >= MOSTLY)


def _denial(construction: Construction, cases: Dependencies, features: Sequence[str]) -> Iterator[Agreement]:
    """The statement that the words do not agree, if every feature that can be tested is at chance."""
    features = [each for each in features if each != "Case" or construction.word.name != "verb"]
    varying = _outcomes(construction, cases, features, _DIFFERING_TO_DENY)
    outcomes = tuple(each for each in varying if each.target[0].attribute == each.feature or each.feature == "Definite")
    # If few verbs have a feature, they are participles, and say nothing of the others.
    is_marked = any(construction.word.name != "verb" or each.testable.mean() >= _SELDOM_MARKED for each in outcomes)
    if is_marked and all(abs(outcome.kappa(outcome.testable) or 0) < CHANCE_KAPPA for outcome in outcomes):
        yield Agreement(construction, cases, outcomes, holds=False)
