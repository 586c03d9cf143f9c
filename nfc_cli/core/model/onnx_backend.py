"""The CPU back end: the int8 graphs in ONNX Runtime."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from nfc_cli.core.errors import ModelError, first_line
from nfc_cli.core.model.backend import Encoded
from nfc_cli.core.model.folder import CONFIG, Model
from nfc_cli.core.model.subwords import SubwordSplitter


class OnnxBackend:
    def __init__(self, model: Model) -> None:
        self.config = model.config
        self._split = SubwordSplitter(model.read("tokenizer").decode(), model.config.subwords)
        self._encoder, self._spans = _session(model, "encoder"), _session(model, "spans")
        sizes = [session.get_outputs()[0].shape[-1] for session in (self._encoder, self._spans)]
        subwords = self.config.subwords
        special = (subwords.start_id, subwords.stop_id, subwords.unknown_id)
        if sizes != [len(self.config.tags), len(self.config.labels)] or not all(map(self._split.has_id, special)):
            raise ModelError("its classes or subwords do not match the weights; restore the file", model.path / CONFIG)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]:
        # One sentence a call: activations are quantised per tensor, so batch mates would change its scores.
        return [self._encode(words) for words in sentences]

    def _encode(self, words: Sequence[str]) -> Encoded:
        subwords = self._split(words)
        inputs = {"ids": subwords.ids, "shapes": subwords.shapes, "first": subwords.first, "last": subwords.last}
        tag_scores, as_start, as_end = self._encoder.run(["tag_scores", "as_start", "as_end"], inputs)

        def label_scores(starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.float32]:
            inputs = {"as_start": as_start, "as_end": as_end, "starts": starts, "ends": ends}
            return self._spans.run(["label_scores"], inputs)[0]

        return Encoded(tuple(self.config.tags[tag] for tag in tag_scores.argmax(axis=1).tolist()), label_scores)


def _session(model: Model, part: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it keeps a plan for every input shape, so memory would grow
    # The graphs are fused already, and the runtime's own fusion of Add and LayerNormalization is five times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    content = model.read(part)
    try:
        return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise ModelError(f"ONNX Runtime cannot load it: {first_line(error)}", model.file(part)) from None
