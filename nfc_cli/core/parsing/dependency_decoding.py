"""The best annotation of sentences under a dependency head's scores, its treebank's rules and any given columns."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nfc_cli.core.chart.cky import Indices, Scores
from nfc_cli.core.chart.repair import repair
from nfc_cli.core.chart.spanning import best_heads
from nfc_cli.core.conllu.guidelines import with_outer_subjects
from nfc_cli.core.conllu.lemmas import RuleIndex
from nfc_cli.core.conllu.sentence import Word, words_from
from nfc_cli.core.lexicon.lemmatiser import Lemmatiser
from nfc_cli.core.lexicon.lexicon import Lexicon, straightened, upos_of
from nfc_cli.core.model.dependency_classes import DISTANCES, DependencyClasses, distance_classes
from nfc_cli.core.parsing.features import RULED_OUT, FeatureChooser, Reading, penalties_for

if TYPE_CHECKING:
    from nfc_cli.core.model.runtime import Arrays

_FIELDS = {"lemma": "lemma", "upos": "upos", "xpos": "xpos", "feats": "feats", "head": "head", "deprel": "relation"}
_SEEN_BONUS = 2.0  # it adds 0.15 to the UPOS of `multi` on dev


class LanguageInventory:
    """The classes that one language has had, and its lexicon."""

    def __init__(self, classes: DependencyClasses, language: str | None, lexicon: Lexicon) -> None:
        own = classes.of(language)
        self.columns, self.upos, self.xpos = classes.tag_columns(), classes.upos, classes.xpos
        self.allowed_upos = penalties_for([upos in own.features for upos in classes.upos])
        pairs = [set(lexicon.xpos.get(upos, classes.xpos)) for upos in classes.upos]
        self.xpos_by_upos = np.array([[xpos in seen for xpos in classes.xpos] for seen in pairs])
        self.allowed_xpos = penalties_for(self.xpos_by_upos | ~self.xpos_by_upos.any(axis=1, keepdims=True))
        self.features = FeatureChooser(classes, own)
        self.relations, self.relation_columns = list(own.relations), np.array(list(own.relations.values()))
        is_root = [relation in own.root_relations for relation in own.relations]
        self.allowed_relations = penalties_for([[not one for one in is_root], is_root])
        self.rules, self.has_lemmas = RuleIndex(own.rules(), own.lemma_columns), bool(own.lemma_rules)
        self.lemmatiser = Lemmatiser(lexicon, language, head_spells=any(any(rule[1:]) for rule in own.lemma_rules))
        self.guidelines = lexicon.guidelines
        self._lexicon, self._favours_seen = lexicon, len(classes.languages) > 1
        self._seen_upos = lru_cache(maxsize=50_000)(self._find_seen_upos)

    def words(
        self,
        forms: Sequence[str],
        tags: tuple[Sequence[str], Sequence[str], Sequence[str]],
        heads: Sequence[int],
        relations: Sequence[str],
        misc: Sequence[str],
        lines: Sequence[int],
    ) -> list[Word]:
        """Words from their columns, with the lemmas that those settle. `tags` are the UPOS, XPOS and FEATS."""
        lemmas = self.lemmatiser.settled(forms, *tags, relations) if self.has_lemmas else "_" * len(forms)
        return words_from(forms, lemmas, *tags, heads, relations, misc, lines)

    def upos_bonuses(self, words: Sequence[Word]) -> Scores | float:
        """A bonus for the UPOS tags that each word had in training. Only a multilingual head needs this help."""
        if not self._favours_seen:
            return 0.0
        is_seen = np.frombuffer(b"".join([self._seen_upos(word.form) for word in words]), bool)
        return np.float32(_SEEN_BONUS) * is_seen.reshape(len(words), -1)

    def _find_seen_upos(self, form: str) -> bytes:
        spellings = {straightened(one) for one in (form, form.lower(), form.capitalize())}
        seen = {upos_of(entry.tags) for one in spellings for entry in self._lexicon.entries(one)}
        return bytes([upos in seen for upos in self.upos])


class _WordScores(NamedTuple):
    """A row for each word."""

    upos: Scores
    xpos: Scores
    features: Scores
    rules: Scores
    relation_penalties: Scores
    relation_queries: Scores
    arc_queries: Scores


def decode(
    sentences: Sequence[Sequence[Word]], outputs: "Arrays", inventory: LanguageInventory, keep: Collection[str]
) -> list[tuple[Word, ...]]:
    """Annotate a batch. `outputs` has the rows of one sentence after another, and no sentence affects another."""
    given = list(chain.from_iterable(sentences))
    upos, *others = (outputs["tag_scores"][:, at] for at in inventory.columns)
    upos = upos + inventory.allowed_upos + inventory.upos_bonuses(given)
    penalties = np.zeros((len(given), len(inventory.relations)), np.float32)
    scores = _WordScores._make((upos, *others, penalties, outputs["relation_queries"], outputs["arc_queries"]))
    bounds, scored, roots = list(pairwise(accumulate(map(len, sentences), initial=0))), [], []
    for number, (start, end) in enumerate(bounds):
        keys = slice(start + number, end + number + 1)  # each sentence has one more, for its root
        own = _WordScores._make([rows[start:end] for rows in scores])
        scored.append(
            _SentenceDecoder(
                sentences[number], own, outputs["arc_keys"][keys], outputs["relation_keys"][keys], inventory, keep
            )
        )
        roots += [keys.start] * (end - start)
    heads = list(chain.from_iterable(best_heads(one.arcs) for one in scored))
    words = _best_words(given, scores, heads, outputs["relation_keys"][np.add(roots, heads)], inventory)
    return [one.finished(words[start:end], "deprel" in keep) for one, (start, end) in zip(scored, bounds, strict=True)]


def _best_words(
    given: Sequence[Word], scores: _WordScores, heads: list[int], keys: Scores, inventory: LanguageInventory
) -> list[Word]:
    """The best of each column, which may break a rule together. `keys` are those of the words' heads."""
    queries = scores.relation_queries.reshape(len(keys), -1, keys.shape[1] + 1)
    relations = np.einsum("drs,ds->dr", queries[..., :-1], keys) + queries[..., -1]
    relations = relations[:, inventory.relation_columns] + scores.relation_penalties
    relations += inventory.allowed_relations[np.equal(heads, 0).astype(int)]
    upos, (forms, *_, misc, lines) = scores.upos.argmax(axis=1), zip(*given, strict=True)
    xpos = (scores.xpos + inventory.allowed_xpos[upos]).argmax(axis=1)
    tags = _named(upos, inventory.upos), _named(xpos, inventory.xpos), inventory.features.best(upos, scores.features)
    named = _named(relations.argmax(axis=1), inventory.relations)
    return inventory.words(forms, tags, heads, named, misc, lines)


def _named(classes: Indices, names: Sequence[str]) -> list[str]:
    return list(map(names.__getitem__, classes.tolist()))


class _SentenceDecoder:
    """One sentence with its scores. The constructor changes the scores in place to agree with the kept columns."""

    def __init__(
        self,
        given: Sequence[Word],
        scores: _WordScores,
        arc_keys: Scores,
        relation_keys: Scores,
        inventory: LanguageInventory,
        keep: Collection[str],
    ) -> None:
        self._inventory, self._given, self._scores, self._relation_keys = inventory, given, scores, relation_keys
        self.arcs = _arc_scores(scores.arc_queries, arc_keys)
        self._kept = dict(enumerate(_kept_fields(given, keep))) if keep else {}
        for index, fields in self._kept.items():
            self._steer(index, fields)
        self._readings: dict[int, list[Reading]] = {}
        self._predicted: dict[int, dict[str, float]] = {}

    def finished(self, words: list[Word], keeps_relations: bool) -> tuple[Word, ...]:
        """Add lemmas and the kept columns to the best-scoring words, and repair what breaks the guidelines."""
        self._words = words = self._completed(words)
        guidelines = self._inventory.guidelines
        if guidelines and (violations := guidelines.violations(words)):
            if not keeps_relations and (outer := with_outer_subjects(words, violations, self._inventory.relations)):
                self._words, violations = outer, guidelines.violations(outer)
            words = repair(self._words, violations, guidelines.violations, self)
            forms, _, upos, xpos, feats, heads, relations, misc, lines = zip(*words, strict=True)
            words = self._completed(self._inventory.words(forms, (upos, xpos, feats), heads, relations, misc, lines))
        return tuple(words)

    def _completed(self, words: list[Word]) -> list[Word]:
        """Add the kept columns, and the lemmas that the words' own columns did not settle."""
        for index, fields in self._kept.items():
            words[index] = words[index]._replace(**fields)
        for index in self._kept or self._inventory.lemmatiser.unsettled(words):
            word = words[index]
            words[index] = Word(word.form, self._lemma(words, index), *word[2:])
        return words

    def _lemma(self, words: Sequence[Word], index: int) -> str:
        if self._kept and "lemma" in self._kept[index]:
            return self._kept[index]["lemma"]
        return self._inventory.lemmatiser.lemma(words, index, self._predict) if self._inventory.has_lemmas else "_"

    def _predict(self, index: int) -> dict[str, float]:
        if index not in self._predicted:
            self._predicted[index] = self._inventory.rules.likeliest(self._given[index].form, self._scores.rules[index])
        return self._predicted[index]

    def _steer(self, index: int, fields: dict[str, Any]) -> None:
        """Rule out what disagrees with a word's given columns. A class that the head lacks steers nothing."""
        inventory = self._inventory
        if fields.get("upos") in inventory.upos:
            self._scores.upos[index] = penalties_for(np.equal(inventory.upos, fields["upos"]))
        elif (had := inventory.xpos_by_upos[:, np.equal(inventory.xpos, fields.get("xpos", ""))]).any():
            self._scores.upos[index] += penalties_for(had[:, 0])
        if fields.get("relation") in inventory.relations:
            relation = inventory.relations.index(fields["relation"])
            self.arcs[index] += self._relations_by_head(index)[:, relation].clip(-1000)
            self._scores.relation_penalties[index] = penalties_for(np.arange(len(inventory.relations)) == relation)
        if (head := fields.pop("head", None)) is not None:
            self.arcs[index] = np.where(np.arange(len(self._given) + 1) == head, 0, -np.inf)

    def arc_scores(self, index: int) -> Scores:
        arcs = self.arcs[index, :, None] + self._relations_by_head(index) + self._scores.relation_penalties[index]
        return np.where(arcs > RULED_OUT / 2, arcs, -np.inf)

    def reading_scores(self, index: int) -> Scores:
        is_fixed = any(word.head == index + 1 and word.relation == "fixed" for word in self._words)
        readings = self._inventory.features.readings(self._scores.upos[index], self._scores.features[index], is_fixed)
        self._readings[index] = readings
        return np.array([score for score, _, _ in readings])

    def word(self, words: Sequence[Word], index: int, head: int, relation: int, reading: int | None) -> Word:
        inventory, (form, _, upos, xpos, feats, _, _, misc, line) = self._inventory, words[index]
        if reading is not None:
            _, tag, columns = self._readings[index][reading]
            xpos = inventory.xpos[int((self._scores.xpos[index] + inventory.allowed_xpos[tag]).argmax())]
            upos, feats = inventory.upos[tag], inventory.features.joined(tuple(columns))
        word = Word(form, "_", upos, xpos, feats, head, inventory.relations[relation], misc, line)
        word = word._replace(**self._kept[index]) if self._kept else word
        if inventory.guidelines and inventory.guidelines.lemmas_for(word.upos, word.relation):
            return word._replace(lemma=self._lemma([*self._words[:index], word, *self._words[index + 1 :]], index))
        return word

    def _relations_by_head(self, index: int) -> Scores:
        """(heads, relations): the log probability of each of a word's relations, given its head."""
        keys = self._relation_keys
        queries = self._scores.relation_queries[index].reshape(-1, keys.shape[1] + 1)
        queries = queries[self._inventory.relation_columns].T.copy()  # einsum is quick only along long rows
        scores = np.einsum("hs,sr->hr", keys, queries[:-1]) + queries[-1]
        scores[1:] += self._inventory.allowed_relations[0]
        scores[0] += self._inventory.allowed_relations[1]
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))


def _kept_fields(words: Sequence[Word], keep: Collection[str]) -> list[dict[str, Any]]:
    """Each word's given values in the columns to keep. `_` is not kept, except as FEATS where other words have some."""
    fields = [_FIELDS[column] for column in keep]
    has_feats = any(word.feats != "_" for word in words)
    return [
        {
            name: value
            for name in fields
            if (value := getattr(word, name)) not in ("_", None) or (name == "feats" and has_feats)
        }
        for word in words
    ]


def _arc_scores(queries: Scores, keys: Scores) -> Scores:
    by_distance = queries[:, -DISTANCES:][np.arange(len(queries))[:, None], distance_classes(len(queries))]
    # Not `@`: a BLAS library may add in another order on another number of threads.
    return np.einsum("ds,hs->dh", queries[:, :-DISTANCES], keys) + by_distance
