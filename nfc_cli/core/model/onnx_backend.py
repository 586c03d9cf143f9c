"""The CPU back end: the int8 graphs in ONNX Runtime."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import onnxruntime

from nfc_cli.core.chart.cky import Indices, Scores
from nfc_cli.core.errors import ModelError, first_line
from nfc_cli.core.model.backend import Encoded
from nfc_cli.core.model.folder import CONFIG, Model
from nfc_cli.core.model.subwords import Subwords, SubwordSplitter

_BATCH_SUBWORDS = 256  # enough to pay for fetching the weights, and few enough to stay in the cache


class OnnxBackend:
    def __init__(self, model: Model) -> None:
        self.config = model.config
        self._split = SubwordSplitter(model.read("tokenizer").decode(), model.config.subwords)
        self._encoder, self._spans = _session(model, "encoder"), _session(model, "spans")
        sizes = [session.get_outputs()[0].shape[-1] for session in (self._encoder, self._spans)]
        subwords = self.config.subwords
        special = (subwords.start_id, subwords.stop_id, subwords.unknown_id)
        if sizes != [len(self.config.tags), len(self.config.labels) - 1] or not all(map(self._split.has_id, special)):
            raise ModelError("its classes or subwords do not match the weights; restore the file", model.path / CONFIG)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]:
        subwords = [self._split(words) for words in sentences]
        encoded: dict[int, Encoded] = {}
        for batch in self._batches(subwords):
            encoded.update(zip(batch, self._encode_batch([subwords[index] for index in batch]), strict=True))
        return [encoded[index] for index in range(len(sentences))]

    def _batches(self, sentences: list[Subwords]) -> Iterator[list[int]]:
        """Sentences of equally many subwords need no padding, so each gets exactly the scores that it would alone."""
        by_size: defaultdict[int, list[int]] = defaultdict(list)
        for index, sentence in enumerate(sentences):
            by_size[sentence.ids.size].append(index)
        for size, indices in by_size.items():
            # Attention over words would take a batch for one long sentence.
            alone = self.config.architecture.attention_layers or size >= self.config.subwords.window
            count = 1 if alone else max(1, _BATCH_SUBWORDS // size)
            yield from (indices[first : first + count] for first in range(0, len(indices), count))

    def _encode_batch(self, batch: list[Subwords]) -> Iterator[Encoded]:
        size = batch[0].ids.size
        inputs = {
            "ids": np.concatenate([sentence.ids for sentence in batch]),
            "shapes": np.concatenate([sentence.shapes for sentence in batch]),
            "first": np.concatenate([sentence.first + row * size for row, sentence in enumerate(batch)]),
            "last": np.concatenate([sentence.last + row * size for row, sentence in enumerate(batch)]),
        }
        tag_scores, as_start, as_end = self._encoder.run(["tag_scores", "as_start", "as_end"], inputs)
        tags = [self.config.tags[tag] for tag in tag_scores.argmax(axis=1).tolist()]
        start = 0
        for sentence in batch:  # the rows of the start and stop tokens between two sentences mean nothing
            end = start + len(sentence.first) - 2
            fenceposts = slice(start, end + 1)
            yield Encoded(tuple(tags[start:end]), partial(self._label_scores, as_start[fenceposts], as_end[fenceposts]))
            start = end + 2

    def _label_scores(self, as_start: Scores, as_end: Scores, starts: Indices, ends: Indices) -> Scores:
        scores = np.empty((len(starts), len(self.config.labels)), np.float32)
        inputs = {"as_start": as_start, "as_end": as_end, "starts": starts, "ends": ends}
        scores[:, 0], scores[:, 1:] = 0, self._spans.run(["label_scores"], inputs)[0]
        return scores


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
