"""What scripts send to CoreNLP's server, and what they read in its answers."""

import json
from urllib.parse import quote, quote_plus

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from serving import ask

import nfc_cli
from nfc_cli.core.conllu.reading import parse_conllu
from nfc_cli.core.parsing.passages import PART
from nfc_cli.server.corenlp.answers import indented
from nfc_cli.server.corenlp.enhancement import basic_edges, enhanced_edges
from nfc_cli.server.corenlp.request import read_properties

PLAIN = {"Content-Type": "text/plain"}
GERMAN = "Das ist ein deutscher Satz, und er ist nicht besonders kurz. "


def annotate(url, text, annotators="tokenize", **properties):
    return ask(url, "/", text, PLAIN, properties=json.dumps({"annotators": annotators, **properties})).json["sentences"]


def words(sentences):
    return [" ".join(token["word"] for token in sentence["tokens"]) for sentence in sentences]


@pytest.mark.parametrize(
    "written",
    [
        '{"annotators": "pos,parse", "ssplit.eolonly": true}',
        '{"annotators": ["pos", "parse"], "ssplit.eolonly": "true", "date": null}',
        "{'annotators': 'pos, parse', 'ssplit.eolonly': True, 'threads': 5}",
        "{u'annotators': ['pos', 'parse'], u'ssplit.eolonly': u'true',}",
        "{annotators:pos,parse,ssplit.eolonly:true}",
        '{annotators = "pos,parse", ssplit.eolonly = true}',
        quote('{"annotators": "pos,parse", "ssplit.eolonly": "true"}'),
    ],
)
def test_properties_are_read_in_every_spelling(written):
    expected = read_properties(b"annotators=parse,pos&ssplit.eolonly=true")
    assert (expected.annotators, expected.has_sentence_lines) == ({"pos", "parse"}, True)
    assert read_properties(f"properties={quote(written)}".encode()) == expected


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ("{annotators:pos,sentiment}", "no annotator sentiment"),
        ("[1, 2]", "cannot be read"),
        ("{outputFormat:xml}", "outputFormat takes json, text, conll, conllu, not 'xml'"),
        ("{inputFormat:serialized}", "no serialized"),
        ("{ssplit.eolonly:yes}", "takes true, false"),
        ("{parse.model:my/own.ser.gz}", "parse.model names a file"),
        ("{parse.originalDependencies:true}", "cannot follow the property parse.originalDependencies"),
        ("{pipelineLanguage:germann}", "did you mean German"),
        ("{pipelineLanguage:german}", "`nfc model fetch multi`"),
        ("{tokenize.language:fr}", "`nfc model fetch fr`"),
    ],
)
def test_what_nfc_cannot_do_is_refused_by_name(url, properties, message):
    assert message in ask(url, "/", "Owls hunt.", status=400, properties=properties).text


def test_a_property_without_effect_is_named(url):
    stock = {"parse.model": "edu/stanford/nlp/models/srparser/englishSR.ser.gz", "ner.useSUTime": "false"}
    assert ask(url, "/", "Hi there.", **stock).json["warnings"] == ["nfc ignores the property parse.model"]
    assert "parse.model" in ask(url, "/", "Hi there.", outputFormat="text", **stock).headers["X-Nfc-Warnings"]
    for name in ("parse.maxlen", "pos.maxlen", "timeout"):
        assert ask(url, "/", "Hi there.", **{name: "1"}).json["warnings"] == [f"nfc ignores the property {name}"]


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("1+1 is 100% café".encode(), None),
        ("1+1 is 100% café".encode(), "application/x-www-form-urlencoded"),
        (quote_plus("1+1 is 100% café"), "application/x-www-form-urlencoded; charset=UTF-8"),
        ("data=" + quote("1+1 is 100% café"), None),
        ("1+1 is 100% café".encode("latin-1"), 'text/plain; charset="ISO-8859-1"'),
        ("1+1 is 100% café".encode("utf-16"), "text/plain;charset=utf-16"),
    ],
)
def test_a_body_is_read_as_its_sender_meant(url, body, content_type):
    [sentence] = ask(url, "/", body, content_type and {"Content-Type": content_type}, annotators="ssplit").json[
        "sentences"
    ]
    assert "".join(token["originalText"] + token["after"] for token in sentence["tokens"]) == "1+1 is 100% café"


def test_a_body_that_cannot_be_read_is_refused(url):
    assert "name its charset" in ask(url, "/", b"caf\xe9 au lait", status=400).text
    assert "unknown" in ask(url, "/", "a b", {"Content-Type": "text/plain; charset=runes"}, status=400).text
    assert "compressed" in ask(url, "/", "a b", {"Content-Encoding": "gzip"}, status=415).text


PIECES = ["Owls", "don't", "😀", "𝒜b", "e\u0301", ".", "?", "(", '"', "<b>"]
PIECES += [" ", " ", "\n", "\r\n", "\n\n", "\xa0", "\x1b[1m", "\x00", "\ufeff"]
MODES = [{}, {"ssplit.eolonly": True}, {"ssplit.isOneSentence": True}, {"tokenize.whitespace": True}]
MODES += [{"ssplit.newlineIsSentenceBreak": way} for way in ("always", "never", "two")]


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14),
    st.sampled_from(MODES),
    st.sampled_from(["tokenize", "pos", "parse"]),
)
def test_tokens_account_for_the_whole_text_in_utf16(url, pieces, mode, annotator):
    text = "".join(pieces)
    sentences = annotate(url, text, annotator, lang="en", **mode)
    tokens, units = [token for sentence in sentences for token in sentence["tokens"]], text.encode("utf-16-le")
    for token in tokens:
        assert (
            units[2 * token["characterOffsetBegin"] : 2 * token["characterOffsetEnd"]].decode("utf-16-le")
            == token["originalText"]
        )
    if tokens:
        assert tokens[0]["before"] + "".join(token["originalText"] + token["after"] for token in tokens) == text
        assert [token["after"] for token in tokens[:-1]] == [token["before"] for token in tokens[1:]]
    else:
        assert not any(map(str.isalpha, text))
    assert [sentence["index"] for sentence in sentences] == list(range(len(sentences)))
    for sentence in sentences if annotator == "parse" else ():
        numbers = [token["index"] for token in sentence["tokens"]]
        assert len(nltk.Tree.fromstring(sentence["parse"]).leaves()) == len(numbers)
        assert sorted(edge["dependent"] for edge in sentence["basicDependencies"]) == numbers
        assert [edge["dep"] == "ROOT" for edge in sentence["basicDependencies"]] == [number == 1 for number in numbers]


def test_a_long_text_is_numbered_and_placed_across_its_parts(url):
    text = "".join(f"🦉 Owl {number} hunts. It sleeps.{chr(10) * 2 * (number % 900 == 0)} " for number in range(1500))
    sentences = annotate(url, text, **{"tokenize.codepoint": True})
    assert [one["index"] for one in sentences] == list(range(len(sentences)))
    tokens = [token for one in sentences for token in one["tokens"]]
    assert "".join(token["originalText"] + token["after"] for token in tokens) == text
    assert (tokens[-1]["codepointOffsetEnd"], tokens[-1]["characterOffsetEnd"]) == (len(text) - 1, len(text) + 1499)


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({}, ["I ca n't go .", "You may stay here", "We left"]),
        ({"ssplit.eolonly": True}, ["I ca n't go . You may", "stay here", "We left"]),
        ({"ssplit.isOneSentence": True}, ["I ca n't go . You may stay here We left"]),
        ({"ssplit.newlineIsSentenceBreak": "always"}, ["I ca n't go .", "You may", "stay here", "We left"]),
        ({"tokenize.whitespace": True}, ["I can't go .", "You may stay here", "We left"]),
        ({"tokenize.language": "Whitespace", "ssplit.eolonly": True}, ["I can't go . You may", "stay here", "We left"]),
    ],
)
@pytest.mark.parametrize("annotator", ["ssplit", "parse"])
def test_sentences_and_tokens_follow_the_properties(url, properties, expected, annotator):
    assert words(annotate(url, "I can't go . You may\nstay here\n\nWe left\n", annotator, **properties)) == expected


def test_each_annotator_gives_its_fields_and_those_that_it_needs(url):
    def fields(annotators, **properties):
        [sentence] = annotate(url, "Owls hunt.", annotators, **properties)
        return {*sentence, *sentence["tokens"][0]} & {"pos", "lemma", "parse", "basicDependencies"}

    assert fields("tokenize,ssplit,mwt") == set()
    assert fields("lemma") == {"pos", "lemma"}
    assert fields("depparse") == {"pos", "basicDependencies"}
    assert fields("parse") == {"pos", "parse", "basicDependencies"}
    assert fields("parse", **{"parse.buildgraphs": False}) == {"pos", "parse"}
    assert fields("") == {"pos", "lemma", "parse", "basicDependencies"}


def test_brackets_are_escaped_in_trees_and_on_request_in_words(url):
    [sentence] = annotate(url, "A well-known man (he) left.", "parse")
    assert words([sentence]) == ["A well - known man ( he ) left ."]
    assert "(-LRB- -LRB-)" in sentence["parse"]
    options = {"tokenize.options": "normalizeParentheses=true,splitHyphenated=false"}
    [sentence] = annotate(url, "A well-known man (he) left.", "depparse", **options)
    assert words([sentence]) == ["A well-known man -LRB- he -RRB- left ."]
    assert len(sentence["basicDependencies"]) == 8


def test_the_other_formats(url):
    def written(format, text="Owls hunt. Mice hide.", **properties):
        return ask(url, "/", text, outputFormat=format, **properties).text

    assert written("conll").startswith("1\tOwls\towl\tNNS\t_\t2\tnsubj\n2\thunt\thunt\tVBP\t_\t0\tROOT\n")
    assert written("text", annotators="pos").startswith(
        "Sentence #1 (3 tokens):\nOwls hunt.\n\nTokens:\n"
        "[Text=Owls CharacterOffsetBegin=0 CharacterOffsetEnd=4 PartOfSpeech=NNS]\n"
    )
    assert "\nroot(ROOT-0, hide-2)\nnsubj(hide-2, Mice-1)\n" in written("text").partition("Sentence #2")[2]
    sentences = list(parse_conllu(written("conllu").split("\n"), "<answer>"))
    assert [(one.comments["sent_id"], one.text) for one in sentences] == [("1", "Owls hunt."), ("2", "Mice hide.")]
    line = "We didn't see it. They saw it there."
    [one] = parse_conllu(written("conllu", line, **{"ssplit.eolonly": "true"}).split("\n"), "<answer>")
    assert (one.text, [word.head for word in one.words].count(0)) == (line, 1)


def test_tregex_gives_each_way_with_its_named_nodes(url):
    [found] = ask(url, "/tregex", "The old dog barked.", pattern="NP < /^(JJ|NN)$/=word").json["sentences"]
    assert [(key, one["spanString"], one["namedNodes"][0]["word"]["match"]) for key, one in found.items()] == [
        ("0", "The old dog", "(JJ old)\n"),
        ("1", "The old dog", "(NN dog)\n"),
    ]
    assert "expected a node" in ask(url, "/tregex", "", status=400, pattern="NP <").text
    assert "pattern is missing" in ask(url, "/tregex", "Hi.", status=400).text


def test_tregex_warns_of_a_label_that_cannot_match_and_not_of_a_rare_one(url):
    def warnings(pattern):
        return ask(url, "/tregex", "The old dog barked.", pattern=pattern).json.get("warnings")

    assert warnings("NPP") == ["no tree has the label NPP; did you mean NP?"]
    assert "function tag" in warnings("NP-SBJ")[0]
    assert warnings("SBAR") is None


def test_tregex_warns_of_a_long_text_as_a_whole(url):
    text = "NATO met.\n\n" + ("The old dog barked. " * 300 + "\n\n") * 4
    assert len(text) > PART

    def answer(pattern):
        return ask(url, "/tregex", text, PLAIN, pattern=pattern).json

    found = answer("NNP < NATO")
    assert found["sentences"][0]["0"]["spanString"] == "NATO" and "warnings" not in found
    assert answer("NPP")["warnings"] == ["no tree has the label NPP; did you mean NP?"]


def test_trees_are_indented_as_stanford_does():
    tree = nfc_cli.tree_from_string(
        "(ROOT (S (NP (DT a) (NN b) (CC c) (NN d) (NN e)) (VP (VB f) (NP (NN g)) (RB h)) (. .)))"
    )
    assert indented(tree) == (
        "(ROOT\n  (S\n    (NP (DT a) (NN b)\n      (CC c)\n      (NN d) (NN e))\n"
        "    (VP (VB f)\n      (NP (NN g))\n      (RB h))\n    (. .)))"
    )


def test_a_sentence_past_the_limit_is_not_left_out_in_silence(url):
    refused = ask(url, "/", "Owls hunt.\n" + "mice " * 201, status=400, **{"ssplit.eolonly": "true"})
    assert "line 2: the sentence has 201 words" in refused.text


def test_another_language_is_refused_but_a_quotation_only_warned_of(url, server_notes):
    assert "in German, not English; use pipelineLanguage=de" in ask(url, "/", GERMAN * 6, status=400).text
    for _ in range(2):
        [warning] = ask(url, "/", GERMAN).json["warnings"]
    assert "in German" in warning
    assert [note.message for note in server_notes if "German" in note.message] == [warning]
    assert "warnings" not in ask(url, "/", GERMAN, pipelineLanguage="english").json


def test_the_other_paths(url):
    assert "Semgrex" in ask(url, "/semgrex", "Hi.", status=501, pattern="{}").text
    ask(url, "/shutdown", status=403, key="")
    assert [ask(url, f"/{path}").text for path in ("ping", "live", "ready")] == ["pong\n", "live\n", "ready\n"]


@pytest.mark.parametrize(
    ("sentence", "changes"),
    [
        (
            "she/PRON/2/nsubj came/VERB/0/root and/CCONJ/5/cc was/AUX/5/aux:pass seen/VERB/2/conj",
            {"nsubj:pass(seen, she)", "conj:and(came, seen)"},
        ),
        (
            "go/VERB/0/root out/ADP/4/case of/ADP/2/fixed Rome/NOUN/1/obl Oslo/NOUN/4/conj "
            "or/CCONJ/7/cc Bern/NOUN/4/conj",
            {f"obl:out_of(go, {city})" for city in ("Rome", "Oslo", "Bern")}
            | {"conj:or(Rome, Oslo)", "conj:or(Rome, Bern)"},
        ),
        (
            "I/PRON/2/nsubj told/VERB/0/root him/PRON/2/iobj try/VERB/2/xcomp leaving/VERB/4/xcomp",
            {"nsubj:xsubj(try, him)", "nsubj:xsubj(leaving, him)"},
        ),
        (
            "house/NOUN/0/root in/ADP/3/case which/PRON/5/obl we/PRON/5/nsubj live/VERB/1/acl:relcl",
            {"obl:in(live, house)", "ref(house, which)"},
        ),
    ],
)
def test_enhanced_dependencies(sentence, changes):
    rows = [word.split("/") for word in sentence.split()]
    lines = [
        f"{number}\t{form}\t_\t{upos}\t_\t{'PronType=Rel' if form == 'which' else '_'}\t{head}\t{relation}\t_\t_"
        for number, (form, upos, head, relation) in enumerate(rows, 1)
    ]
    [parsed] = parse_conllu([*lines, ""], "<test>")
    added = set(enhanced_edges(parsed.words)) - set(basic_edges(parsed.words))
    assert {f"{relation}({rows[head - 1][0]}, {rows[word - 1][0]})" for word, head, relation in added} == changes
