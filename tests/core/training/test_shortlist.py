"""A shortlist fitted to `en-fast`, against the same model scoring every span."""

import numpy as np
import pytest
from tiny_models import SAMPLES, sample_trees

from nfc_cli import Parser
from nfc_cli.core.model import onnx_backend
from nfc_cli.core.model.compaction import compact_model
from nfc_cli.core.model.folder import BUNDLED, open_model, write_model
from nfc_cli.core.model.loading import load_backend
from nfc_cli.core.parsing.decoding import best_trees
from nfc_cli.core.training.constituents import shortlist
from nfc_cli.core.trees.reading import read_trees

TRAIN = [tree.words for tree in read_trees(BUNDLED / "en" / "constructions.trees")]
DEV = [line.split() for line in (SAMPLES / "sents.txt").read_text("utf-8").splitlines() if line.strip()]
UNSEEN = [tree.words for tree in sample_trees()[:150]]


def copy_without_shortlist(folder):
    model = open_model("en-fast")
    return write_model(folder, model.config, {part: model.read(part) for part in model.files if part != "shortlist"})


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return copy_without_shortlist(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortlist, "FEWEST_TRAIN_WORDS", 1)
        patch.setattr(shortlist, "FEWEST_DEV_WORDS", 1)
        return shortlist.add_shortlist(copy_without_shortlist(tmp_path_factory.mktemp("fitted")), TRAIN, DEV)


def test_it_leaves_out_most_spans_and_changes_few_trees(plain, fitted):
    backend = load_backend(fitted)
    kept = sum(len(one.shortlist.spans) for one in backend.encode(UNSEEN))
    assert kept < 0.5 * sum(len(words) * (len(words) + 1) // 2 for words in UNSEEN)
    pairs = zip(best_trees(backend, UNSEEN), best_trees(load_backend(plain), UNSEEN), strict=True)
    assert np.mean([ours == theirs for ours, theirs in pairs]) > 0.9


def test_batch_mates_change_no_bit_of_a_shortlist(fitted):
    backend, sentences = load_backend(fitted), [("Go",), *UNSEEN]
    for words, together in zip(sentences, backend.encode(sentences), strict=True):
        assert all(map(np.array_equal, backend.encode([words])[0].shortlist, together.shortlist))


def test_a_sentence_with_too_long_a_shortlist_has_all_its_spans_scored(plain, fitted, monkeypatch):
    monkeypatch.setattr(onnx_backend, "_MOST_SHORTLISTED", 2)
    backend = load_backend(fitted)
    without = [index for index, one in enumerate(backend.encode(UNSEEN)) if one.shortlist is None]
    assert 0 < len(without) < len(UNSEEN)
    ours, theirs = best_trees(backend, UNSEEN), best_trees(load_backend(plain), UNSEEN)
    assert [ours[index] for index in without] == [theirs[index] for index in without]


def test_confidences_and_further_trees_leave_the_tree_as_it_is(fitted):
    parser = Parser(fitted.path)
    trees = [parse.tree for parse in parser.parse_many(UNSEEN)]
    assert [parse.tree for parse in parser.parse_many(UNSEEN, confidence=True)] == trees
    assert [parse.k_best[0].tree for parse in parser.parse_many(UNSEEN, k_best=2)] == trees


def test_a_compact_copy_keeps_it(fitted, tmp_path):
    assert compact_model(fitted, tmp_path).files["shortlist"] == fitted.files["shortlist"]


def test_too_few_sentences_give_none(plain):
    assert "shortlist" not in shortlist.add_shortlist(plain, TRAIN[:100], DEV * 5).files
    assert "shortlist" not in shortlist.add_shortlist(plain, TRAIN * 5, DEV[:100]).files


def test_formulaic_sentences_give_none(plain):
    requests = [f"show me {count} flights from Boston to Denver".split() for count in range(1000)] * 3
    assert sum(map(len, requests)) > shortlist.FEWEST_TRAIN_WORDS
    assert "shortlist" not in shortlist.add_shortlist(plain, requests, requests).files
