"""What a drawing shows of a tree, in any format."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum

from nfc_cli.core.trees.escapes import unescape_brackets
from nfc_cli.core.trees.nodes import Drawable, Node


class Mark(Enum):
    """Why a node stands out. The value is its class in SVG."""

    MATCH = "marked"
    DOUBT = "doubtful"
    CHANGE = "changed"  # from the best tree of its k-best list
    FIXED = "fixed"


@dataclass(slots=True)
class Diagram:
    """`nodes` are in preorder. A leaf stands for one of `words`, and its label is the tag, or empty.

    Under a triangle, one leaf and one of `words` stand for the phrase's whole text.
    """

    words: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    marks: dict[Node, Mark] = field(default_factory=dict)
    marked_words: set[int] = field(default_factory=set)
    triangles: set[Node] = field(default_factory=set)  # of leaves
    caption: str = ""

    @property
    def has_tags(self) -> bool:
        return any(node.label for node in self.nodes if not node.children)


def diagram(
    tree: Drawable,
    *,
    marks: Mapping[int, Mark] = {},
    remarks: Mapping[int, str] = {},
    marked_words: Collection[int] = (),
    triangles: Collection[int] = (),
    root: bool = True,
    tags: bool = True,
    caption: str = "",
) -> Diagram:
    """Nodes are named by number: the tree's phrases first, and then its tags. A remark follows its node's label.

    A phrase that holds only words without tags, as typed trees have, is always a triangle.
    """
    nodes = list(tree.nodes())
    numbers = _numbers(nodes)
    wrappers = 0 if root else len(tree.phrases) - len(tree.constituents)
    shown = Diagram(caption=caption)
    waiting: list[tuple[Node, Node | None]] = [(nodes[0], None)]
    while waiting:
        node, parent = waiting.pop()
        number, position = numbers[node], len(shown.words)
        if number < wrappers and len(node.children) == 1:
            waiting.append((node.children[0], parent))
            continue
        is_hidden = number < wrappers or not (tags or node.children)
        label = "" if is_hidden else f"{node.label} {remarks[number]}" if number in remarks else node.label
        shown.nodes.append(copy := Node(label, position, position + 1))
        if parent:
            parent.children.append(copy)
        if label and number in marks:
            shown.marks[copy] = marks[number]
        if node.children and number not in triangles and any(one.children or one.label for one in node.children):
            waiting += [(child, copy) for child in reversed(node.children)]
            continue
        if node.children:
            copy.children.append(leaf := Node("", position, position + 1))
            shown.nodes.append(leaf)
            shown.triangles.add(leaf)
        shown.words.append(unescape_brackets(" ".join(tree.words[node.start : node.end])))
        if marked_words and any(word in marked_words for word in range(node.start, node.end)):
            shown.marked_words.add(position)
    for node in reversed(shown.nodes):
        node.end = node.children[-1].end if node.children else node.end
    return shown


def changes(tree: Drawable, best: Drawable) -> Iterator[int]:
    """The numbers of the nodes that `best` lacks, and of those that have moved from one of its phrases to another."""

    def name(node: Node) -> tuple[str, int, int]:
        return node.label, node.start, node.end

    nodes, known = list(tree.nodes()), list(best.nodes())
    numbers, unmatched = _numbers(nodes), Counter(map(name, known))
    links = {(name(node), name(child)) for node in known for child in node.children}
    new = set()
    for node in nodes:
        unmatched[name(node)] -= 1
        if unmatched[name(node)] < 0:
            new.add(node)
    for node in nodes:
        if node in new:
            yield numbers[node]
        else:
            yield from (numbers[child] for child in node.children if (name(node), name(child)) not in links)


def _numbers(nodes: list[Node]) -> dict[Node, int]:
    return {node: number for number, node in enumerate(sorted(nodes, key=lambda node: not node.children))}
