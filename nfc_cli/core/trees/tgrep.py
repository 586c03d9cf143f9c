"""nltk's tgrep, over nodes of our own.

In nltk's ParentedTree a word has no place in the tree, so `the . cat` never matches; equal subtrees pass for the same
node; and every walk recurses. These nodes answer the same calls without those faults.
"""

import re
from collections.abc import Callable
from typing import Any

import nltk
from nltk.tgrep import TgrepException, tgrep_compile
from pyparsing import ParseBaseException

from nfc_cli.core.trees.tree import Node, Tree


class _Path(tuple[int, ...]):
    """Child indices that lead to `target`, which saves following them."""

    target: "_Placed"


class _Placed:
    above: "_Branch | None" = None
    place = 0

    def parent(self) -> "_Branch | None":
        return self.above

    def parent_index(self) -> int:
        return self.place

    def left_sibling(self) -> "_Placed | None":
        return self.above[self.place - 1] if self.above and self.place else None

    def right_sibling(self) -> "_Placed | None":
        return self.above[self.place + 1] if self.above and self.place + 1 < len(self.above) else None

    def root(self) -> "_Placed":
        return self._line_to_root()[-1]

    def treeposition(self) -> tuple[int, ...]:
        return tuple(node.place for node in self._line_to_root()[-2::-1])

    def _line_to_root(self) -> list["_Placed"]:
        line = [self]
        while (above := line[-1].above) is not None:
            line.append(above)
        return line

    def __eq__(self, other: object) -> bool:
        return self is other


class _Word(_Placed, str):
    __hash__ = str.__hash__


class _Branch(_Placed, nltk.Tree):
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int | slice):
            return list.__getitem__(self, index)
        if isinstance(index, _Path):
            return index.target
        node = self
        for place in index:
            node = node[place]
        return node

    def treepositions(self) -> list[_Path]:
        paths = []
        waiting: list[tuple[_Placed, tuple[int, ...]]] = [(self, ())]
        while waiting:
            node, places = waiting.pop()
            paths.append(_Path(places))
            paths[-1].target = node
            if isinstance(node, _Branch):
                waiting += [(child, (*places, child.place)) for child in reversed(node)]
        return paths


def compile_tgrep(pattern: str) -> Callable[[Tree], list[Node]]:
    """A function that gives a tree's matching nodes in preorder. A malformed pattern raises ValueError."""
    try:
        predicate = tgrep_compile(pattern)
    except ParseBaseException as error:
        raise ValueError(f'cannot be read from column {error.column} on; put labels with punctuation in ""') from None
    except (TgrepException, AssertionError, re.error) as error:
        raise ValueError(str(error) or "the pattern is malformed") from None

    def matching(tree: Tree) -> list[Node]:
        try:
            return [
                node
                for node, branch in _branches(tree).items()
                if predicate(branch) or (not node.children and predicate(branch[0]))
            ]
        except (TgrepException, TimeoutError) as error:
            raise ValueError(str(error)) from None
        except RecursionError:
            raise ValueError("a macro is defined by itself") from None
        except TypeError:  # nltk compiles `NP=n`, but can bind a name only to a macro
            raise ValueError("only a macro can be named; write NP=n as '@ N NP; @N=n'") from None

    return matching


def _branches(tree: Tree) -> dict[Node, _Branch]:
    branches = {node: _Branch(node.label, []) for node in tree.nodes()}
    for node, branch in branches.items():
        for place, child in enumerate([branches[child] for child in node.children] or [_Word(tree.words[node.start])]):
            child.above, child.place = branch, place
            branch.append(child)
    return branches
