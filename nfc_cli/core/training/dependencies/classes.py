"""The tags, features, lemma rules and relations that a dependency head will choose among, and its lexicons."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any

from nfc_cli.core.conllu.lemmas import LemmaRule, lemma_rule
from nfc_cli.core.conllu.multiwords import Contractions, learn_contractions
from nfc_cli.core.conllu.sentence import PARSER_COMMENT, Sentence, Word
from nfc_cli.core.errors import InputError
from nfc_cli.core.lexicon.learning import learn_lexicon, shared_lexicon
from nfc_cli.core.lexicon.lexicon import Lexicon
from nfc_cli.core.model.dependency_classes import UNTAUGHT, DependencyClasses, LanguageClasses
from nfc_cli.core.training.dependencies.corpus import has_lemma
from nfc_cli.core.training.dependencies.mixture import Mixture
from nfc_cli.core.training.recipe import Recipe

_MOST_CLASSES = 4000  # the limit on values or bundles of features
_MOST_TAGS = 2000
_MOST_RELATIONS = 500
_SHARED_LEMMA_COLUMNS = 1024  # only the rules that fit a form compete, so two in one column seldom meet
_WIDESPREAD = 1 / 4  # the share of its languages that must have a class for the head to use it in an untaught one

Analysis = tuple[str, str]  # UPOS and FEATS


def learn_classes(mixture: Mixture, recipe: Recipe) -> DependencyClasses:
    sentences = {language: mixture.of_language(language) for language in mixture.main}
    words = {language: [word for one in own for word in one.words] for language, own in sentences.items()}
    every_word = [word for sentence in mixture.sentences for word in sentence.words]
    upos, relation_counts = sorted({word.upos for word in every_word}), Counter(word.relation for word in every_word)
    if len(upos) > _MOST_TAGS or len(relation_counts) > _MOST_RELATIONS:
        problem = f"there are {len(upos):,} UPOS tags and {len(relation_counts):,} relations"
        advice = f"more than {_MOST_TAGS:,} or {_MOST_RELATIONS}; check the columns"
        raise InputError(f"{problem}, {advice}", mixture.sentences[0].file)
    features = SeparateFeatures(every_word) if recipe.separate_features else BundledFeatures(every_word)
    rules = {language: _lemma_rules(own, recipe.lemma_rules) for language, own in words.items()}
    lemma_columns = _lemma_columns(list(rules.values()))
    relations = {language: {word.relation for word in own} for language, own in words.items()}
    relation_columns = _relation_columns(relation_counts, list(relations.values()))
    languages = {
        language: LanguageClasses(
            rows=mixture.rows(treebank),
            features=features.allowed({(word.upos, word.feats) for word in words[language]}),
            lemma_rules=[list(rule) for rule in sorted(rules[language])],
            lemma_columns=[lemma_columns[rule] for rule in sorted(rules[language])],
            relations={relation: relation_columns[relation] for relation in sorted(relations[language])},
            root_relations=_root_relations(words[language]),
            contractions=learn_contractions(_tokenised_by_people(sentences[language], mixture)),
        )
        for language, treebank in mixture.main.items()
    }
    if UNTAUGHT not in languages:
        languages[UNTAUGHT] = _widespread_classes(list(languages.values()))
    # Each language has an XPOS set of its own, and together they would outweigh the rest of the head.
    xpos = Counter(["_"] if mixture.languages else (word.xpos for word in every_word))
    return DependencyClasses(
        upos=tuple(upos),
        xpos=tuple(sorted(tag for tag, _ in xpos.most_common(_MOST_TAGS))),
        features=features.groups,
        lemma_columns=len(set(lemma_columns.values())),
        relation_columns=len(set(relation_columns.values())),
        embedded=mixture.embedded,
        languages=languages,
    )


def _tokenised_by_people(sentences: Sequence[Sentence], mixture: Mixture) -> list[Sentence]:
    """Leave out a parser's output that was added to the main treebank. It would only outvote that treebank's tokens."""
    main = mixture.main.values()
    return [one for one in sentences if PARSER_COMMENT not in one.comments or mixture.treebank(one) in main]


class BundledFeatures:
    """One group, whose values are whole FEATS columns: one for each UPOS that has had it."""

    def __init__(self, words: Iterable[Word]) -> None:
        ranked = [analysis for analysis, _ in Counter((word.upos, word.feats) for word in words).most_common()]
        usual = dict(reversed(ranked))  # so that every UPOS keeps one
        self._analyses = sorted({*ranked[:_MOST_CLASSES], *usual.items()})
        self.groups = [[feats for _, feats in self._analyses]]

    def allowed(self, analyses: set[Analysis]) -> dict[str, list[int]]:
        tags = sorted({upos for upos, _ in analyses})
        return {tag: [column for column, (upos, _) in enumerate(self._analyses) if upos == tag] for tag in tags}


class SeparateFeatures:
    """A group for each feature: `_`, and then each of its values, such as `Case=Nom`."""

    def __init__(self, words: Iterable[Word]) -> None:
        values: defaultdict[str, set[str]] = defaultdict(set)
        for feats in {word.feats for word in words}:
            for name, value in feature_values(feats).items():
                values[name].add(value)
        self._names = sorted(values, key=str.lower) or [""]  # CoNLL-U's order
        self.groups = [["_", *sorted(values[name])] for name in self._names]
        if (size := sum(map(len, self.groups))) > _MOST_CLASSES:
            raise InputError(f"FEATS has {size:,} different values, more than {_MOST_CLASSES:,}; check the columns")
        columns = count()
        self._columns = [{value: next(columns) for value in group} for group in self.groups]

    def allowed(self, analyses: set[Analysis]) -> dict[str, list[int]]:
        columns: defaultdict[str, set[int]] = defaultdict(set)
        for upos, feats in analyses:
            values = feature_values(feats)
            columns[upos].update(
                own[values.get(name, "_")] for name, own in zip(self._names, self._columns, strict=True)
            )
        return {upos: sorted(columns[upos]) for upos in sorted(columns)}


def feature_values(feats: str) -> dict[str, str]:
    """`Case=Nom|Number=Sing` gives `Case=Nom` under `Case`, and so on."""
    return {value.partition("=")[0]: value for value in feats.split("|") if value != "_"}


def _lemma_rules(words: Sequence[Word], most: int) -> Counter[LemmaRule]:
    if all(word.lemma == "_" for word in words):
        return Counter()
    rules = Counter(lemma_rule(word.form, word.lemma) for word in words if has_lemma(word))
    return Counter(dict(rules.most_common(most)))


def _lemma_columns(languages: Sequence[Counter[LemmaRule]]) -> dict[LemmaRule, int]:
    """The score column of each lemma rule.

    Several languages have too many rules for a column each, so a common rule shares one with some rare ones.
    """
    if len(languages) == 1:
        return {rule: column for column, rule in enumerate(sorted(languages[0]))}
    ranked = sum(languages, Counter()).most_common()
    return {rule: rank % _SHARED_LEMMA_COLUMNS for rank, (rule, _) in enumerate(ranked)}


def _relation_columns(counts: Mapping[str, int], languages: Sequence[set[str]]) -> dict[str, int]:
    """Subtypes of one relation share a column if no language has both, since each column needs a matrix of its own."""
    shared: list[set[str]] = []
    for relation in sorted(counts, key=lambda relation: (":" in relation, -counts[relation])):
        rivals = set().union(*(own for own in languages if relation in own))
        kin = (one for one in shared if min(one).startswith(relation.partition(":")[0] + ":") and not one & rivals)
        if column := next(kin, None):
            column.add(relation)
        else:
            shared.append({relation})
    return {relation: column for column, relations in enumerate(sorted(shared, key=min)) for relation in relations}


def _root_relations(words: Sequence[Word]) -> tuple[str, ...]:
    anywhere = Counter(word.relation for word in words)
    at_root = Counter(word.relation for word in words if word.head == 0)
    commonest = at_root.most_common(1)[0][0]
    return tuple(sorted(one for one, times in at_root.items() if 2 * times > anywhere[one] or one == commonest))


def _widespread_classes(languages: Sequence[LanguageClasses]) -> LanguageClasses:
    """The classes for an untaught language: those that many taught ones have. Lemma rules only change case."""

    def widespread(each_language: Iterable[Iterable[Any]]) -> list[Any]:
        counts = Counter(chain.from_iterable(each_language))
        return sorted(one for one, times in counts.items() if times >= _WIDESPREAD * len(languages))

    tags = widespread(one.features for one in languages)
    rules = widespread(
        [(tuple(rule), at) for rule, at in zip(one.lemma_rules, one.lemma_columns, strict=True) if not any(rule[1:])]
        for one in languages
    )
    return LanguageClasses(
        rows=(0, 0),
        features={upos: widespread(one.features.get(upos, ()) for one in languages) for upos in tags},
        lemma_rules=[list(rule) for rule, _ in rules],
        lemma_columns=[column for _, column in rules],
        relations=dict(widespread(one.relations.items() for one in languages)),
        root_relations=tuple(widespread(one.root_relations for one in languages)),
        contractions=Contractions({}, ()),
    )


def learn_lexicons(mixture: Mixture, classes: DependencyClasses, language: str | None) -> dict[str, Lexicon]:
    """A lexicon for each language of `classes`. `language` is the code of a run with only one."""
    lexicons, xpos = {}, set(classes.xpos)
    for code, main in mixture.main.items():
        others = (one for one, _ in mixture.words.most_common() if one.language == code and one != main)
        treebanks = [[_as_predicted(one, xpos) for one in mixture.of_treebank(own)] for own in (main, *others)]
        lexicons[code] = learn_lexicon(treebanks, code or language)
    if UNTAUGHT not in lexicons:
        lexicons[UNTAUGHT] = shared_lexicon(list(lexicons.values()))
    return lexicons


def _as_predicted(sentence: Sentence, xpos: Collection[str]) -> list[Word]:
    """The sentence's words, without the XPOS tags that the head cannot predict."""
    return [word if word.xpos in xpos else word._replace(xpos="_") for word in sentence.words]
