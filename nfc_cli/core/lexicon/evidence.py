"""Candidate lemmas for a word that training did not see, and their features. Words are lower-case, without marks."""

import math
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache
from heapq import nlargest
from typing import NamedTuple

from nfc_cli.core.lexicon.analogy import Analogies
from nfc_cli.core.lexicon.dictionary import UNINFLECTED, Dictionary
from nfc_cli.core.lexicon.lexicon import Lexicon, is_typo, straightened, upos_of

_RARE = 0.002  # added to a probability before its logarithm is taken
_BY_ANALOGY = 3  # candidates from each set of analogies
_LEAST_STEM = 3
_LIKELY, _NEARLY_CERTAIN = 0.5, 0.9  # probabilities by analogy


class Evidence(NamedTuple):
    head: float  # the head's log probability
    indirect: float  # it is the known lemma of another candidate, which may be the form with less inflection
    is_form: float
    seen_with_upos: float  # training had it as the lemma of this form with this UPOS
    lemma_of_upos: float  # training had it as the lemma of some word with this UPOS
    answer: float  # the dictionary gives it for this form, and it is another word
    trusted_answer: float  # the log odds that such an answer is right
    trusted_form: float  # the same, where the dictionary leaves the form as it is
    headword: float  # the dictionary has it as a lemma
    by_tags: float  # its log probability by analogy with the words that have these tags
    by_upos: float
    regular: float  # several words of this UPOS change in this way
    ending: float  # the log share of this UPOS's lemmas that end as it does
    answer_by_tags: float  # `by_tags` for an `answer`, which needs analogy less: *geese* has none
    unrelated: float  # only a rare change leads to it, and neither training nor the dictionary gives it


class _Form(NamedTuple):
    """What is known of a form with its tags."""

    seen: list[str]
    seen_with_upos: list[str]
    answer: str | None
    by_tags: dict[str, float]
    by_upos: dict[str, float]
    proposals: list[str]


class Candidates:
    """Proposes lemmas from the lexicon, the dictionary and the analogies of one language."""

    def __init__(self, lexicon: Lexicon, dictionary: Dictionary, plain: Callable[[str], str]) -> None:
        self._lexicon, self._dictionary, self._plain = lexicon, dictionary, plain
        self._analogies = cache(lambda tags: Analogies(self._pairs(tags)))
        self._pairs = cache(self._find_pairs)
        self._lemmas_of = cache(lambda upos: {lemma for _, lemma in self._pairs(upos)})
        self._form = lru_cache(maxsize=5_000)(self._look_up)
        self._known_lemmas = lru_cache(maxsize=20_000)(self._find_lemmas)
        self._evidence = lru_cache(maxsize=20_000)(self._weigh)

    def of(self, form: str, tags: str, predicted: Mapping[str, float]) -> dict[str, Evidence]:
        """`predicted` has the head's likeliest lemmas, with their probabilities. The form is always a candidate."""
        direct, upos = dict.fromkeys((*predicted, form, *self._form(form, tags).proposals)), upos_of(tags)
        indirect = [lemma for one in direct if one != form for lemma in self._known_lemmas(one, upos) if lemma != one]
        return {
            lemma: Evidence(log(predicted.get(lemma, 0)), lemma in indirect, *evidence)
            for lemma in dict.fromkeys((*direct, *indirect))
            if (evidence := self._evidence(form, tags, lemma))
        }

    def is_unremarkable(self, form: str, tags: str, lemma: str) -> bool:
        """Whether the lemma is the form, under tags that seldom inflect, or is known and follows a regular change."""
        if lemma == form:
            return tags in self._lexicon.uninflected
        return lemma in self._lemmas_of(upos_of(tags)) and self._analogies(tags).is_regular(form, lemma)

    def undisputed(self, form: str, tags: str) -> str | None:
        """The lemma that analogy suggests, if training or else the dictionary gives it too, and it has no known rival.

        The dictionary takes *singing* for a form of *singe*, but *sing* is such a rival.
        """
        upos, shares = upos_of(tags), self._analogies(tags).lemmas(form)
        if seen := self._seen_lemmas(form, upos):
            lemma, is_alone = seen[0], len(set(seen)) == 1
        else:
            lemma = self._answer(form, upos) or form
            is_alone = self._lemmas_of(upos).isdisjoint(shares.keys() - {lemma})
        least = _NEARLY_CERTAIN if lemma == form else _LIKELY  # the form is only the default
        return lemma if is_alone and shares.get(lemma, 0) >= least and not is_typo(tags) else None

    def _weigh(self, form: str, tags: str, lemma: str) -> tuple[float, ...]:
        """The evidence that is the same in every sentence; none for a lemma that may not be given."""
        known, upos = self._form(form, tags), upos_of(tags)
        listed, analogies, is_answer = self._answer(lemma, upos), self._analogies(upos), lemma == known.answer
        is_regular = lemma != form and analogies.is_regular(form, lemma)
        is_attested = lemma == form or is_answer or lemma in known.seen
        is_related = is_attested or is_regular or self._keeps_a_stem(form, lemma, analogies)
        if not (is_attested or listed or lemma in self._training_lemmas):  # it would be made up
            is_stem = form.startswith(lemma) and lemma[-1].isalpha()
            has_usual_end = is_stem or analogies.ending_share(lemma) or not self._lexicon.forms
            if known.seen_with_upos or known.answer or not (is_related and has_usual_end):
                return ()
        if (known.answer or upos in UNINFLECTED) and not is_related:
            return ()
        is_changed = is_answer and lemma != form
        return (
            lemma == form,
            lemma in known.seen_with_upos,
            lemma in self._lemmas_of(upos),
            is_changed,
            self._trust(tags, is_unchanged=False) if is_changed else 0,
            self._trust(tags, is_unchanged=True) if is_answer and not is_changed else 0,
            lemma == listed,
            log(known.by_tags.get(lemma, 0)),
            log(known.by_upos.get(lemma, 0)),
            is_regular,
            log(analogies.ending_share(lemma)),
            is_changed and log(known.by_tags.get(lemma, 0)),
            not is_related,
        )

    def _keeps_a_stem(self, form: str, lemma: str, analogies: Analogies) -> bool:
        """Whether form and lemma share a stem. It is asked of changes at a word's start, or with an empty lexicon."""
        if not self._lexicon.forms and form[:_LEAST_STEM] == lemma[:_LEAST_STEM]:
            return True
        stems = (lemma[at : at + _LEAST_STEM] for at in range(len(lemma) - _LEAST_STEM + 1))
        return analogies.changes_starts and form[:1] != lemma[:1] and any(stem in form for stem in stems)

    def _look_up(self, form: str, tags: str) -> _Form:
        upos, key = upos_of(tags), straightened(form)
        entries = [one for spelling in (key, key.capitalize()) for one in self._lexicon.entries(spelling)]
        entries = [entry for entry in entries if not is_typo(entry.tags)] or entries
        alike = [self._plain(entry.lemma) for entry in entries if upos_of(entry.tags) == upos]
        by_tags, by_upos = self._analogies(tags).lemmas(form), self._analogies(upos).lemmas(form)
        similar = (one for shares in (by_tags, by_upos) for one in nlargest(_BY_ANALOGY, shares, shares.__getitem__))
        answer, seen = self._answer(key, upos), [self._plain(entry.lemma) for entry in entries]
        return _Form(seen, alike, answer, by_tags, by_upos, [answer or form, *seen, *similar])

    def _find_lemmas(self, form: str, upos: str) -> list[str]:
        return [*self._seen_lemmas(form, upos), self._answer(form, upos) or form]

    def _seen_lemmas(self, form: str, upos: str) -> list[str]:
        entries = (entry for entry in self._lexicon.entries(form) if not is_typo(entry.tags))
        return [self._plain(entry.lemma) for entry in entries if upos_of(entry.tags) == upos]

    def _answer(self, form: str, upos: str) -> str | None:
        lemma = self._dictionary.lemma(form, upos)
        return lemma and self._plain(lemma)

    def _trust(self, tags: str, is_unchanged: bool) -> float:
        share = 0.5 if is_unchanged else 0.8  # where nothing was counted
        for key in (upos_of(tags), tags):
            right, total = self._lexicon.trust.get(key, (0, 0, 0, 0))[2 * is_unchanged :][:2]
            share = (right + 4 * share) / (total + 4)
        return log(share) - log(1 - share)

    def _find_pairs(self, tags: str) -> list[tuple[str, str]]:
        """The forms and lemmas of the words that are no typos, and have these tags or this UPOS."""
        if "\t" not in tags:
            return [pair for one in self._lexicon.tags if upos_of(one) == tags for pair in self._pairs(one)]
        entries = () if is_typo(tags) else self._lexicon.tagged(tags)
        return [(self._plain(form), self._plain(lemma)) for form, _, lemma in entries]

    @cached_property
    def _training_lemmas(self) -> set[str]:
        return set().union(*map(self._lemmas_of, self._lexicon.xpos))


def log(probability: float) -> float:
    return math.log(probability + _RARE)
