"""Choosing each word's FEATS from a dependency head's scores."""

import re
from functools import lru_cache
from itertools import chain
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike

from nfc_cli.core.chart.cky import Indices, Scores
from nfc_cli.core.model.dependency_classes import DependencyClasses, LanguageClasses

RULED_OUT = -1e9
_CHECKED = re.compile(r"(?:ExtPos|Typo)=\w+")
_READINGS = 24  # of a word that breaks a rule: so many other tags and features are tried

Reading = tuple[float, int, list[int]]  # a score, a UPOS, and the columns of its features


class FeatureChooser:
    """The best value of each group, among those that a word's UPOS has had in the language."""

    def __init__(self, classes: DependencyClasses, language: LanguageClasses) -> None:
        allowed, self._values = classes.allowed_features(language), list(chain.from_iterable(classes.features))
        is_external, is_used = np.array(["ExtPos=" in value for value in self._values]), allowed.max(axis=0)
        # By whether a word may have an ExtPos.
        self._penalties = {False: penalties_for(allowed) + penalties_for(~is_external), True: penalties_for(allowed)}
        groups = [group.start + np.flatnonzero(is_used[group]) for group in classes.feature_groups()]
        # Repeating its columns brings each group to one length, so that one argmax serves them all.
        self._groups = np.array([np.resize(group, max(map(len, groups))) for group in groups])
        self._members = np.concatenate(groups)
        self._group_of = np.repeat(np.arange(len(groups)), list(map(len, groups)))
        self.joined = lru_cache(maxsize=10_000)(self._join)
        self._spelt_out = lru_cache(maxsize=10_000)(self._spell_out)
        self._rows = np.arange(len(groups))
        self._checked_parts = ["|".join(_CHECKED.findall(value)) for value in self._values]
        is_checked = np.zeros(self._groups.shape, bool)
        for row, group in enumerate(groups):
            is_checked[row, : len(group)] = any(self._checked_parts[at] for at in group)
        self._checked = np.nonzero(is_checked)  # the groups and places of the values on which a rule of UD can turn
        self._checked_groups = np.flatnonzero(is_checked.any(axis=1)).tolist()

    def best(self, upos: Indices, scores: Scores) -> list[str]:
        """Each word's FEATS."""
        by_value = (scores + self._penalties[True][upos]).T.copy()  # NumPy is quick only along long rows
        is_best = by_value[self._members] == by_value[self._groups].max(axis=1)[self._group_of]
        bits = np.packbits(is_best.T.copy(), axis=1)
        return list(map(self._spelt_out, bits.view(f"V{bits.shape[1]}").ravel().tolist()))

    def readings(self, upos_scores: Scores, scores: Scores, is_fixed: bool) -> list[Reading]:
        """A word's likeliest UPOS and FEATS, best first. Only the head of a fixed expression gets an ExtPos."""
        values = (scores + self._penalties[is_fixed])[:, self._groups]
        usual = self._groups[self._rows, values.argmax(axis=2)].tolist()
        found = [(score, upos, usual[upos]) for upos, score in enumerate(upos_scores.tolist())]
        groups, places = self._checked
        changed = values[:, groups, places] - values.max(axis=2)[:, groups] + upos_scores[:, None]
        for at in np.argsort(-changed, axis=None, kind="stable")[:_READINGS].tolist():
            upos, other = divmod(at, len(groups))
            columns = usual[upos].copy()
            columns[groups.item(other)] = self._groups.item(groups.item(other), places.item(other))
            found.append((changed.item(at), upos, columns))
        distinct: dict[tuple, Reading] = {}  # no rule tells the others apart from these
        for reading in sorted(found, key=itemgetter(0), reverse=True):
            if reading[0] > RULED_OUT / 2:
                distinct.setdefault(
                    (reading[1], *[self._checked_parts[reading[2][at]] for at in self._checked_groups]), reading
                )
        return list(distinct.values())

    def _spell_out(self, bits: bytes) -> str:
        """The FEATS of a word, from a bit for each value that is the best of its group. Of equals, the first wins."""
        places = np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
        _, firsts = np.unique(self._group_of[places], return_index=True)
        return self._join(tuple(self._members[places[firsts]].tolist()))

    def _join(self, columns: tuple[int, ...]) -> str:
        return "|".join(self._values[column] for column in columns if self._values[column] != "_") or "_"


def penalties_for(is_allowed: ArrayLike) -> Scores:
    """What to add to scores, so that only allowed classes can win."""
    return np.where(is_allowed, 0, RULED_OUT).astype(np.float32)
