"""A pair of words in its sentence, and the choice of the pairs that show a rule best."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nfc_cli.core.conllu.sentence import Sentence
from nfc_cli.core.grammar.results import Example
from nfc_cli.core.treebank.columns import Indices, Mask, ValuePairs
from nfc_cli.core.treebank.treebank import Treebank

_TRANSLATIONS = ("text_en", "text_eng", "text[eng]", "text[en]", "english_text", "translation")
_NOTE = re.compile(r"(?:^|\|)(Gloss|MGloss|MSeg|Translit)=([^|]*)")
_IDEAL_LENGTH = 6
GAP = "…"


class Token(NamedTuple):
    """A piece of an example as it is written. `role` is `dep`, `gov` or empty; `gloss` goes under `spelling`."""

    text: str
    role: str = ""
    space_after: bool = True
    spelling: str = ""
    gloss: str = ""


class ExamplePicker:
    """Chooses examples among pairs of words, which `dep` and `other` index. `values` are what agreement compares."""

    def __init__(self, treebank: Treebank, dep: Indices, other: Indices, values: ValuePairs | None = None) -> None:
        self.treebank, self.dep, self.other, self.values = treebank, dep, other, values
        lengths = treebank.sentence_lengths[treebank.sentence_of[dep]]
        self.costs = np.abs(lengths - _IDEAL_LENGTH) + np.abs(dep - other) // 2 * (other >= 0)
        # A whole clause reads better than a heading.
        verbs = np.bincount(treebank.sentence_of, treebank.column("upos").among(["VERB", "AUX"]))
        self.costs += 3 * (verbs[treebank.sentence_of[dep]] == 0)
        if values and len(dep):
            # Two words in the default value show less than two plurals do.
            self.costs += 5 * (values.codes == np.bincount(values.codes).argmax())

    def best(self, among: Mask, limit: int) -> tuple[Example, ...]:
        """The best examples `among` the pairs: short, with different dependent words, and if possible not yet shown."""
        candidates = np.flatnonzero(among)
        ranks = self.costs[candidates] * len(among) + candidates  # by cost, and then in order
        if len(ranks) > 20 * limit:
            ranks = np.partition(ranks, 20 * limit)[: 20 * limit]
        shortlist = np.sort(ranks) % max(len(among), 1)
        by_word: dict[str, int] = {}
        for pair in shortlist.tolist():
            form = self.treebank.words[self.dep[pair]].form
            if any(map(str.isalpha, form)):  # digits and signs show no morphology
                by_word.setdefault(form.lower(), pair)
            if len(by_word) == limit:
                break
        chosen = list(dict.fromkeys([*by_word.values(), *shortlist.tolist()]))[:limit]
        self.costs[chosen] += 3
        return self.examples(chosen)

    def examples(self, pairs: Sequence[int]) -> tuple[Example, ...]:
        return tuple(
            example_of(
                self.treebank,
                int(self.dep[pair]),
                int(self.other[pair]),
                self.values.pairs[self.values.codes[pair]] if self.values else (None, None),
            )
            for pair in pairs
        )


def example_of(
    treebank: Treebank, dep: int, other: int, values: tuple[str | None, str | None] = (None, None)
) -> Example:
    """Two words in their sentence. For a root, `other` is -1 and the example has the root as both words."""
    number = int(treebank.sentence_of[dep])
    sentence, start = treebank.sentences[number], int(treebank.sentence_starts[number])
    words = sentence.words
    notes = [dict(_NOTE.findall(word.misc)) for word in words]
    notes = [{} if word.upos == "PUNCT" and "Gloss" in note else note for word, note in zip(words, notes, strict=True)]
    # A morpheme gloss holds the agreement marker, and goes with the word cut into morphemes.
    glosses = tuple(note.get("MGloss") or note.get("Gloss", "") for note in notes)
    spellings = tuple(note.get("MSeg" if "MGloss" in note else "") or note.get("Translit", "") for note in notes)
    return Example(
        sent_id=sentence.comments.get("sent_id") or f"#{number + 1}",
        words=tuple(word.form for word in words),
        gov=(other if other >= 0 else dep) - start,
        dep=dep - start,
        heads=tuple(word.head - 1 if word.head else None for word in words),
        relations=tuple(word.relation for word in words),
        gov_value=values[1],
        dep_value=values[0],
        glosses=glosses if any(glosses) else None,
        translation=next(filter(None, map(sentence.comments.get, _TRANSLATIONS)), None),
        file=sentence.file,
        line=words[dep - start].line,
        spellings=spellings if any(spellings) else None,
        multiwords=tuple((token.start, token.end, token.form) for token in sentence.multiwords),
        no_space_after=_unspaced(sentence),
    )


def _unspaced(sentence: Sentence) -> tuple[int, ...]:
    ends = [index for index, word in enumerate(sentence.words) if "SpaceAfter=No" in word.misc]
    return tuple(sorted({*ends, *(token.end - 1 for token in sentence.multiwords if "SpaceAfter=No" in token.misc)}))


def tokens(example: Example, context: int) -> list[Token]:
    """The tokens within `context` words of the pair, with a gap for each stretch that is left out."""
    multiwords = {start: (end, form) for start, end, form in example.multiwords}
    blank = ("",) * len(example.words)
    spellings, glosses = example.spellings or blank, example.glosses or blank
    near = [min(abs(index - example.dep), abs(index - example.gov)) <= context for index in range(len(blank))]
    shown: list[Token] = []
    start = 0
    while start < len(blank):
        end, text = multiwords.get(start, (start + 1, example.words[start]))
        end = max(end, start + 1)
        # A gap in the place of the first or last word would save nothing.
        if any(near[max(0, start - 1) : end + 1]) if end >= len(blank) or not start else any(near[start:end]):
            role = "dep" if start <= example.dep < end else "gov" if start <= example.gov < end else ""
            spelling = "-".join(spellings[start:end]) if all(spellings[start:end]) else text
            gloss = "-".join(filter(None, glosses[start:end]))
            shown.append(Token(text, role, end - 1 not in example.no_space_after, spelling, gloss))
        elif not shown or shown[-1].text != GAP:
            shown[-1:] = [token._replace(space_after=True) for token in shown[-1:]]
            shown.append(Token(GAP, spelling=GAP))
        start = end
    return shown


def bracketed(text: str, role: str) -> str:
    return f"[{text}]" if role == "dep" else f"{{{text}}}" if role == "gov" else text


def marked(example: Example, context: int = 4) -> str:
    """The words around the pair as they are written, with the dependent in [ ] and the other word in { }."""
    return "".join(
        bracketed(each.text, each.role) + " " * each.space_after for each in tokens(example, context)
    ).strip()
