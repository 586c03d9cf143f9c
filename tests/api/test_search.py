import pickle
import tracemalloc

import pytest

import nfc_cli
from nfc_cli import NfcWarning, Parse, Parser, complexity, grep, tree_from_string, write_parses
from nfc_cli.core.progress import SILENT
from nfc_cli.core.search.matches import Search
from nfc_cli.core.search.sentences import LocatedTree

TREE = tree_from_string("(S (NP-SBJ (NNP Jo) (POS 's)) (VP (VBZ is) (NP (-NONE- *))))")
PARSE = Parse("Jo's  is", tree_from_string("(TOP (NP (NNP Jo) (POS 's)) (VBZ is))"), _bounds=((0, 2), (2, 4), (6, 8)))


def test_trees_and_parses_are_numbered():
    frame = grep("NP", [TREE, Parse(""), PARSE]).to_frame()
    assert frame[["line", "text"]].values.tolist() == [[1, "Jo 's"], [3, "Jo's"]]
    assert frame.end[1] == 4


def test_parses_of_a_file_give_the_rows_of_their_json_lines(tmp_path):
    (table := tmp_path / "a.csv").write_text("key,text\n007,Owls hunt mice. Bats fly.\nb,Cats nap.\n")
    write_parses(table, tmp_path / "a.jsonl", id_field="key", jobs=1)
    parses = list(Parser().parse_files(table, id_field="key"))
    assert {(row["file"], row["line"], row["id"]) for row in grep("S", parses)} == {
        (str(table), 2, "007"),
        (str(table), 3, "b"),
    }
    assert list(grep("NP", parses)) == list(grep("NP", tmp_path / "a.jsonl"))
    assert list(complexity(parses)) == list(complexity(tmp_path / "a.jsonl"))


def test_options():
    assert [row["label"] for row in grep("@NP", TREE, raw=True)] == ["NP-SBJ", "NP"]
    assert [row["text"] for row in grep("__", PARSE, whole=True, lowercase=True)] == ["jo's  is"]


def test_results_pickle_and_keep_their_columns_when_empty():
    matches = pickle.loads(pickle.dumps(grep("PP < IN=preposition", TREE)))
    assert list(matches.to_frame())[-2:] == ["head", "preposition"]
    with pytest.warns(NfcWarning, match="no trees"):
        assert complexity([]).to_frame().shape == (0, 24)
    assert pickle.loads(pickle.dumps(complexity([TREE, PARSE]))).to_frame().MLS.tolist() == [3.0]


@pytest.mark.parametrize(
    "call",
    [
        lambda: grep("NP <", TREE),
        lambda: grep("NP", TREE, raw=True, preset="masc"),
        lambda: grep("NP", TREE).count_by(),
        lambda: grep("NP", TREE).count_by("head", top=0),
        lambda: complexity(TREE, by="word"),
    ],
)
def test_a_bad_argument_is_a_value_error(call):
    with pytest.raises(ValueError, match=r"\w"):
        call()


def test_other_objects_are_refused():
    with pytest.raises(TypeError, match="item 1 of <trees> is None"):
        grep("NP", [None])


@pytest.mark.parametrize("pattern", ["NP-SBJ", "NP-TMP|VBZ", "NP !< NP-LOC", "/-SBJ/", "/^NP.*SBJ/"])
@pytest.mark.parametrize("raw", [False, True])
def test_a_function_tag_is_missed_only_where_the_trees_have_none(pattern, raw):
    with pytest.warns(NfcWarning, match="functions=True"):
        assert len(grep(pattern, PARSE, raw=raw).notes) == 1
    assert grep(pattern, [PARSE, TREE], raw=raw).notes == ()


@pytest.mark.parametrize("pattern", ["well-known", "/^[A-Z]/", "-LRB-", "US-UK", "COVID-19"])
def test_a_word_with_a_hyphen_is_no_function_tag(pattern):
    assert grep(pattern, tree_from_string("(NP (NNP US-UK) (NNS talks))")).notes == ()


@pytest.mark.parametrize(
    ("pattern", "count"),
    [("NP [< NN || < NNS]", 2), ("NP < NN||NNS", 2), ("NP < NN || < NNS", 2), ("VP < VBP && < NP", 1), ('"||"', 0)],
)
def test_doubled_operators(pattern, count):
    assert len(grep(pattern, tree_from_string("(S (NP (NNS Goats)) (VP (VBP eat) (NP (NN hay))))"))) == count


@pytest.mark.parametrize("pattern", ["NP <", "/(/", "NP ||| VP", "NP [< NN", "", "/a/#2%x", "NP <0 NN"])
def test_a_malformed_pattern_is_a_value_error(pattern):
    with pytest.raises(ValueError, match=r"\^$"):
        grep(pattern, TREE)


@pytest.mark.parametrize("pattern", ["NP < NN=a < NN=b < NN=c", "NP < (NN=a $ (NN=b $ NN=c))"])
def test_counting_each_way_holds_no_match(pattern):
    sentence = LocatedTree(tree_from_string(f"(NP {'(NN x) ' * 25})"))
    matches = Search(pattern, None, each_way=True).matches([sentence])
    tracemalloc.start()
    try:
        assert sum(1 for _ in matches) in (25**3, 25 * 24 * 24)
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()


def test_ways_that_must_be_compared_count_once_up_to_a_limit(monkeypatch):
    tree = tree_from_string("(S (NP (NP (NN a) (NN b))))")
    assert len(grep("S << (NP << NN=a)", tree, each_way=True)) == 2
    assert len(grep("NP < /[ab]/#0%x | << /[ab]/#0%x", tree, each_way=True)) == 2
    monkeypatch.setattr("nfc_cli.core.search.conditions.MAX_HELD_WAYS", 1)
    with pytest.raises(ValueError, match="name each node"):
        grep("S << (NP << NN=a)", tree, each_way=True)


@pytest.mark.parametrize(
    ("pattern", "tree", "notes"),
    [
        ("NP < NNSS|NN", "(S (NP (NNS Owls)) (VP (VB go)))", ["no tree has the label NNSS; did you mean NNS?"]),
        ("NP < (RRC|NNPS < I|although) > ROOT", "(S (NP (NNS Owls)) (VP (VB go)))", []),
        ("NNP < NASA", "(S (NP (NNP NASA)) (VP (VB goes)))", []),
        ("VP", "(SENT (NP (DET Le) (NC chat)) (VN (V dort)))", ["no tree has the label VP; did you mean V?"]),
    ],
)
def test_a_label_that_no_tree_has_gets_a_warning_unless_it_is_only_rare(pattern, tree, notes):
    found = nfc_cli.grep(pattern, nfc_cli.tree_from_string(tree), observer=SILENT)
    assert [note.message for note in found.notes] == notes
