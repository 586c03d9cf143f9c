"""The ONNX graphs against the torch network that they copy."""

import numpy as np
import pytest
import safetensors.numpy
import torch
from tiny_models import KINDS, sample_trees, tiny_student, write_encoder

from nfc_cli.core.chart.cky import span_bounds
from nfc_cli.core.errors import ModelError, NfcError
from nfc_cli.core.model.compaction import compact_model, network_weights
from nfc_cli.core.model.export import encoder_parts
from nfc_cli.core.model.graph_builder import graph_ranges
from nfc_cli.core.model.loading import load_backend
from nfc_cli.core.model.runtime import Graph, encode_batches, encode_sentences
from nfc_cli.core.network.encoders import load_shape
from nfc_cli.core.network.storage import load_network
from nfc_cli.core.network.torch_backend import TorchBackend, available_devices

TREES = sample_trees()[:40]
LONG = [word for tree in TREES[:12] for word in tree.words]  # needs several windows
SENTENCES = [("Go",), TREES[0].words, TREES[1].words, LONG]


def exported(folder, kind, **settings):
    student, _, _ = tiny_student(write_encoder(folder / "encoder", kind), TREES, **settings)
    with torch.no_grad():
        for weight in student.network.parameters():  # so that biases, norms and shapes are not at their neutral values
            weight += 0.05 * torch.randn_like(weight)
    student.network.eval()
    return student, student.export(folder / "model", [tree.words for tree in TREES])


def scores(backend, sentences=SENTENCES):
    encoded = zip(sentences, backend.encode(sentences), strict=True)
    return [one.label_scores(*span_bounds(len(words))) for words, one in encoded]


def relative_error(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs - theirs.mean())


@pytest.mark.parametrize(("kind", "layers"), [*((kind, 0) for kind in KINDS), ("bert", 2)])
def test_int8_graphs_agree_with_torch(tmp_path, kind, layers):
    student, model = exported(tmp_path, kind, attention_layers=layers, attention_size=64)
    assert len(student.split(LONG).ids) > 1
    reference = student.backend()
    onnx = load_backend(model)
    for ours, theirs in zip(scores(onnx), scores(reference), strict=True):
        assert relative_error(ours, theirs) < 0.04
        assert not ours[:, 0].any()
    tags = [np.array(backend.encode([LONG])[0].tags) for backend in (onnx, reference)]
    assert (tags[0] == tags[1]).mean() > 0.9


@pytest.mark.parametrize(("kind", "layers"), [("bert", 0), ("roberta", 0), ("modernbert", 0), ("bert", 1)])
def test_batch_mates_change_no_bit_of_a_sentence_in_int8(tmp_path, kind, layers):
    student, model = exported(tmp_path, kind, attention_layers=layers, attention_size=64)
    sentences = [*(tree.words for tree in TREES), LONG, LONG[::-1]]
    assert len({student.split(words).ids.size for words in sentences}) < len(TREES) - 5
    backend = load_backend(model)
    for words, together, one in zip(sentences, scores(backend, sentences), backend.encode(sentences), strict=True):
        assert np.array_equal(scores(backend, [words])[0], together)
        assert backend.encode([words])[0].tags == one.tags


def encoder_of(model):
    return Graph(model.file("encoder"), tables=safetensors.numpy.load(model.read("embeddings")))


def test_unequal_sentences_share_a_run_of_a_bert(tmp_path):
    student, model = exported(tmp_path, "bert")
    encoder = encoder_of(model)
    sentences = [student.split(LONG[:length]) for length in (5, 1, 9, 5, 3)]
    runs = [len(rows["words"]) for _, rows in encode_batches(encoder, sentences)]
    assert runs == [sum(len(sentence.first) for sentence in sentences)]


def test_a_graph_built_again_from_its_own_weights_and_ranges_gives_the_same_vectors(tmp_path):
    student, model = exported(tmp_path, "bert")
    weights, ranges = network_weights(compact_model(model, tmp_path / "compact")), graph_ranges(model.read("encoder"))
    again = encoder_parts(weights, ranges, model.config, model.read("tokenizer"))
    graphs = encoder_of(model), Graph(tmp_path, again["encoder"], safetensors.numpy.load(again["embeddings"]))
    ours, theirs = (dict(encode_sentences(graph, [student.split(LONG)]))[0]["words"] for graph in graphs)
    assert relative_error(ours, theirs) < 0.001


@pytest.mark.parametrize("kind", ["roberta", "modernbert"])
def test_padding_does_not_change_a_sentence_in_torch(tmp_path, kind):
    _, model = exported(tmp_path, kind, attention_layers=1, attention_size=64)
    backend = TorchBackend.from_model(model, "cpu")
    for words, together in zip(SENTENCES, scores(backend), strict=True):
        assert np.allclose(scores(backend, [words])[0], together, atol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_the_network_runs_the_pretrained_encoder_as_transformers_does(tmp_path, kind):
    import transformers

    folder = write_encoder(tmp_path, kind)
    student, _, _ = tiny_student(folder, TREES)
    subwords = student.split(TREES[0].words[:6])
    hidden = transformers.AutoModel.from_pretrained(folder)(torch.tensor(subwords.ids)).last_hidden_state[0]
    expected = torch.cat((hidden[subwords.last[:-1]], hidden[subwords.first[1:]]), dim=1)
    assert torch.allclose(student.network.eval()([subwords]).fenceposts, expected, atol=1e-4)


@pytest.mark.parametrize(("kind", "frozen"), [("bert", False), ("modernbert", False), ("roberta", True)])
def test_a_compact_model_stores_weights_once_and_still_loads_into_torch(tmp_path, kind, frozen):
    student, model = exported(tmp_path, kind, **FROZEN if frozen else {"attention_layers": 1, "attention_size": 64})
    original = student.network.state_dict()
    assert all(torch.equal(weight, original[name]) for name, weight in load_network(model).state_dict().items())
    compact = compact_model(model, tmp_path / "compact")
    assert compact.files | {"weights": ""} == model.files | {"weights": ""}
    assert len(compact.read("weights")) < len(model.read("weights")) / 4
    steps = 50 if kind == "modernbert" else 127  # smoothing makes some columns coarser
    for name, weight in load_network(compact).state_dict().items():
        assert (weight - original[name]).abs().max() <= original[name].abs().max() / steps, name


FROZEN = {"frozen": True, "encoder_layers": 2, "recurrent_size": 32, "suffixes": ["-SBJ", "-TMP"]}


@pytest.mark.parametrize("kind", KINDS)
def test_a_frozen_encoder_and_its_heads_agree_with_torch(tmp_path, kind):
    student, model = exported(tmp_path, kind, **FROZEN)
    assert not {"encoder", "tokenizer"} & set(model.files)
    onnx, full_precision = load_backend(model), TorchBackend.from_model(model, "cpu")
    for ours, heads_only, theirs in zip(scores(onnx), scores(student.backend()), scores(full_precision), strict=True):
        assert relative_error(ours, heads_only) < 0.04
        assert relative_error(ours, theirs) < 0.08
    phrases = np.array([0, 0, 1]), np.array([2, 2, 4]), np.array([0, 1, 2])
    ours, theirs = (backend.encode([LONG])[0].function_scores(*phrases) for backend in (onnx, full_precision))
    assert relative_error(ours, theirs) < 0.08


def test_a_frozen_models_scores_do_not_depend_on_the_neighbours(tmp_path):
    student, model = exported(tmp_path, "roberta", **FROZEN)
    sentences, onnx = [*(tree.words for tree in TREES), LONG, LONG[::-1]], load_backend(model)
    for words, int8, padded in zip(
        sentences, scores(onnx, sentences), scores(student.backend(), sentences), strict=True
    ):
        assert np.array_equal(scores(onnx, [words])[0], int8)
        assert np.allclose(scores(student.backend(), [words])[0], padded, atol=1e-4)


def test_top_layers_can_be_cut(tmp_path):
    _, model = exported(tmp_path, "modernbert", encoder_layers=1)
    assert len(load_network(model).encoder.layers) == 1
    assert scores(load_backend(model))[0].shape == (1, len(model.config.labels))


def test_other_kinds_of_encoder_are_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match="of kind gpt2"):
        load_shape(str(tmp_path))


def test_scoring_a_whole_batch_ahead_as_on_a_gpu_changes_no_score(tmp_path):
    student, _ = exported(tmp_path, "bert")
    ahead, sentences = student.backend(), [LONG[:64], *SENTENCES, LONG[:65]]
    ahead._on_gpu = True
    for words, ours, theirs in zip(
        sentences, ahead.encode(sentences), scores(student.backend(), sentences), strict=True
    ):
        starts, ends = span_bounds(len(words))
        assert np.allclose(ours.label_scores(starts[::-2].copy(), ends[::-2].copy()), theirs[::-2], atol=1e-4)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_gpu_gives_the_scores_of_the_cpu_or_is_refused(tmp_path, device):
    _, model = exported(tmp_path, "bert")
    if device in available_devices():
        assert relative_error(scores(load_backend(model, device))[1], scores(load_backend(model))[1]) < 0.04
    else:
        with pytest.raises(NfcError, match=f"no {device} device"):
            load_backend(model, device)
