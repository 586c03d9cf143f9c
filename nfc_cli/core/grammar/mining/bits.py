"""Which instances each atom matches, at one bit apiece."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.treebank.columns import Indices, Mask

Pattern = tuple[int, ...]

_BLOCK = 2048
_ROWS_SUMMED_AT_ONCE = 32
_SALTS = np.random.default_rng(0).integers(2**64, size=256, dtype=np.uint64)


def bit_set(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask).tobytes())


def signatures_of(rows: Iterable[NDArray], instances: int) -> NDArray[np.uint64]:
    """A hash of each instance's zeros and ones."""
    signatures, rows = np.zeros(instances, np.uint64), iter(rows)
    while eight := list(islice(rows, 8)):
        byte = np.zeros(instances, np.uint8)
        for row in eight:
            byte += byte
            byte += row.view(np.uint8)
        signatures *= _SALTS[0] | np.uint64(1)
        signatures += _SALTS.take(byte)
    return signatures


class BitMatrix:
    """Atoms by instances. A pattern is a conjunction of rows."""

    def __init__(self, packed: NDArray[np.uint8], instances: int) -> None:
        self.packed, self.instances = packed, instances

    def __len__(self) -> int:
        return len(self.packed)

    @cached_property
    def rows(self) -> list[int]:
        """Each row as the bits of an integer, for quick overlaps and counts."""
        return [int.from_bytes(row.tobytes()) for row in self.packed]

    @cached_property
    def signatures(self) -> NDArray[np.uint64]:
        return signatures_of((np.unpackbits(row, count=self.instances) for row in self.packed), self.instances)

    def members(self, pattern: Pattern) -> int:
        members = self.rows[pattern[0]]
        for atom in pattern[1:]:
            members &= self.rows[atom]
        return members

    def matched(self, patterns: Sequence[Pattern]) -> Mask:
        """A row a pattern."""
        degree = max(map(len, patterns), default=1)
        atoms = np.array([(pattern * degree)[:degree] for pattern in patterns], np.intp).reshape(-1, degree)
        return np.unpackbits(np.bitwise_and.reduce(self.packed[atoms.T]), axis=1, count=self.instances).view(bool)

    def sums(self, pairs: NDArray[np.floating]) -> NDArray[np.float64]:
        """The product with a matrix of two columns, which are summed together as complex numbers."""
        values = np.vstack([pairs, [0, 0]], dtype=np.float32).view(np.complex64).ravel()
        parts = [np.add.reduceat(values.take(instances), starts) for instances, starts in self._sparse]
        return np.concatenate([values[:0], *parts], dtype=np.complex128).view(np.float64).reshape(-1, 2)

    @cached_property
    def _sparse(self) -> list[tuple[NDArray[np.integer], Indices]]:
        """For a few rows at a time, their instances and where each row starts. A spare instance ends each row."""
        width, parts = self.instances + 1, []
        for first in range(0, len(self), _ROWS_SUMMED_AT_ONCE):
            rows = np.unpackbits(self.packed[first : first + _ROWS_SUMMED_AT_ONCE], axis=1, count=width).view(bool)
            rows[:, -1] = True
            members = [row.nonzero()[0] for row in rows]
            instances = np.concatenate(members, dtype=np.min_scalar_type(width), casting="unsafe")
            parts.append((instances, np.cumsum([0, *map(len, members[:-1])])))
        return parts

    def blocks(self, rows: Indices) -> Iterator[tuple[slice, NDArray[np.float32]]]:
        """These rows as floats, a few instances at a time, which fit the processor's cache."""
        for start in range(0, self.instances, _BLOCK):
            packed = self.packed[rows, start // 8 : (start + _BLOCK) // 8]
            block = np.unpackbits(packed, axis=1, count=min(_BLOCK, self.instances - start))
            yield slice(start, start + _BLOCK), block.astype(np.float32)

    def select(self, rows: Indices, kept: Indices) -> "BitMatrix":
        """These rows, with only the instances that are `kept`, in that order."""
        packed = [np.packbits(np.unpackbits(self.packed[row]).take(kept)) for row in rows]
        return BitMatrix(np.array(packed, np.uint8).reshape(len(rows), (len(kept) + 7) // 8), len(kept))
