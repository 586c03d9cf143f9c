import pickle

import pytest

from nfc_cli.core.errors import NfcError

spacy = pytest.importorskip("spacy")

from nfc_cli.integrations.spacy import NonConstituentError  # noqa: E402

TREE = "(S (NP (DT The) (NN dog)) (VP (VBD chased) (NP (DT a) (NN cat))) (. .))"


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("nfc", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def test_benepars_attributes(nlp):
    doc = nlp("She wants to leave. The dog chased a cat.")
    first, second = doc.sents
    assert (second._.parse_string, second._.labels, second._.parent) == (TREE, ("S",), None)
    assert [child.text for child in second._.children] == ["The dog", "chased a cat", "."]
    assert [span.text for span in second._.constituents][:5] == [second.text, "The dog", "The", "dog", "chased a cat"]
    assert all(child._.parent == span for span in first._.constituents for child in span._.children)
    assert doc[2:4]._.labels == ("S", "VP")
    assert (doc[0]._.labels, doc[0]._.parse_string, doc[0]._.parent) == (("NP",), "(NP (PRP She))", first)
    assert (doc[6]._.labels, doc[6]._.parse_string, doc[6].tag_) == ((), "(NN dog)", "NN")
    assert list(doc[6:7]._.children) == []


def test_other_spans_are_not_constituents(nlp):
    doc = nlp("The dog chased a cat. It ran.")
    for span in (doc[1:3], doc[:]):
        with pytest.raises(NonConstituentError):
            span._.labels  # noqa: B018
    with pytest.raises(NfcError, match="has not been parsed"):
        nlp.make_doc("Unparsed")[0]._.labels  # noqa: B018


def test_white_space_is_no_part_of_a_tree(nlp):
    doc = nlp("\n The  dog chased\na cat.\n\n")
    assert [sentence._.parse_string for sentence in doc.sents if sentence.text.strip()] == [TREE]
    assert [child.text for child in doc[:]._.children] == ["The  dog", "chased\na cat", "."]
    assert (doc[0]._.labels, doc[0]._.parent) == ((), None)
    assert nlp(" ")[:]._.parse_string == "" and len(nlp("")) == 0


def test_docs_and_pipelines_survive_storage(nlp):
    stored = spacy.tokens.DocBin(store_user_data=True, docs=[pickle.loads(pickle.dumps(nlp))("The dog chased a cat.")])
    [doc] = spacy.tokens.DocBin().from_bytes(stored.to_bytes()).get_docs(nlp.vocab)
    assert doc[:]._.parse_string == TREE


def test_merged_tokens_keep_their_phrase(nlp):
    doc = nlp("The dog chased a cat.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert (doc[0]._.labels, doc[1]._.parent.text) == (("NP",), "chased a cat")


def test_settings():
    nlp = pipeline(disable_tagger=True, max_words=3)
    doc = nlp.make_doc("Cats nap.")
    doc[0].tag_ = "MINE"
    assert "(MINE Cats)" in nlp(doc)[:]._.parse_string and doc[1].tag_ == ""
    with pytest.raises(NfcError, match="4 words"):
        nlp("Cats nap here.")


def test_another_taggers_brackets_do_not_break_the_tree():
    nlp = pipeline(disable_tagger=True)
    doc = nlp.make_doc("Cats nap -")
    doc[2].tag_ = "$("
    assert "($-LRB- -)" in nlp(doc)[:]._.parse_string and doc[2].tag_ == "$("
