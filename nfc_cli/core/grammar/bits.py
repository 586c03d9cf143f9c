"""Which instances each atom matches, at one bit apiece."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.grammar.treebank import Indices, Mask

Pattern = tuple[int, ...]

_BLOCK = 2048


@dataclass(frozen=True, slots=True)
class BitMatrix:
    """Atoms by instances. A pattern is a conjunction of rows."""

    packed: NDArray[np.uint8]
    instances: int

    def __len__(self) -> int:
        return len(self.packed)

    def matched(self, pattern: Pattern) -> Mask:
        return np.unpackbits(np.bitwise_and.reduce(self.packed[list(pattern)]), count=self.instances).view(bool)

    def blocks(self, rows: Indices) -> Iterator[tuple[slice, NDArray[np.float32]]]:
        """These rows as floats, a few instances at a time, which fit the processor's cache."""
        for start in range(0, self.instances, _BLOCK):
            packed = self.packed[rows, start // 8 : (start + _BLOCK) // 8]
            block = np.unpackbits(packed, axis=1, count=min(_BLOCK, self.instances - start))
            yield slice(start, start + _BLOCK), block.astype(np.float32)

    def select(self, rows: Indices, instances: Mask) -> "BitMatrix":
        kept = np.flatnonzero(instances)
        packed = [np.packbits(np.unpackbits(self.packed[row]).take(kept)) for row in rows]
        return BitMatrix(np.array(packed, np.uint8).reshape(len(rows), (len(kept) + 7) // 8), len(kept))
