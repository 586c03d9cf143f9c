"""A word's lemma: one that training saw with its form and tags, or else the candidate with the best evidence."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial
from operator import attrgetter, mul

from nfc_cli.core.conllu.sentence import Word
from nfc_cli.core.lexicon.dictionary import Dictionary
from nfc_cli.core.lexicon.evidence import Candidates, Evidence
from nfc_cli.core.lexicon.lexicon import (
    ANY_CONTEXT,
    DIGIT,
    MARKS,
    Lexicon,
    case_of,
    cues_of,
    is_typo,
    joined_tags,
    particle_of,
    plain_speller,
    tags_of,
    upos_of,
)
from nfc_cli.core.lexicon.writing import CaseEvidence, LemmaVariants

Shares = Mapping[str, float]  # lemmas with their probabilities
Seen = Mapping[str, Mapping[str, int]]  # lemmas with the counts of their cues

# Log-linear weights, fitted on held-out sentences of 36 languages by tests/benchmarks/lemmas.py.
WEIGHTS = Evidence(0.39, 0.69, -1.57, 1.32, 2.47, -0.96, 0.43, 0.54, 0.95, 0.16, 0.32, -1.57, 0.18, -0.24, -0.58)
CASE_WEIGHTS = CaseEvidence(0.76, 0.06, 1.27, 1.47)
# For a model without a lexicon, and for a language that training did not see.
WEIGHTS_WITHOUT_WORDS = Evidence(0.85, 0.5, 1.5, 0, 0, 0.55, 0.75, 0, 1.75, 0, 0, 0, 0, 0, -1)
_OPEN_CLASSES = ("ADJ", "ADV", "NOUN", "PROPN", "VERB")
_INFLECTIONS = ("Number=Plur", "Degree=Cmp", "Degree=Sup")
_RELATION = attrgetter("relation")
_CLITIC = re.compile(r"(?<=\w)['’][a-z]{1,2}$")  # in Ukrainian, say, an apostrophe is a letter of the stem
_SURE = 0.95  # the head's probability of a lemma
_LEAST_LIKENESS = 0.66  # of a misspelt auxiliary to a known one


class Lemmatiser:
    """Chooses a word's lemma: first its spelling, and then its case."""

    def __init__(self, lexicon: Lexicon, language: str | None, head_spells: bool = True) -> None:
        """Without `head_spells`, the head knows only how a lemma's case differs from its form's."""
        self._lexicon, self._dictionary, self._head_spells = lexicon, Dictionary(language), head_spells
        self._lower = self._dictionary.lower
        self._is_english = language == "en"  # it inflects so little that the tags settle more of its words
        self.plain = plain_speller(lexicon.marks if lexicon.forms else MARKS, self._lower)
        self._candidates = Candidates(lexicon, self._dictionary, self.plain)
        self._variants = LemmaVariants(lexicon, self._dictionary, self.plain)
        self._seen = lru_cache(maxsize=20_000)(partial(lexicon.seen, lower=self._lower))
        self._settled = lru_cache(maxsize=100_000)(self._settle)
        self._evident = lru_cache(maxsize=5_000)(self._evident_spelling)
        self._allowed = lru_cache(maxsize=5_000)(lexicon.guidelines.lemmas_for if lexicon.guidelines else lambda *_: ())
        self._tags = lru_cache(maxsize=10_000)(joined_tags)

    def settled(
        self,
        forms: Sequence[str],
        upos: Sequence[str],
        xpos: Sequence[str],
        feats: Sequence[str],
        relations: Sequence[str],
    ) -> Iterable[str]:
        """For each word, the lemma that these columns alone give, or the empty string."""
        return map(self._settled, forms, map(self._tags, upos, xpos, feats), map(self._allowed, upos, relations))

    def unsettled(self, words: Sequence[Word]) -> Sequence[int]:
        """The indices of the words that still need `lemma`. The words must have their `settled` lemmas."""
        if "goeswith" in map(_RELATION, words):
            return range(len(words))
        with_particles = "VERB" if self._lexicon.joins_particles else None
        return [index for index, word in enumerate(words) if not word.lemma or word.upos == with_particles]

    def lemma(self, words: Sequence[Word], index: int, predict: Callable[[int], Shares]) -> str:
        """The lemma of one of the annotated `words`. `predict` gives the network's likeliest lemmas at an index."""
        word = words[index]
        if self._lexicon.guidelines:
            if word.relation == "goeswith":
                return "_"
            if index + 1 < len(words) and words[index + 1].relation == "goeswith":
                return self.lemma([_whole_word(words, index)], 0, lambda _: {})
        allowed = self._allowed(word.upos, word.relation)
        lemma = self._settled(word.form, tags_of(word), allowed) or self._chosen(words, index, predict)
        if self._lexicon.joins_particles and word.upos == "VERB" and (particle := particle_of(words, index)):
            return particle + self._lexicon.separator + lemma
        return lemma

    def _settle(self, form: str, tags: str, allowed: tuple[str, ...]) -> str:
        """The lemma if it needs neither the network nor the context, as for most words; otherwise the empty string."""
        seen = self._seen(form, tags)
        if not (seen or allowed) and (spelling := self._evident(form, tags)):
            return self._only_way(form, tags, spelling)
        if len(seen) != 1:
            return ""
        (lemma,) = seen
        if allowed:
            return lemma if lemma in allowed else ""
        if case_of(form + lemma) == "lower" or (
            self._is_english and (form, tags, lemma) in self._lexicon.entries(form)
        ):
            return lemma
        return self._only_way(form, tags, self.plain(lemma))

    def _evident_spelling(self, form: str, tags: str) -> str | None:
        """The lemma's letters for an English word that is new with these tags, if they need no weighing."""
        if not (self._is_english and self._lexicon.forms and form.isalpha()):
            return None
        upos, _, feats = tags.partition("\t")
        if irregular := self._dictionary.irregular(form, upos, feats):
            return irregular
        is_new = not (form in self._lexicon or form.lower() in self._lexicon)
        if is_new and tags in self._lexicon.uninflected:
            return self.plain(form)
        return self._candidates.undisputed(self.plain(form), tags)

    def _only_way(self, form: str, tags: str, spelling: str) -> str:
        first, *others = self._variants.ways(form, tags, spelling)
        return "" if others else first

    def _chosen(self, words: Sequence[Word], index: int, predict: Callable[[int], Shares]) -> str:
        word = words[index]
        if not self._lexicon.forms:
            return self._without_words(word, predict(index))
        seen = self._seen(word.form, tags_of(word))
        if len(seen) == 1:
            ranked = list(map(self.plain, seen))
        elif seen:
            ranked = self._in_context(seen, cues_of(words, index), self._spellings(predict(index)))
        elif spelling := self._evident(word.form, tags_of(word)):
            ranked = [spelling]
        elif any(map(str.isalpha, word.form)):
            ranked = self._unseen(word, self._spellings(predict(index)))
            if (clitic := _CLITIC.search(word.form)) and self._is_invented(ranked[0], word.form):
                host = self._seen(word.form[: clitic.start()], tags_of(word))
                ranked = list(map(self.plain, host if len(host) == 1 else [word.form]))
        else:
            return self._number(word.form)
        if allowed := self._allowed(word.upos, word.relation):
            closed = {self.plain(lemma): lemma for lemma in allowed}
            if found := next(filter(None, map(closed.get, ranked)), None) or (not seen and self._auxiliary(word.form)):
                return found
        return self._written(word, ranked[0], partial(predict, index))

    def _without_words(self, word: Word, predicted: Shares) -> str:
        """The lemma when the lexicon has no words. Only the network then knows the treebank's conventions."""
        best = next(iter(predicted), word.form)
        if not self._dictionary or (self._head_spells and self._may_be_convention(word, best, predicted.get(best, 0))):
            return best
        spelling = self._unseen(word, self._spellings(predicted))[0]
        if predicted and self.plain(best) == spelling:
            return best
        return self._written(word, spelling, lambda: predicted)

    def _may_be_convention(self, word: Word, lemma: str, probability: float) -> bool:
        """Whether a treebank may give this lemma though the dictionary does not, as *State* for *States*."""
        if word.upos not in _OPEN_CLASSES:
            return True
        if self._dictionary.irregular(word.form, word.upos, word.feats):
            return False
        form, lemma = self.plain(word.form), self.plain(lemma)
        if lemma == form:  # the dictionary takes the noun *making* for a form of the verb
            is_inflected = word.upos == "VERB" or any(feature in word.feats for feature in _INFLECTIONS)
            return not is_inflected and self._dictionary.lemma(form, word.upos) is not None
        if word.upos == "PROPN":
            return self._dictionary.lemma(form, "NOUN") == lemma
        return probability >= _SURE and self._dictionary.lemma(lemma, word.upos) == lemma

    def _written(self, word: Word, spelling: str, predict: Callable[[], Shares]) -> str:
        ways = self._variants.ways(word.form, tags_of(word), spelling)
        if len(ways) == 1:
            return next(iter(ways))
        cases = self._variants.weighed(ways, predict())
        return max(cases, key=lambda way: sum(map(mul, CASE_WEIGHTS, cases[way])))

    def _spellings(self, predicted: Shares) -> Shares:
        spellings: defaultdict[str, float] = defaultdict(float)
        for lemma, share in predicted.items() if self._head_spells else ():
            spellings[self.plain(lemma)] += share
        return spellings

    def _in_context(self, seen: Seen, cues: Sequence[str], predicted: Shares) -> list[str]:
        """Rank the spellings that training saw by the cues of the context and, more weakly, by the network."""
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for lemma, own in seen.items():
            counts[self.plain(lemma)].update({cue: own.get(cue, 0) for cue in (ANY_CONTEXT, *cues)})

        def shares(cue: str, prior: Shares) -> Shares:
            own = {lemma: counts[lemma][cue] + prior.get(lemma, 0) for lemma in counts}
            return {lemma: count / sum(own.values()) for lemma, count in own.items()}

        relation, *others = cues
        votes = [shares(cue, shares(relation, shares(ANY_CONTEXT, {}))) for cue in others]
        by_cues = {lemma: math.prod(vote[lemma] for vote in votes) ** (2 / len(votes)) for lemma in counts}
        return sorted(counts, key=lambda lemma: -by_cues[lemma] * (predicted.get(lemma, 0) + 0.1))

    def _unseen(self, word: Word, predicted: Shares) -> list[str]:
        if irregular := self._dictionary.irregular(word.form, word.upos, word.feats):
            return [irregular]
        form, tags = self.plain(word.form), tags_of(word)
        sure = next((lemma for lemma, share in predicted.items() if share >= _SURE), None)
        if sure and self._candidates.is_unremarkable(form, tags, sure):
            return [sure]  # most rare words end here, which saves time
        candidates = self._candidates.of(form, tags, predicted)
        weights = WEIGHTS if self._lexicon.forms else WEIGHTS_WITHOUT_WORDS
        return sorted(candidates, key=lambda lemma: -sum(map(mul, weights, candidates[lemma])))

    def _is_invented(self, lemma: str, form: str) -> bool:
        """Whether an edit rule has taken a clitic for part of the stem, as in *gibt'sen* for *gibt's*."""
        is_whole = lemma == self.plain(form)
        return not is_whole and any(mark in lemma for mark in "'’") and lemma not in self._dictionary

    def _auxiliary(self, form: str) -> str | None:
        """The lemma of the auxiliary that a form resembles."""
        similar = get_close_matches(self._lower(form), self._auxiliaries, 1, _LEAST_LIKENESS)
        return self._auxiliaries[similar[0]] if similar else None

    @cached_property
    def _auxiliaries(self) -> dict[str, str]:
        tags = (one for one in self._lexicon.tags if upos_of(one) == "AUX" and not is_typo(one))
        return {form: lemma for form, _, lemma in sorted(entry for one in tags for entry in self._lexicon.tagged(one))}

    def _number(self, form: str) -> str:
        """A number's lemma in the treebank's style, such as `8000` for `8,000`. The digits never change."""
        digits, pattern = iter(DIGIT.findall(form)), self._lexicon.numbers.get(DIGIT.sub("0", form))
        return DIGIT.sub(lambda _: next(digits), pattern) if pattern else form


def _whole_word(words: Sequence[Word], first: int) -> Word:
    """The word that was typed in parts, as in *any one*, as if it stood alone."""
    word = words[first]
    parts = (part.form for part in words[first + 1 :] if part.relation == "goeswith" and part.head == first + 1)
    feats = "|".join(feature for feature in word.feats.split("|") if not is_typo(feature)) or "_"
    return word._replace(form=word.form + "".join(parts), feats=feats, head=0)
