"""How a treebank lemmatises the words that end as a given one does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from nfc_cli.core.lexicon.lexicon import ending_of

Change = tuple[str, str]  # the end of a form, and that of its lemma

_LONGEST = 8  # letters of an ending
_LAST_LETTER = "\U0010ffff"
_MOST_CHANGES = 6
_LEAST_STEM = 2
_LEAST_STARTS = 0.005  # the share of words whose start changes, in a language that has prefixes or mutations
_REGULAR = 3  # so many words must share a change of ending before it may make up a lemma


class Analogies:
    """Some words of the lexicon, in lower case and sorted by their ends."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        pairs = set(pairs)
        rows = sorted((form[::-1], ending_of(form, lemma)) for form, lemma in pairs)
        self._lemma_endings = Counter(lemma[-2:] for lemma in {lemma for _, lemma in pairs})
        self._lemma_count = self._lemma_endings.total()
        self._reversed = [form for form, _ in rows]
        self._changes = [(form[:cut][::-1], added) for form, (cut, added) in rows]
        self.changes_starts = sum(form[:1] != lemma[:1] for form, lemma in pairs) >= _LEAST_STARTS * len(pairs)
        self._totals = Counter(self._changes)
        self._shares = lru_cache(maxsize=5_000)(self._count)

    def lemmas(self, form: str) -> dict[str, float]:
        """A form's likely lemmas with their probabilities. A longer shared ending counts for more (Witten-Bell)."""
        known = []
        for size in range(min(len(form), _LONGEST) + 1):
            if not (found := self._shares(form[len(form) - size :])):
                break
            known.append(found)
        lemmas: dict[str, float] = {}
        weight = 1.0
        for shares, rest in reversed(known):
            for (old, new), share in shares:
                if lemma := form[: len(form) - len(old)] + new:
                    lemmas[lemma] = lemmas.get(lemma, 0) + weight * share
            weight *= rest
        return lemmas

    def ending_share(self, lemma: str) -> float:
        """The share of the known lemmas that end in the same two letters as this one."""
        return self._lemma_endings[lemma[-2:]] / max(1, self._lemma_count)

    def is_regular(self, form: str, lemma: str) -> bool:
        cut, added = ending_of(form, lemma)
        return len(form) - cut >= _LEAST_STEM and self._totals[form[len(form) - cut :], added] >= _REGULAR

    def _count(self, ending: str) -> tuple[list[tuple[Change, float]], float] | None:
        """The shares of the changes that stay within an ending, and the share left for shorter endings."""
        key = ending[::-1]
        changes = self._changes[bisect_left(self._reversed, key) : bisect_left(self._reversed, key + _LAST_LETTER)]
        if not changes:
            return None
        counts = Counter(change for change in changes if len(change[0]) <= len(ending))
        total = len(changes) + len(counts)
        shares = [(change, count / total) for change, count in counts.most_common(_MOST_CHANGES)]
        return shares, 1 - counts.total() / total
