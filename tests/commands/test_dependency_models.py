"""Dependency heads through the real command line: tiny ones, on a random encoder and on a model of format 1."""

import json
import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from dependency_oracle import official_scores, validation_errors
from tiny_models import SAMPLES, write_encoder

from nfc_cli import Parser
from nfc_cli.core.conllu.writing import unparsed_sentence
from nfc_cli.core.errors import NfcError
from nfc_cli.core.lexicon.lexicon import read_lexicon
from nfc_cli.core.model.folder import open_model, write_model
from nfc_cli.core.model.loading import load_backend
from nfc_cli.core.parsing.dependencies import DependencyParser

STORED = Path(__file__).parents[1] / "data/format-1"
RECIPE = """
epochs = 25
head_size = 32
recurrent_size = 64
recurrent_layers = 1
batch_subwords = 150
head_learning_rate = 1e-2
head_dropout = 0
checks_per_epoch = 0.1
precision = "fp32"
licence = "CC0"
"""
CONTRACTED = """\
# sent_id = own
# text = Il parle du chat.
1\tIl\til\tPRON\t_\t_\t2\tnsubj\t_\t_
2\tparle\tparler\tVERB\t_\tMood=Ind\t0\troot\t_\tGloss=speaks
3-4\tdu\t_\t_\t_\t_\t_\t_\t_\t_
3\tde\tde\tADP\t_\t_\t5\tcase\t_\t_
4\tle\tle\tDET\t_\t_\t5\tdet\t_\t_
5\tchat\tchat\tNOUN\t_\t_\t2\tobl:arg\t_\tSpaceAfter=No
6\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

"""
PLAIN_ROWS = "1\tHens\then\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tpeck\tpeck\tVERB\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dependencies")
    write_encoder(folder / "encoder", "roberta")
    sud = (SAMPLES / "fr_sample.conllu").read_text(encoding="utf-8")
    with_ud_names = re.sub(r"(?<=\d\t)(subj|comp|mod|udep|unk)[^\t]*(?=\t_\t[^\t]*$)", "dep", sud, flags=re.M)
    blocks = with_ud_names.split("\n\n")[:30]
    (folder / "fr_tiny-ud-train.conllu").write_text("\n\n".join(blocks) + "\n\n" + CONTRACTED * 5, encoding="utf-8")
    (folder / "recipe.toml").write_text(RECIPE)
    return folder


@pytest.fixture(scope="module")
def arguments(data):
    treebank = data / "fr_tiny-ud-train.conllu"
    return ["train", treebank, "--dev", treebank, "--config", data / "recipe.toml"]


@pytest.fixture(scope="module")
def alone(nfc, data, arguments):
    messages = nfc(*arguments, "--encoder", data / "encoder", "-o", data / "alone").stderr
    assert "language fr" in messages
    return data / "alone"


@pytest.fixture(scope="module")
def both(nfc, data, arguments):
    nfc(*arguments, "--init", STORED / "model", "--epochs", 3, "-o", data / "both")
    return data / "both"


def test_a_head_learns_every_column_and_reports_the_score_that_users_get(nfc, data, alone):
    gold = data / "fr_tiny-ud-train.conllu"
    parsed = nfc("parse", "--model", alone, "--input", "conllu", gold).stdout
    scores = official_scores(gold.read_text(encoding="utf-8"), parsed)
    assert min(scores[name].f1 for name in ("LAS", "UPOS", "UFeats", "Lemmas")) > 0.9
    recorded = open_model(alone).config.dependencies.about["dev"]["LAS"]
    assert recorded == pytest.approx(100 * scores["LAS"].f1, abs=1)
    report = nfc("model", "info", alone).stdout
    assert f"LAS {recorded:.2f}" in report and "licence CC0" in report and "patterns" not in report


def test_training_writes_a_lexicon_and_a_model_still_parses_without_it(nfc, alone, tmp_path):
    model = open_model(alone)
    assert ("parle", "VERB\tMood=Ind", "parler") in read_lexicon(model.read("lexicon"), "").entries("parle")
    write_model(tmp_path, model.config, {part: model.read(part) for part in model.files if part != "lexicon"})
    parsed = nfc("parse", "--model", tmp_path, stdin="Il parle du chat.\n").stdout
    assert "\tparle\tparler\tVERB\t" in parsed


def test_raw_text_gets_the_treebanks_multiword_tokens(nfc, alone):
    lines = nfc("parse", "--model", alone, stdin="Il parle du chat.\n").stdout.splitlines()
    assert lines[:3] == ["# newdoc", "# sent_id = 1", "# text = Il parle du chat."]
    assert lines[3].startswith("# parser = nfc ") and lines[3].endswith("model alone")
    assert lines[4:] == CONTRACTED.replace("Gloss=speaks", "_").splitlines()[2:]


def test_conllu_keeps_its_comments_ranges_and_misc(nfc, alone):
    parsed = nfc("parse", "--model", alone, "--input", "conllu", stdin="# newdoc id = d\n" + CONTRACTED).stdout
    assert [line for line in parsed.splitlines() if "# parser" not in line][1:] == CONTRACTED.splitlines()
    assert parsed.startswith("# newdoc id = d\n")
    assert nfc("parse", "--model", alone, "--input", "conllu", stdin=parsed).stdout == parsed


@pytest.mark.parametrize("mode", ["lines", "text", "tokens"])
def test_awkward_text_passes_the_official_validator(nfc, alone, tmp_path, mode):
    lines = [
        "Du pain (frais) !  Et\tdu vin.",
        "",
        "# _ 12\u00a0500 e\u0301te\u0301 🦉",
        "_",
        "a|b=c \x1b[31mrouge",
        "DU",
    ]
    for name in ("a b.txt", "c.txt"):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    nfc("parse", "--model", alone, "--input", mode, "a b.txt", tmp_path / "c.txt", "-o", "out.conllu", cwd=tmp_path)
    assert validation_errors(tmp_path / "out.conllu") == ""
    assert tmp_path.name not in (tmp_path / "out.conllu").read_text(encoding="utf-8")


def test_a_refused_sentence_keeps_its_words(nfc, alone):
    done = nfc("parse", "--model", alone, "--max-words", 2, stdin="Il parle trop\nIl parle\n", status=1)
    refused, parsed, _ = done.stdout.split("\n\n")
    assert "# parser_error = the sentence has 3 words" in refused and refused.endswith("3\ttrop" + "\t_" * 8)
    assert "# sent_id = 2" in parsed and "\troot\t" in parsed
    assert "error" not in nfc("parse", "--model", alone, "--input", "conllu", stdin=done.stdout).stdout


def test_rules_say_that_their_treebank_is_a_parsers_output(nfc, alone):
    parsed = nfc("parse", "--model", alone, stdin="Il parle du chat.\n").stdout
    assert "parser's output" in " ".join(nfc("rules", "-", "--target", "order", stdin=parsed).stdout.split())
    assert "parser" not in nfc("rules", "-", "--target", "order", stdin=CONTRACTED).stdout


def test_a_models_trees_stay_as_they_were_and_json_has_both(nfc, both):
    sentences = STORED / "sentences.txt"
    expected = (STORED / "expected.trees").read_text()
    assert nfc("parse", "--model", both, sentences).stdout == expected
    lines = nfc("parse", "--model", both, "--format", "jsonl", "--dependencies", sentences).stdout.splitlines()
    records = [json.loads(line) for line in lines]
    assert [record["tree"] for record in records] == expected.splitlines()
    blocks = nfc("parse", "--model", both, "--format", "conllu", sentences).stdout
    rows = [row.split("\t") for row in blocks.splitlines() if row.partition("\t")[0].isdigit()]
    words = [word for record in records for word in record["words"]]
    assert [(word["text"], word["upos"], word["deprel"]) for word in words] == [
        (row[1], row[3], row[7]) for row in rows
    ]


def test_escaped_brackets_get_the_same_dependencies_with_phrases_as_without(nfc, tmp_path):
    file = tmp_path / "tokens.txt"
    file.write_text("Clause 4 -LRB-b-RRB- -LRB- as amended -RRB- binds both sides .\n")
    record = json.loads(nfc("parse", "--input", "tokens", "--format", "jsonl", "--dependencies", file).stdout)
    blocks = nfc("parse", "--input", "tokens", "--format", "conllu", file).stdout
    rows = [row.split("\t") for row in blocks.splitlines() if row[:1].isdigit()]
    assert [(word["upos"], word["deprel"]) for word in record["words"]] == [(row[3], row[7]) for row in rows]
    assert [row[3] for row in rows if row[1] in "()"] == ["PUNCT", "PUNCT"]


def test_python_gives_the_same_words_whatever_the_neighbours(nfc, alone):
    parser, text = Parser(alone), "Il parle du chat. Il parle."
    parse = parser.parse(text)
    assert parse.tree is None and f"# newdoc\n{parse.to_conllu()}" == nfc("parse", "--model", alone, stdin=text).stdout
    assert [(word.id, word.sentence) for word in parse.words if word.head == 0] == [(2, 0), (8, 1)]
    assert [text[word.start : word.end] for word in parse.words[2:5]] == ["du", "du", "chat"]
    assert list(parser.parse_many(["Elle dort du chat.", text]))[1] == pickle.loads(pickle.dumps(parse))
    assert str(parse) == parse.to_conllu() and list(parse.to_frame()["head"]) == [word.head for word in parse.words]
    assert [sentence.text for sentence in parse.sentences] == ["Il parle du chat.", "Il parle."]
    assert parser.parse("Un e\u0301te\u0301").to_conllu() == parser.parse("Un été").to_conllu()
    with pytest.raises(NfcError, match="only dependencies"):
        parser.parse(text, k_best=2)


def test_batch_mates_change_no_bit_of_a_heads_scores(alone):
    model, words = open_model(alone), ["Il", "parle", "de", "le", "chat", "et", "elle", "dort", "."] * 3
    sentences = [unparsed_sentence(words[:length]).words for length in (5, 1, 27, 5, 12)]
    vectors = dict(load_backend(model).word_vectors([[word.form for word in one] for one in sentences]))

    def scores(*indices):
        return DependencyParser.of(model)._scores(
            [sentences[at] for at in indices], [vectors[at] for at in indices], np.zeros(0, np.int64)
        )

    singly = [scores(index) for index in range(len(sentences))]
    for name, together in scores(*range(len(sentences))).items():
        assert np.array_equal(together, np.concatenate([one[name] for one in singly])), name


def test_a_head_may_read_only_the_first_layers_of_its_encoder(nfc, tmp_path):
    from nfc_cli.core.network.torch_backend import TorchBackend

    recipe, treebank, folder = tmp_path / "recipe.toml", tmp_path / "tiny.conllu", tmp_path / "model"
    recipe.write_text(f"{RECIPE}encoder_layers = 1\nlemma_rules = 2\n")
    treebank.write_text(PLAIN_ROWS * 4 + CONTRACTED * 4, encoding="utf-8")
    nfc("train", treebank, "--dev", treebank, "--init", "en-fast", "--config", recipe, "-o", folder)
    model, words = open_model(folder), ["Hens", "peck", "unremittingly"]
    assert model.files["encoder"] == open_model("en-fast").files["encoder"]
    assert model.file("lower_encoder").stat().st_size < 10_000
    assert len(DependencyParser.of(model).classes.of(None).lemma_rules) == 2

    backend = load_backend(model)
    [(_, lower)], [top] = backend.word_vectors([words]), backend.encode([words], keep_vectors=True)
    [(_, exact)] = TorchBackend.from_model(model, "cpu").word_vectors([words])
    distances = [np.linalg.norm(one.words - exact.words) / np.linalg.norm(exact.words) for one in (lower, top.vectors)]
    assert distances[0] < 0.1 < 0.5 < distances[1]

    alone = nfc("parse", "--model", folder, "--format", "conllu", stdin="Hens peck").stdout
    assert "1\tHens\then\tNOUN\t_\t_\t2\tnsubj" in alone
    assert Parser(folder).parse("Hens peck", dependencies=True).to_conllu() in alone


def test_encoder_layers_is_not_ignored_in_silence(nfc, data, tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text(f"{RECIPE}encoder_layers = 1\nmax_steps = 1\n")
    treebank = data / "fr_tiny-ud-train.conllu"
    done = nfc(
        "train", treebank, "--dev", treebank, "--init", STORED / "model", "--config", recipe, "-o", tmp_path / "m"
    )
    assert "`encoder_layers` is ignored" in done.stderr and "lower_encoder" not in open_model(tmp_path / "m").files


def test_spacy_gets_heads_and_keeps_its_sentences(both):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("nfc", config={"model": str(both), "dependencies": True})
    first, second = nlp("Owls hunt  mice.\n\nRain fell.").sents
    tokens = [token for token in first if not token.is_space]
    words = Parser(both).parse([token.text for token in tokens], dependencies=True).words
    assert [0 if token.head == token else tokens.index(token.head) + 1 for token in tokens] == [w.head for w in words]
    assert [(token.pos_, token.lemma_) for token in tokens] == [(word.upos, word.lemma) for word in words]
    assert "Rain" in second._.parse_string


def test_a_paused_run_ends_as_an_unbroken_one_without_its_parent(nfc, arguments, both, tmp_path):
    parent = shutil.copytree(STORED / "model", tmp_path / "parent")
    command = [*arguments, "--init", parent, "--epochs", 3, "-o", tmp_path / "run"]
    assert "time limit" in nfc(*command, "--max-minutes", 0).stderr
    shutil.rmtree(parent)
    nfc(*command, "--resume")
    assert open_model(tmp_path / "run").files == open_model(both).files


def test_phrases_join_a_head_on_a_frozen_encoder_and_leave_it_alone(nfc, alone, tmp_path):
    trees = STORED / "train.trees"
    nfc("train", trees, "--dev", trees, "--init", alone, "--epochs", 1, "-o", tmp_path)
    assert open_model(tmp_path).files["dependencies"] == open_model(alone).files["dependencies"]
    assert nfc("parse", "--model", tmp_path, stdin="Il parle.").stdout.startswith("(TOP")


def test_each_model_says_what_it_lacks(nfc, alone):
    assert "no dependency head" in nfc("parse", "--model", STORED / "model", "--format", "conllu", status=1).stderr
    assert "only dependencies" in nfc("parse", "--model", alone, "--format", "brackets", status=1).stderr
    records = nfc("parse", "--model", alone, "--format", "jsonl", stdin="Il parle.").stdout
    assert "dependencies and no tree" in nfc("trees", "words", stdin=records, status=1).stderr
    assert "1 sentence" in nfc("rules", "-", "--target", "order", stdin=records).stdout
    assert "needs --format jsonl" in nfc("parse", "--dependencies", "--format", "pretty", status=2).stderr


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (PLAIN_ROWS + PLAIN_ROWS.replace("\t2\tnsubj", "\t_\t_"), "t.txt:4: the word has no head"),
        (PLAIN_ROWS.replace("Hens", "_").replace("\tpeck\tpeck", "\t_\t_"), "t.txt:1: every form is `_`"),
    ],
)
def test_a_treebank_is_told_by_its_rows_and_its_faults_have_a_line(nfc, tmp_path, text, problem):
    (tmp_path / "t.txt").write_text(text)
    assert problem in nfc("train", "t.txt", "--dev", "t.txt", "-o", "m", cwd=tmp_path, status=1).stderr
