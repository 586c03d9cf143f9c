"""Between trees and chart spans, on which a unary chain is one label such as `S::VP`."""

from collections.abc import Iterable, Sequence

from nfc_cli.core.trees.tree import ROOT, Phrase, Tree

CHAIN = "::"

Extent = tuple[int, int]  # a start and an end


def chart_spans(tree: Tree) -> list[Phrase]:
    """The tree's labelled spans in preorder, without the root wrapper."""
    chains: dict[tuple[int, int], str] = {}
    for label, start, end in tree.constituents:
        above = chains.get((start, end))
        chains[start, end] = label if above is None else above + CHAIN + label
    return [(label, start, end) for (start, end), label in chains.items()]


def tree_from_spans(words: Sequence[str], tags: Sequence[str], spans: Iterable[Phrase]) -> Tree:
    """The tree, under TOP, of chart spans given in preorder. Spans with the empty label are left out."""
    phrases = [(part, start, end) for label, start, end in spans if label for part in label.split(CHAIN)]
    return Tree(tuple(words), tuple(tags), ((ROOT, 0, len(words)), *phrases))


def first_crossing(spans: Iterable[Extent]) -> tuple[Extent, Extent] | None:
    """The first two spans that overlap though neither holds the other. Give them by start, and then widest first."""
    around: list[Extent] = []  # the spans that are open, the innermost last
    for span in spans:
        while around and around[-1][1] <= span[0]:
            around.pop()
        if around and around[-1][1] < span[1]:
            return around[-1], span
        around.append(span)
    return None
