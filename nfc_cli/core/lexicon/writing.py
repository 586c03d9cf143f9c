"""How a lemma is written once its letters are chosen: its case, and any marks that its treebank adds."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from nfc_cli.core.lexicon.compounds import Compounds
from nfc_cli.core.lexicon.dictionary import Dictionary
from nfc_cli.core.lexicon.evidence import log
from nfc_cli.core.lexicon.lexicon import ANY_CONTEXT, Entry, Lexicon, case_of, ending_of, straightened, upos_of

_USUAL = 0.1  # a lemma that training never saw in a case gets it only if so many lemmas of its UPOS have it


class CaseEvidence(NamedTuple):
    head: float  # the head's log probability of this case
    usual: float  # its log probability, given the form's case and UPOS
    seen_with_tags: float  # its share of the lemmas that training saw with this form and these tags
    seen_with_upos: float  # training saw it with this UPOS and the form in this very case


class LemmaVariants:
    def __init__(self, lexicon: Lexicon, dictionary: Dictionary, plain: Callable[[str], str]) -> None:
        self._lexicon, self._dictionary, self._plain, self._lower = lexicon, dictionary, plain, dictionary.lower
        self.ways = lru_cache(maxsize=20_000)(self._ways)

    def weighed(self, ways: Mapping[str, tuple[float, ...]], predicted: Mapping[str, float]) -> dict[str, CaseEvidence]:
        shares: defaultdict[str, float] = defaultdict(float)
        for lemma, share in predicted.items():
            shares[case_of(lemma)] += share
        return {way: CaseEvidence(log(shares[case_of(way)]), *evidence) for way, evidence in ways.items()}

    def _ways(self, form: str, tags: str, spelling: str) -> dict[str, tuple[float, ...]]:
        """A lemma in each case that training saw for it or that is usual, with the evidence apart from the head's."""
        upos, seen = upos_of(tags), self._lexicon.seen(form, tags, self._lower)
        exact = [entry.lemma for entry in self._lexicon.entries(straightened(form)) if upos_of(entry.tags) == upos]
        known = [lemma for lemma in (*seen, *exact) if self._plain(lemma) == spelling]
        lower = self._lower(known[0]) if known else self._with_marks(spelling, form, upos)
        kept = len(lower) - len(ending_of(self._lower(form), lower)[1])
        as_form = form[:kept] + lower[kept:] if self._lower(form[:kept]) == lower[:kept] else lower
        title = (as_form[:1] if as_form[:1].isupper() else lower[:1].upper()) + lower[1:]
        counts = self._lexicon.cases.get(f"{upos}\t{case_of(form)}", {})
        total = sum(counts.values()) + 1
        usual = (as_form, lower) if case_of(form) == "mixed" else (as_form, lower, title)
        shares = {
            way: (counts.get(case_of(way), 0) + 0.5 * (way in (as_form, lower))) / total for way in {*known, *usual}
        }
        ways = [*known, *(way for way in usual if shares[way] >= _USUAL or not self._lexicon.cases)] or [lower]
        times = {lemma: cues[ANY_CONTEXT] for lemma, cues in seen.items()}
        all_times = sum(times.values()) or 1
        return {way: (log(shares[way]), times.get(way, 0) / all_times, way in exact) for way in dict.fromkeys(ways)}

    def _with_marks(self, spelling: str, form: str, upos: str) -> str:
        separator = self._lexicon.separator
        if separator and separator in form:  # as in a hashtag
            return self._lower(form) if spelling == self._plain(form) else spelling
        if self._lexicon.marks and (written := self._marked.get((spelling, upos)) or self._marked.get((spelling, ""))):
            return written
        return self._compounds.marked(spelling, upos) or spelling if separator else spelling

    @cached_property
    def _marked(self) -> dict[tuple[str, str], str]:
        """Training's lemmas, by their letters and their UPOS or none."""
        entries = self._lexicon.entries()
        return {
            (self._plain(lemma), upos): self._lower(lemma) for _, tags, lemma in entries for upos in (upos_of(tags), "")
        }

    @cached_property
    def _compounds(self) -> Compounds:
        entries = (Entry(self._lower(form), tags, self._lower(lemma)) for form, tags, lemma in self._lexicon.entries())
        return Compounds(entries, self._lexicon.separator, self._dictionary)
