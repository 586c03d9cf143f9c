"""Agreement: the features in which each construction agrees; or, for a few, that it does not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nfc_cli.core.grammar.cases import Outcome
from nfc_cli.core.grammar.conditions import LARGE_CONDITION, Condition, find_conditions
from nfc_cli.core.grammar.constructions import Construction, Limits, Member
from nfc_cli.core.grammar.facts import Survey
from nfc_cli.core.grammar.glossary import AGREEMENT_FEATURES
from nfc_cli.core.grammar.inflection import contrasts
from nfc_cli.core.grammar.kinds.agreement.sites import DENIED, OWN_SCOPE, SITES, USUAL, Threshold
from nfc_cli.core.grammar.kinds.agreement.statements import SELDOM_MARKED, Agreement, MappedValue, agrees
from nfc_cli.core.grammar.results import Fact
from nfc_cli.core.grammar.statements import Statement
from nfc_cli.core.grammar.statistics import CHANCE_KAPPA, MIN_CASES, MOSTLY, commonest
from nfc_cli.core.treebank.dependencies import Dependencies
from nfc_cli.core.treebank.expressions import Atom
from nfc_cli.core.treebank.treebank import Treebank, without_layer

_DIFFERING_TO_DENY = 15
_ACCUSATIVE = Atom("dep", "Case", ("Acc",))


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
    for name, site in SITES.items():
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
        elif name in DENIED:
            if name == "object":  # pronouns may be agreed with, and yet lack the features to show it
                construction = construction.by_word_class(treebank)[0]
            yield from _denial(construction, construction.cases(dependencies), features)
    if limits.scope and not found:  # the user asks about a relation that has no row here
        members = Member("dependent in the scope", "dep"), Member("governor", "gov")
        construction = Construction(OWN_SCOPE, None, *members, ()).within(limits)
        yield from filter(None, [_agreement(construction, construction.cases(dependencies), features, USUAL)])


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
            outcome = Outcome.of((agrees(construction, feature, of_phrase),), cases, feature, construction.word.node)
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
    threshold: Threshold,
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
    same = Outcome.of((agrees(construction, "Gender"),), cases.bind((plural.opposite,)), "Gender")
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
    is_marked = any(construction.word.name != "verb" or each.testable.mean() >= SELDOM_MARKED for each in outcomes)
    if is_marked and all(abs(outcome.kappa(outcome.testable) or 0) < CHANCE_KAPPA for outcome in outcomes):
        yield Agreement(construction, cases, outcomes, holds=False)
