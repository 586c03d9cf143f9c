"""nfc's own API, checked against the Python API and against its OpenAPI file."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import jsonschema
import pytest
from serving import ask

import nfc_cli
from nfc_cli.core.machine import cache_folder
from nfc_cli.core.parsing.passages import PART
from nfc_cli.server.app import ROUTES
from nfc_cli.server.drawing import DrawBody
from nfc_cli.server.json_api import ParseBody, SearchBody

TEXT = "Dr. Lee owns 🦉 two owls.\n\nThey hunt mice at night."


@pytest.fixture(scope="module")
def call(url):
    """Each answer must fit its schema, and have no field that the schema lacks."""
    spec = ask(url, "/openapi.json").json
    spec["components"]["schemas"]["Sentence"]["additionalProperties"] = False

    def call(path, body=None):
        answer = ask(url, path, body).json
        schema = spec["paths"][path]["post" if body else "get"]["responses"]["200"]["content"]["application/json"]
        jsonschema.validate(answer, schema["schema"] | {"components": spec["components"]})
        return answer

    return call


def test_the_openapi_file_has_every_path_and_field(url):
    spec = ask(url, "/openapi.json").json
    assert set(spec["paths"]) == {"/", *(route.path for route in ROUTES if route.path.startswith("/api/"))}
    schemas = spec["components"]["schemas"]
    assert list(schemas["ParseBody"]["properties"]) == [field.name for field in fields(ParseBody)]
    assert list(schemas["DrawBody"]["properties"]) == [field.name for field in fields(DrawBody)]
    own = schemas["SearchBody"]["allOf"][1]["properties"]
    assert [*schemas["ParseBody"]["properties"], *own] == [field.name for field in fields(SearchBody)]


def test_parses_are_those_of_python(call, english):
    options = {"k_best": 3, "confidence": True, "functions": True, "dependencies": True}
    answer = call("/api/parse", {"text": TEXT, "conllu": True, **options})
    expected = english.parse_text(TEXT, **options)
    assert answer["sentences"] == [
        one.to_dict() | {"conllu": one.to_conllu(str(n))} for n, one in enumerate(expected, 1)
    ]
    assert answer["notes"] == []


def test_each_given_sentence_has_one_result(call, english):
    sentences = ["Owls hunt.", "", ["New York", "sleeps"], "mice " * 201]
    found = call("/api/parse", {"sentences": sentences})["sentences"]
    assert found[:3] == [one.to_dict() for one in english.parse_many(sentences[:3])]
    assert "201 words" in found[3]["error"]
    assert call("/api/parse", {"sentences": []})["sentences"] == call("/api/parse", {"text": " "})["sentences"] == []


def test_brackets_are_forced(call):
    def parsed(**bracket):
        return call("/api/parse", {"sentences": ["I ate the pizza with a fork."], "brackets": [bracket]})["sentences"][
            0
        ]

    assert {"label": "NP", "start": 2, "end": 7, "head": 3} in parsed(label="NP", start=2, end=7)["spans"]
    assert "no span of this sentence" in parsed(start=2, end=70)["error"]


def test_requests_that_share_batches_get_their_own_answers(url, english, sample_data):
    lines = (sample_data / "sents.txt").read_text(encoding="utf-8").splitlines()[:96]
    bodies = [{"sentences": [line], "lang": "en", "k_best": number % 2} for number, line in enumerate(lines)]
    with ThreadPoolExecutor(32) as clients:
        answers = list(clients.map(lambda body: ask(url, "/api/parse", body).json["sentences"][0], bodies))
    assert [one["tree"] for one in answers] == [str(one.tree) for one in english.parse_many(lines)]
    assert ["k_best" in one for one in answers] == [False, True] * 48


def test_tregex_finds_what_grep_does(call, english):
    found = call("/api/search", {"text": TEXT, "tregex": "VP < NP=object"})["sentences"]
    rows = nfc_cli.grep("VP < NP=object", english.parse_text(TEXT))
    matches = [(one["text"], one["named"]["object"]["text"]) for sentence in found for one in sentence["matches"]]
    assert matches == [(row["text"], row["object"]) for row in rows]
    assert found[1]["matches"][0]["named"]["object"] == {
        "kind": "phrase",
        "label": "NP",
        "start": 2,
        "end": 3,
        "text": "mice",
    }
    [note] = call("/api/search", {"text": TEXT, "tregex": "NP-SBJ"})["notes"]
    assert "function tag" in note["message"]


def test_a_label_that_only_one_part_of_a_long_text_has_gets_no_warning(url):
    sentences = ["NATO met.", *["x" * (PART // 2)] * 3]
    found = ask(url, "/api/search", {"sentences": sentences, "tregex": "NATO"}).json
    assert len(found["sentences"][0]["matches"]) == 1 and found["notes"] == []


@pytest.mark.parametrize(
    ("pattern", "names"), [("pattern { V -[obj]-> O }", ("V", "O")), ("dep.rel=obj", ("gov", "dep"))]
)
def test_dependency_matches_are_ids_of_words(call, pattern, names):
    found = call("/api/search", {"sentences": ["", "We saw the cats. They ate the mice."], "grew": pattern})[
        "sentences"
    ]
    assert found[0]["matches"] == []
    pairs = [[found[1]["words"][match["nodes"][name] - 1]["text"] for name in names] for match in found[1]["matches"]]
    assert pairs == [["saw", "cats"], ["ate", "mice"]]


def test_only_downloaded_languages_are_listed_and_no_request_downloads_one(url, call):
    before = sorted(cache_folder().rglob("*"))
    assert [language["code"] for language in call("/api/info")["languages"]] == ["en"]
    for lang in ("de", "auto"):
        body = {"text": "Das ist ein deutscher Satz, und er ist nicht kurz.", "lang": lang}
        assert "`nfc model fetch multi`" in ask(url, "/api/parse", body, status=400).json["error"]
    assert sorted(cache_folder().rglob("*")) == before


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("parse", "Owls hunt.", "not JSON"),
        ("parse", "[" * 100_000, "not JSON"),
        ("parse", "[]", "must be a JSON object"),
        ("parse", '{"text": "\\ud83e"}', "surrogate"),
        ("parse", {}, "either `text` or `sentences`"),
        ("parse", {"text": 3}, "`text` must be of type str"),
        ("parse", {"text": "a", "kbest": 2}, "did you mean `k_best`"),
        ("parse", {"text": "a", "model": "sample_data"}, "`model` is unknown"),
        ("parse", {"text": "a", "k_best": 101}, "from 0 to 100"),
        ("parse", {"text": "a", "style": "old"}, "style takes revised, classic"),
        ("parse", {"text": "a", "phrases": False, "confidence": True}, "need `phrases`"),
        ("parse", {"sentences": ["a"], "brackets": [[0, 1]]}, "takes named fields (start, end, label), not [0, 1]"),
        ("parse", {"sentences": [[1]]}, "list of strings"),
        ("parse", {"text": "a", "brackets": [{"start": 0, "end": 1}]}, "only item of `sentences`"),
        ("parse", {"text": "Das ist ein deutscher Satz, und er ist nicht kurz."}, 'use lang="de"'),
        ("search", {"text": "a"}, "one pattern"),
        ("search", {"text": "", "grew": "pattern {"}, "expected }"),
        ("search", {"text": "", "tregex": "NP <"}, "expected a node"),
        ("search", {"text": "owls and mice " * 6, "grew": "pattern { A []; B []; C [] }"}, "more than 1,000 ways"),
    ],
    ids=lambda value: f"{value!s:.30}",
)
def test_mistakes_are_named(url, path, body, message):
    assert message in ask(url, f"/api/{path}", body, status=400).json["error"]
