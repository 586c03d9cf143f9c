"""A tree drawn with box characters."""

import shutil
from collections.abc import Iterator

from nfc_cli.core.trees.diagram import Diagram, diagram
from nfc_cli.core.trees.layout import Layout, cell_width, lay_out
from nfc_cli.core.trees.tree import Node, Tree
from nfc_cli.reports.tables import printable

DEFAULT_WIDTH = 120
_GAP = 2
_MAX_INDENT = 40
# Keyed by the lines that meet: up, down, left, right.
_JOINTS = {"ud": "│", "dr": "┌", "dl": "┐", "ur": "└", "ul": "┘", "dlr": "┬", "ulr": "┴", "udr": "├", "udl": "┤"}
_GUIDES = {"": "", "├─ ": "│  ", "└─ ": "   "}  # what goes on below each joint of an outline


def tree_text(tree: Tree, width: int | None = None) -> str:
    return diagram_text(diagram(tree), width)


def diagram_text(shown: Diagram, width: int | None = None) -> str:
    """The tree above its words, or as an outline if that needs more than `width` columns (default: the terminal's).

    What is marked stands in [ ].
    """
    words = [_spelled(word, place in shown.marked_words) for place, word in enumerate(shown.words)]
    labels = {node: _spelled(node.label, node in shown.marks) for node in shown.nodes}
    labels |= dict.fromkeys(shown.triangles, "△")
    layout = _fitting_layout(shown.nodes, words, labels, width or shutil.get_terminal_size((DEFAULT_WIDTH, 0)).columns)
    lines = _upright(words, labels, layout) if layout else _outline(words, labels, shown.nodes[0])
    return "\n".join([f"# {printable(shown.caption)}", *lines] if shown.caption else lines)


def _fitting_layout(nodes: list[Node], words: list[str], labels: dict[Node, str], width: int) -> Layout | None:
    widths = list(map(cell_width, words))
    if sum(widths) + _GAP * len(words) > width:  # the words alone are too wide
        return None
    layout = lay_out(nodes, widths, {node: cell_width(label) for node, label in labels.items()}, _GAP)
    return layout if layout.width <= width else None


def _spelled(text: str, is_marked: bool) -> str:
    return f"[{printable(text)}]" if is_marked else printable(text)


def _upright(words: list[str], labels: dict[Node, str], layout: Layout) -> Iterator[str]:
    top = max(layout.rows.values())
    has_tags = any(label for node, label in labels.items() if not node.children)
    lines = [[" "] * layout.width for _ in range(2 * top + 1 + has_tags)]
    for node, label in labels.items():
        centre, line = layout.centres[node], 2 * (top - layout.rows[node])
        if node.children or has_tags:
            _write(lines[line], centre, label or "│")
        if not node.children:
            _write(lines[-1], centre, words[node.start])
            continue
        _branch(lines[line + 1], centre, {layout.centres[child] for child in node.children})
        for child in node.children:
            for between in lines[line + 2 : 2 * (top - layout.rows[child])]:
                between[layout.centres[child]] = "│"
    return ("".join(line).rstrip() for line in lines)


def _write(line: list[str], centre: int, text: str) -> None:
    if not (width := cell_width(text)):
        text, width = f" {text}", 1
    start = centre - width // 2
    line[start : start + width] = [text, *[""] * (width - 1)]


def _branch(line: list[str], parent: int, children: set[int]) -> None:
    left, right = min(parent, *children), max(parent, *children)
    line[left:right] = "─" * (right - left)
    for column in (parent, *children):
        ways = "u" * (column == parent) + "d" * (column in children) + "l" * (column > left) + "r" * (column < right)
        line[column] = "┼" if ways == "udlr" else _JOINTS[ways]


def _outline(words: list[str], labels: dict[Node, str], root: Node) -> Iterator[str]:
    """One line a branching phrase or word. Very deep lines give their depth in place of the outer guides."""
    waiting: list[tuple[Node, int, str, str]] = [(root, 0, "", "")]
    while waiting:
        node, depth, guides, joint = waiting.pop()
        chain = [labels[node]]
        while len(node.children) == 1:
            node = node.children[0]
            chain.append(labels[node])
        text = "  ".join(filter(None, [" ─ ".join(filter(None, chain)), "" if node.children else words[node.start]]))
        yield (f"[{depth}] " if depth > _MAX_INDENT else "") + guides + joint + (text or "┐")
        if node.children:
            guides = (guides + _GUIDES[joint])[-3 * (_MAX_INDENT - 1) :]
            waiting.append((node.children[-1], depth + 1, guides, "└─ "))
            waiting += [(child, depth + 1, guides, "├─ ") for child in reversed(node.children[:-1])]
