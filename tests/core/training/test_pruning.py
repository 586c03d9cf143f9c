import pytest
import torch
from tiny_models import sample_trees, tiny_student, write_encoder

from nfc_cli.core.errors import InputError
from nfc_cli.core.training.pruning import narrowed

TREES = sample_trees()[:60]
SENTENCES = [tree.words for tree in TREES]


def test_units_that_repeat_others_go_at_almost_no_cost(tmp_path):
    student, _, _ = tiny_student(write_encoder(tmp_path), TREES)
    with torch.no_grad():
        for layer in student.network.encoder.encoder.layer:
            for weight in layer.intermediate.dense.parameters():
                weight[48:] = weight[:16]
    batch = [student.split(SENTENCES[0])]
    wide = student.network.eval()(batch).fenceposts

    def error(size):
        narrow = narrowed(student, size, SENTENCES)
        assert narrow.config.architecture.encoder["intermediate_size"] == size
        return ((narrow.network.eval()(batch).fenceposts - wide).norm() / wide.norm()).item()

    assert error(48) < 0.03
    assert error(16) > 5 * error(48)
    assert narrowed(student, 64, SENTENCES) is student


def test_modernbert_is_refused(tmp_path):
    student, _, _ = tiny_student(write_encoder(tmp_path, "modernbert"), TREES)
    with pytest.raises(InputError, match="ModernBERT"):
        narrowed(student, 8, SENTENCES)
