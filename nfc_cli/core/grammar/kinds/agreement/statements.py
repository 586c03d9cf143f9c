"""What is said of agreement once it is found: its wording, its evidence and its excuses for checks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nfc_cli.core.grammar.cases import Outcome, joint_counts
from nfc_cli.core.grammar.conditions import Condition, is_coordination
from nfc_cli.core.grammar.constructions import Construction
from nfc_cli.core.grammar.glossary import (
    feature_name,
    feature_names,
    in_usual_order,
    value_name,
    value_phrase,
    with_article,
)
from nfc_cli.core.grammar.inflection import confined_to, contrasts
from nfc_cli.core.grammar.kinds.agreement.sites import DENIED, IN_NOUN_PHRASE, OWN_SCOPE, RARE, SITES
from nfc_cli.core.grammar.results import Chapter, Claim, Section
from nfc_cli.core.grammar.statements import Statement
from nfc_cli.core.grammar.statistics import (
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
from nfc_cli.core.treebank.roles import spelled_out

SELDOM_MARKED, _MOSTLY_MARKED = 0.35, 0.65
# The features that can decide whether a word shows another.
_LIMITING = {"Gender": ("Tense", "Number"), "Person": ("Tense",), "Animacy": ("Case",)}
_STILL_AGREEING = 0.3  # the kappa from which a condition only weakens agreement
_KNOWN_CAUSES = ("Animacy", "Aspect", "Case", "Number", "Tense", "lemma", "rel_deep", "rel_synt", "upos")
_MOST_LEMMAS = 100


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
        is_loose = any((each.kappa(each.remaining) or 0) < RARE.kappa for each in self.outcomes)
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
        usual = 5 if name == OWN_SCOPE else SITES[name].salience
        salience = usual + 1.5 * bool(self.stated) if self.holds else DENIED[name]
        return (
            "noun phrase" if name in IN_NOUN_PHRASE else "clause",
            "agreement",
            min(salience, 8) - self._is_seldom_marked,
        )

    def question(self, outcome: Outcome) -> str:
        return f"agreement:{outcome.feature}"

    def target_in(self, there: Construction, outcome: Outcome) -> Expression:
        return (agrees(there, outcome.feature or "", outcome.target[0].attribute != outcome.feature),)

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
        return bool(self.counts.n < SELDOM_MARKED * self.unconditioned.sum())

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


def agrees(construction: Construction, feature: str, of_phrase: bool = False) -> Atom:
    first, second = sorted(construction.nodes, key=lambda node: node != "dep")
    return Atom(first, PHRASE_PREFIX * of_phrase + feature, other=(second, feature))
