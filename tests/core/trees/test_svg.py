from collections import defaultdict
from itertools import pairwise
from xml.etree import ElementTree

from hypothesis import given
from tree_strategies import trees

from nfc_cli.core.trees.layout import cell_width, lay_out
from nfc_cli.core.trees.reading import tree_from_string
from nfc_cli.core.trees.svg import stacked_svg, tree_svg

TREE = tree_from_string("(S (NP (NNS Owls)) (VP (VBP hunt) (NP (NNS mice))))")


def texts(element):
    return [text.text for text in element.findall(".//{*}text")]


def test_every_label_and_word_is_drawn():
    assert " ".join(texts(ElementTree.fromstring(tree_svg(TREE)))) == "S NP NNS VP VBP NP NNS Owls hunt mice"


def test_marks():
    picture = ElementTree.fromstring(tree_svg(TREE, marked_phrases=[2], marked_words=[1]))
    assert [texts(mark) for mark in picture.findall(".//*[@class='marked']")] == [["VP"], ["VBP"]]
    assert "marked" not in tree_svg(TREE)


def test_words_and_labels_stay_text():
    picture = ElementTree.fromstring(tree_svg(tree_from_string('(<b> (" <script>) (X "&\x07\uffff) (X -LRB-))')))
    assert texts(picture) == ["<b>", '"', "X", "X", "<script>", '"&\ufffd\ufffd', "("]


def test_stacked_trees_do_not_overlap():
    picture = ElementTree.fromstring(stacked_svg([TREE, TREE]))
    first, second = picture
    height = int(first[0].get("height"))
    top = int(second.get("transform").removeprefix("translate(0 ").removesuffix(")"))
    assert height <= top <= int(picture.get("height")) - height


@given(trees())
def test_labels_in_a_row_never_collide(tree):
    layout = lay_out(tree, list(tree.nodes()), cell_width, gap=2)
    rows = defaultdict(list)
    for node, centre in layout.centres.items():
        left = centre - cell_width(node.label) // 2
        rows[layout.rows[node]].append((left, left + cell_width(node.label)))
    for row in rows.values():
        assert all(first[1] < second[0] for first, second in pairwise([(0, -1), *sorted(row), (layout.width + 1, 0)]))
