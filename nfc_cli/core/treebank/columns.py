"""Strings as arrays of numbers, so that a condition is tested once a distinct value and not once a word."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
_FEW_CODES = 6  # so many comparisons are still quicker than one look-up
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


class Column:
    """One string an entry, stored as an index into `values`. Index 0 is the empty string: no value."""

    def __init__(self, codes: NDArray[np.integer], values: tuple[str, ...]) -> None:
        self.codes, self.values = codes, values

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Column":
        builder = ColumnBuilder()
        builder.extend(strings)
        return builder.column()

    def __getitem__(self, entries: Indices | Mask) -> "Column":
        return Column(self.codes[entries], self.values)

    def at(self, entries: Indices) -> "Column":
        """These entries, with no value for -1."""
        return Column(self.codes.take(entries) * (entries >= 0), self.values)

    def distinct(self) -> "Column":
        """A column that has each of this one's values once."""
        return Column(np.arange(len(self.values)), self.values)

    def strings(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def map(self, function: Callable[[str], str]) -> "Column":
        values = tuple([value and function(value) for value in self.values])
        if values == self.values and len(set(values)) == len(values):
            return self
        mapped = Column.of(values)
        return Column(mapped.codes.take(self.codes), mapped.values)

    def among(self, values: Collection[str]) -> Mask:
        return self._coded([self.values.index(value) for value in values if value in self.values])

    def satisfying(self, test: Callable[[str], object]) -> Mask:
        if len(self.codes) < len(self.values):
            return np.array([bool(value and test(value)) for value in self.strings()], bool)
        return self._coded([code for code, value in enumerate(self.values) if value and test(value)])

    def _coded(self, codes: list[int]) -> Mask:
        """The entries that have one of these codes."""
        if len(codes) > _FEW_CODES:
            is_wanted = np.zeros(len(self.values), bool)
            is_wanted[codes] = True
            return is_wanted.take(self.codes)
        found = np.zeros(len(self.codes), bool)
        for code in codes:
            found |= self.codes == code
        return found

    def numbers(self) -> NDArray[np.float64]:
        """NaN where the value is no number."""
        return np.array([float(value) if _NUMBER.fullmatch(value) else np.nan for value in self.values])[self.codes]

    def present(self) -> Mask:
        return self.codes != 0

    def counts(self) -> Counter[str]:
        counts = np.bincount(self.codes)
        codes = np.flatnonzero(counts[1:]) + 1
        return Counter(dict(zip(map(self.values.__getitem__, codes.tolist()), counts[codes].tolist(), strict=True)))

    def replaced(self, where: Mask, other: "Column") -> "Column":
        """This column, with the entries of `other` in the given places."""
        joint = Column.of(self.values + other.values)
        return Column(np.where(where, joint.codes[len(self.values) :][other.codes], self.codes), joint.values)


class ColumnBuilder:
    """Takes a column's strings in parts, so that they need not all be held."""

    def __init__(self) -> None:
        self._index = defaultdict(itertools.count(1).__next__, {"": 0})  # numbers a new string without a step in Python
        self._codes: list[int] = []

    def extend(self, strings: Iterable[str]) -> None:
        self._codes += map(self._index.__getitem__, strings)

    def column(self) -> Column:
        codes = np.fromiter(self._codes, np.min_scalar_type(len(self._index)), len(self._codes))
        return Column(codes, tuple(self._index))


@dataclass(frozen=True, slots=True)
class ValuePairs:
    """Two values an entry, as an index into the distinct `pairs`. With `lists`, `Masc,Neut` equals `Masc`."""

    codes: Indices
    pairs: tuple[tuple[str, str], ...]
    lists: bool = True

    @classmethod
    def of(cls, first: Column, second: Column, lists: bool = True) -> "ValuePairs":
        width = len(second.values)
        distinct, codes = np.unique(first.codes.astype(np.int64) * width + second.codes, return_inverse=True)
        pairs = tuple((first.values[pair // width], second.values[pair % width]) for pair in distinct.tolist())
        return cls(codes, pairs, lists)

    def present(self) -> Mask:
        return np.array([all(pair) for pair in self.pairs], bool)[self.codes]

    def equal(self) -> Mask:
        return np.array([self._equal(*pair) for pair in self.pairs], bool)[self.codes]

    def chance_agreement(self, mask: Mask) -> float:
        """How often the values would be equal if, within `mask`, the words were paired at random."""
        counts = np.bincount(self.codes[mask])
        first: Counter[str] = Counter()
        second: Counter[str] = Counter()
        for index in np.flatnonzero(counts):
            first[self.pairs[index][0]] += int(counts[index])
            second[self.pairs[index][1]] += int(counts[index])
        # Single values agree only with themselves, so a feature with thousands of them is not compared pair by pair.
        several = [value for value in second if "," in value and self.lists]
        agreeing = sum(
            count * second[other]
            for value, count in first.items()
            for other in {value, *value.split(","), *several}
            if self._equal(value, other)
        )
        return agreeing / first.total() ** 2

    def _equal(self, first: str, second: str) -> bool:
        return first == second or (self.lists and bool(set(first.split(",")) & set(second.split(",")) - {""}))
