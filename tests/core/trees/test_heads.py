import pytest
from hypothesis import given
from tree_strategies import EXTREMES, trees

from nfc_cli.core.trees.heads import head_words
from nfc_cli.core.trees.reading import tree_from_string


@pytest.mark.parametrize(
    ("text", "heads"),
    [
        ("(TOP (S (NP-SBJ (DT The) (NN owl)) (VP (MD may) (VP (VB hunt))) (. .)))", "may may owl may hunt"),
        ("(NP (NP (NML (NN barn) (NN owl)) (NNS eggs)) (PP (IN in) (NP (PRP it))))", "eggs eggs owl in it"),
        ("(NP (NP (NNP Jo) (POS 's)) (JJ old) (NN hat))", "hat 's"),
        ("(NP (NNS owls) (, ,) (CC and) (NNS bats))", "owls"),
        ("(NP (NNS owls) (, ,) (NNS rats) (CC and) (NNS bats))", "owls"),
        ("(NP (NN oil) (CC and) (NN gas) (NNS firms))", "firms"),
        ("(ADJP (RB well) (HYPH -) (VBN known))", "known"),
        ("(SBAR (IN that) (S (NP (PRP it)) (VP (VBZ is))))", "that is it is"),
        ("(SBARQ (WHNP (WP Who)) (SQ (VP (VBD won))) (. ?))", "won Who won won"),
        ("(PRN (-LRB- -LRB-) (NP (CD 1)) (-RRB- -RRB-))", "1 1"),
        ("(SENT (NP (DET Le) (NC chat) (NC roi)) (VN (V a) (VPP dormi)) (PONCT .))", "dormi chat dormi"),
        ("(PP (P+D au) (NP (NC lit) (COORD (CC et) (NP (NC nid)))))", "au lit et nid"),
        ("(IP (PP (NP (D その) (N 猫)) (P が)) (VB 寝る) (PU 。))", "寝る が 猫"),
        ("(ZZ (PU 「) (A a) (B b))", "a"),
    ],
)
def test_heads(text, heads):
    tree = tree_from_string(text)
    assert [tree.words[head] for head in head_words(tree)] == heads.split()


@given(trees())
def test_a_phrase_shares_its_head_with_one_child(tree):
    phrases = [node for node in tree.nodes() if node.children]
    heads = dict(zip(phrases, head_words(tree), strict=True))
    assert all(heads[node] in [heads.get(child, child.start) for child in node.children] for node in phrases)


@pytest.mark.parametrize("shape", EXTREMES)
def test_extreme_trees(shape):
    tree = tree_from_string(EXTREMES[shape])
    assert len(head_words(tree)) == len(tree.phrases)
