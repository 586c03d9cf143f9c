"""Examples of each pattern, in the treebank's own words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nfc_cli.core.patterns.extraction import pattern_windows
from nfc_cli.core.trees.tree import Tree


class Examples:
    """Keeps the first `limit` different examples of each pattern, such as `[told] [us] [to wait ... home]`."""

    def __init__(self, sizes: Sequence[int], limit: int) -> None:
        self._sizes, self._limit = sizes, limit
        self._found: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def watch(self, trees: Iterable[Tree]) -> Iterator[Tree]:
        """Pass the trees on, so that a pipe is read only once."""
        for tree in trees:
            for name, members in pattern_windows(tree, self._sizes) if self._limit else ():
                if len(self._found[name]) < self._limit:
                    self._found[name][" ".join(_member(tree, start, end) for _, start, end in members)] = None
            yield tree

    def of(self, name: str) -> list[str]:
        return list(self._found[name])


def _member(tree: Tree, start: int, end: int) -> str:
    words = tree.words[start:end] if end - start <= 4 else (*tree.words[start : start + 2], "...", tree.words[end - 1])
    return f"[{' '.join(words)}]"
