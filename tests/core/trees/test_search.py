import nltk
import pytest
from hypothesis import given, settings
from nltk.tgrep import tgrep_compile, tgrep_nodes
from tree_strategies import EXTREMES, trees

from nfc_cli.core.trees.reading import tree_from_string
from nfc_cli.core.trees.search import compile_search

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # nltk calls pyparsing by old names

TREE = tree_from_string("(S (NP (DT the) (NN cat)) (VP (VBD saw) (NP (NP (DT the) (NN dog)) (PP (IN in) (NN it)))))")
RELATIONS = "< > <, >, <2 >2 <- >- <-2 <: >: << >> <<, <<' <<: >>: . , .. ,, $ $. $, $.. $,, !< !>>"


def found(pattern, tree=TREE):
    return [" ".join(match.words) for match in compile_search(pattern)(tree)]


@pytest.mark.parametrize("relation", RELATIONS.split())
def test_relations_agree_with_nltks_own_trees(relation):
    pattern = f"NP|NN {relation} NP|VB"
    search, predicate = compile_search(pattern), tgrep_compile(pattern)

    @settings(max_examples=15)
    @given(trees(labels=["NP", "VP"], tags=["NN", "VB"], words=["a", "b"]))
    def agree(tree):
        [expected] = tgrep_nodes(predicate, [nltk.ParentedTree.convert(tree.to_nltk())])
        assert [match.to_nltk() for match in search(tree)] == [nltk.Tree.convert(node) for node in expected]

    agree()


@pytest.mark.parametrize("name", ["NP", "DT", "the", "absent"])
def test_a_plain_name_finds_what_the_full_search_does(name):
    assert list(compile_search(name)(TREE)) == list(compile_search(f'"{name}"')(TREE))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("NP !<< NP", ["the cat", "the dog"]),
        ("/^VB/", ["saw"]),
        ('NP << i@"DOG"', ["the dog in it", "the dog"]),
        ("dog , the", ["dog"]),
        ("/a/ > NN", ["cat"]),
        ("cat .. dog", ["cat"]),
        ("DT >>, S", ["the"]),
        ("@ N /^N/; PP $ @N", ["in it"]),
        ("@ N NP; NP < @N=n : =n << dog", ["the dog in it"]),
    ],
)
def test_patterns(pattern, expected):
    assert found(pattern) == expected


@pytest.mark.parametrize("pattern", ["", "NP <", "(NP", "/(/", "NP <<<< S", "@MISSING", "NP < =x", "(" * 99, "PRP$"])
def test_a_malformed_pattern_is_a_value_error(pattern):
    with pytest.raises(ValueError, match=r"\w"):
        found(pattern)


@pytest.mark.parametrize("pattern", ["S < NP=n : =n < DT", "@ A @A; @A"])
def test_a_pattern_that_compiles_but_cannot_run_says_why(pattern):
    with pytest.raises(ValueError, match="macro"):
        found(pattern)


@pytest.mark.parametrize("shape", EXTREMES)
def test_extreme_trees(shape):
    assert found("VB >> (S !> S << go)", tree_from_string(EXTREMES[shape])) == ["go"]
