"""One question put to one treebank: its instances, and the measure and evidence of any pattern among them."""

import re
from collections.abc import Sequence

import numpy as np

from nfc_cli.core.grammar.dependencies import Dependencies
from nfc_cli.core.grammar.expressions import Expression
from nfc_cli.core.grammar.questions import Question
from nfc_cli.core.grammar.results import Comparison, Example, Measure
from nfc_cli.core.grammar.statistics import MIN_CASES, Counts, log10_p_of_difference, measure
from nfc_cli.core.grammar.treebank import Mask

_GLOSS = re.compile(r"(?:^|\|)Gloss=([^|]*)")
_TRANSLATIONS = ("text_en", "text_eng", "text[eng]", "text[en]", "english_text", "translation")
_IDEAL_LENGTH = 6
_DIFFERENT_LOG10_P = -2
_DIFFERENT_RATE = 0.05


class Inquiry:
    def __init__(self, question: Question, dependencies: Dependencies) -> None:
        self.question, self.treebank = question, dependencies.treebank
        self.instances = question.instances(dependencies)
        self.outcome = self.instances.matches(question.outcome)
        self.values = self.instances.compared(question.outcome[0]) if question.feature else None
        indexing = self.instances.indexing_layers(question.feature) if question.feature else ()
        self.layers = {name: int(used.sum()) for name, used, _ in indexing if used.any()}
        self.scope = Counts(len(self.outcome), int(self.outcome.sum()))
        self.sentences = self.treebank.sentence_of[self.instances.dep]
        self._cost_as_example = self._example_costs()

    def measure(self, pattern: Expression, baseline: float | None = None) -> Measure:
        inside = self.instances.matches(pattern)
        counts = Counts(int(inside.sum()), int((inside & self.outcome).sum()))
        chance = self.values.chance_agreement(inside) if self.values and counts.n else None
        return measure(counts, self.scope, chance, baseline)

    def compare(self, name: str, pattern: Expression, original: Measure, baseline: float | None = None) -> Comparison:
        """The pattern here. It differs from the `original` if the gap is both significant and large."""
        here = self.measure(pattern, baseline)
        first, second = Counts(original.n, original.k), Counts(here.n, here.k)
        differs = (
            min(first.n, second.n) >= MIN_CASES
            and abs(first.rate - second.rate) >= _DIFFERENT_RATE
            and log10_p_of_difference(first, second) < _DIFFERENT_LOG10_P
        )
        return Comparison(name=name, n=here.n, k=here.k, rate=here.rate, verdict=here.verdict, differs=differs)

    def best_examples(self, among: Mask, limit: int) -> tuple[Example, ...]:
        """Short ones, each with another dependent word, and where possible ones that were not shown before."""
        candidates = np.flatnonzero(among)
        shortlist = candidates[np.argsort(self._cost_as_example[candidates], kind="stable")[: 20 * limit]]
        by_word: dict[str, int] = {}
        for instance in shortlist.tolist():
            form = self.treebank.words[self.instances.dep[instance]].form
            if any(map(str.isalpha, form)):  # digits and signs show no morphology
                by_word.setdefault(form.lower(), instance)
        chosen = list(dict.fromkeys([*by_word.values(), *shortlist.tolist()]))[:limit]
        self._cost_as_example[chosen] += 3
        return self.examples(chosen)

    def examples(self, instances: Sequence[int]) -> tuple[Example, ...]:
        return tuple(map(self._example, instances))

    def _example_costs(self) -> np.ndarray:
        lengths = self.treebank.sentence_lengths[self.sentences]
        costs = np.abs(lengths - _IDEAL_LENGTH) + np.abs(self.instances.dep - self.instances.gov) // 2
        if self.values and len(costs):
            # Two words in the default value show less than two plurals do.
            costs += 5 * (self.values.codes == np.bincount(self.values.codes).argmax())
        return costs

    def _example(self, instance: int) -> Example:
        number = int(self.sentences[instance])
        sentence, start = self.treebank.sentences[number], int(self.treebank.sentence_starts[number])
        words, dep = sentence.words, int(self.instances.dep[instance]) - start
        dep_value, gov_value = self.values.pairs[self.values.codes[instance]] if self.values else (None, None)
        glosses = tuple(gloss[1] if (gloss := _GLOSS.search(word.misc)) else "" for word in words)
        return Example(
            sent_id=sentence.comments.get("sent_id") or f"#{number + 1}",
            words=tuple(word.form for word in words),
            gov=int(self.instances.gov[instance]) - start,
            dep=dep,
            heads=tuple(word.head - 1 if word.head else None for word in words),
            relations=tuple(word.relation for word in words),
            gov_value=gov_value,
            dep_value=dep_value,
            glosses=glosses if any(glosses) else None,
            translation=next(filter(None, map(sentence.comments.get, _TRANSLATIONS)), None),
            file=sentence.file,
            line=words[dep].line,
        )
