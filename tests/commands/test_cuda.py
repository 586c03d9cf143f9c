"""Training, teaching and parsing on a GPU, against the same work on the CPU."""

import numpy as np
import pytest
import torch
from tiny_models import SAMPLES, sample_trees, write_encoder

from nfc_cli.core.chart.cky import span_bounds
from nfc_cli.core.model.folder import open_model
from nfc_cli.core.model.loading import load_backend
from nfc_cli.core.network.torch_backend import TorchBackend

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

SMALL = "head_size = 32\nbatch_subwords = 200\nchecks_per_epoch = 0.25\nhead_dropout = 0\n"
RECIPES = {
    "tuned": "epochs = 20\nlearning_rate = 3e-3\nhead_learning_rate = 2e-2\n",
    "frozen": "epochs = 12\nfrozen = true\nrecurrent_size = 64\nhead_learning_rate = 2e-2\n",
}
SUBJECT = "(TOP (S (NP-SBJ (NNS Owls)) (VP (VBP hunt) (NP-TMP (NN tonight))) (. .)))\n"


@pytest.fixture(scope="module", params=RECIPES)
def run(request, nfc, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    write_encoder(folder / "encoder", "roberta")
    (folder / "plain").write_text("".join(f"{tree}\n" for tree in sample_trees()[:12] * 8), encoding="utf-8")
    (folder / "tagged").write_text(SUBJECT * 40)
    (folder / "recipe").write_text(SMALL + RECIPES[request.param])
    arguments = "train plain tagged --dev plain --config recipe --encoder encoder -o model"
    assert "training on cuda" in nfc(*arguments.split(), cwd=folder).stderr
    return folder


def test_what_a_gpu_trains_parses_alike_on_either_device(nfc, run):
    assert open_model(run / "model").config.about["dev"]["int8"]["f1"] > 80
    for device in ("cpu", "cuda"):
        arguments = "parse", "--model", run / "model", "--functions", "--device", device
        assert nfc(*arguments, stdin="Owls hunt tonight.\n").stdout == SUBJECT


def test_short_and_long_sentences_get_the_scores_of_the_cpu(run):
    model, words = open_model(run / "model"), [word for tree in sample_trees() for word in tree.words]
    sentences = [words[length : 2 * length] for length in (1, 70, 5, 64, 65, 12)]
    backends = load_backend(model, "cuda"), TorchBackend.from_model(model, "cpu")
    for sentence, ours, theirs in zip(sentences, *(backend.encode(sentences) for backend in backends), strict=True):
        spans = [bounds[::-3].copy() for bounds in span_bounds(len(sentence))]
        assert np.allclose(ours.label_scores(*spans), theirs.label_scores(*spans), atol=0.05)


def test_a_run_goes_on_with_a_teacher_and_resumes(nfc, run):
    arguments = "train plain --dev plain --init model --teacher model --teacher model --epochs 2 -o student"
    arguments = *arguments.split(), "--unlabelled", SAMPLES / "sents.txt"
    assert "stopped at the time limit" in nfc(*arguments, "--max-minutes", 0, cwd=run).stderr
    assert "resuming from step 1" in nfc(*arguments, "--resume", cwd=run).stderr
    about = open_model(run / "student").config.about
    assert about["teacher_trees"] > 0
    assert about["dev"]["int8"]["f1"] > 70


def test_a_dependency_head_learns(nfc, run):
    treebank = SAMPLES / "fr_sample.conllu"
    (run / "head").write_text(SMALL + "epochs = 16\nrecurrent_size = 64\nhead_learning_rate = 1e-2\n")
    nfc("train", treebank, "--dev", treebank, "--init", "model", "--config", "head", "-o", "with-head", cwd=run)
    assert open_model(run / "with-head").config.dependencies.about["dev"]["UAS"] > 50
    arguments = "parse --model with-head --format conllu --device cuda"
    assert nfc(*arguments.split(), stdin="Owls hunt tonight.\n", cwd=run).stdout.count("\t0\troot\t") == 1
