"""Finding nodes by tgrep patterns."""

import re
from collections.abc import Callable, Iterator

from nfc_cli.core.trees.tree import Node, Tree

Search = Callable[[Tree], Iterator[Tree]]

_PLAIN_NAME = re.compile(r"[\w+-]+")


def compile_search(pattern: str) -> Search:
    """A function that gives the matching subtrees in preorder. A word that matches stands with its tag.

    A malformed pattern raises ValueError, here or once the faulty part is reached.
    """
    if _PLAIN_NAME.fullmatch(pattern) and pattern != "__":  # importing nltk takes seconds
        return lambda tree: (_subtree(tree, node) for node in _named(tree, pattern))
    from nfc_cli.core.trees.tgrep import compile_tgrep

    matching = compile_tgrep(pattern)
    return lambda tree: (_subtree(tree, node) for node in matching(tree))


def _named(tree: Tree, name: str) -> Iterator[Node]:
    return (
        node for node in tree.nodes() if name == node.label or (not node.children and name == tree.words[node.start])
    )


def _subtree(tree: Tree, top: Node) -> Tree:
    phrases, waiting = [], [top]
    while waiting:
        node = waiting.pop()
        if node.children:
            phrases.append((node.label, node.start - top.start, node.end - top.start))
            waiting += reversed(node.children)
    return Tree(tree.words[top.start : top.end], tree.tags[top.start : top.end], tuple(phrases))
