"""Running graphs in ONNX Runtime, on one thread."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate, groupby, pairwise, starmap
from math import ceil
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from nfc_cli.core.errors import ModelError, first_line
from nfc_cli.core.model.subwords import Subwords

Arrays = dict[str, NDArray[Any]]

_BATCH_SUBWORDS = 384  # enough to pay for fetching the weights, and few enough to stay in the cache


class Graph:
    """The graph in `file`. Given no `content` it is read from there. Its weights may lie beside the file.

    `tables` are the inputs that never change.
    """

    def __init__(self, file: Path, content: bytes | None = None, tables: Arrays | None = None) -> None:
        self.tables = tables or {}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it keeps a plan for every input shape, so memory would grow
        # The graphs are fused already, and the runtime's fusion of Add and LayerNormalization is five times as slow.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(file.parent))
        try:
            self._session = onnxruntime.InferenceSession(content or file, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise ModelError(f"ONNX Runtime cannot load it: {first_line(error)}", file) from None
        self.inputs = [value.name for value in self._session.get_inputs() if value.name not in self.tables]
        self.widths = {value.name: value.shape[-1] for value in self._session.get_outputs()}
        self._outputs = list(self.widths)
        self.takes_any_lengths = "groups" in self.inputs  # of an encoder: unequal sentences in one run

    @property
    def metadata(self) -> dict[str, str]:
        return dict(self._session.get_modelmeta().custom_metadata_map)

    def __call__(self, **arrays: NDArray[Any]) -> Arrays:
        """Run the graph, and return its outputs by name. Arrays that are not among its inputs are ignored."""
        results = self._session.run(self._outputs, {name: arrays[name] for name in self.inputs} | self.tables)
        return dict(zip(self._outputs, results, strict=True))


def start_loading(load: Callable[[], Graph]) -> Future[Graph]:
    """Load a graph on another thread. ONNX Runtime releases the GIL while it loads."""
    pool = ThreadPoolExecutor(1)
    loading = pool.submit(load)
    pool.shutdown(wait=False)
    return loading


def encode_sentences(
    encoder: Graph, sentences: Sequence[Subwords], alone: bool = False
) -> Iterator[tuple[int, Arrays]]:
    """Each sentence's index, with the encoder's rows for its start, its words and its stop."""
    for places, outputs in encode_batches(encoder, sentences, alone):
        for index, own in places.items():
            yield index, {name: rows[own] for name, rows in outputs.items()}


def encode_batches(
    encoder: Graph, sentences: Sequence[Subwords], alone: bool = False
) -> Iterator[tuple[dict[int, slice], Arrays]]:
    """For each batch, a map from a sentence's index to its slice of the rows, and the encoder's rows.

    Nothing is padded, so each sentence gets exactly the rows that it would alone.
    """
    for indices in _batches(sentences, alone, encoder.takes_any_lengths):
        batch = [sentences[index] for index in indices]
        sizes = [len(sentence.first) for sentence in batch]
        offsets = np.repeat([0, *accumulate(sentence.ids.size for sentence in batch[:-1])], sizes)
        axis = None if encoder.takes_any_lengths else 0
        outputs = encoder(
            ids=np.concatenate([sentence.ids for sentence in batch], axis),
            shapes=np.concatenate([sentence.shapes for sentence in batch], axis),
            first=np.concatenate([sentence.first for sentence in batch]) + offsets,
            last=np.concatenate([sentence.last for sentence in batch]) + offsets,
            **(_layout(batch) if encoder.takes_any_lengths else {}),
        )
        yield dict(zip(indices, starmap(slice, pairwise(accumulate(sizes, initial=0))), strict=True)), outputs


def _batches(sentences: Sequence[Subwords], alone: bool, any_lengths: bool) -> Iterator[list[int]]:
    """Unless the encoder takes `any_lengths`, only sentences of equally many subwords go together."""
    shapes = [sentence.ids.shape for sentence in sentences]
    order = sorted(range(len(sentences)), key=shapes.__getitem__)
    for _, members in groupby(order, key=lambda index: index if alone else any_lengths or shapes[index]):
        indices = list(members)
        starts = np.cumsum([0, *(sentences[index].ids.size for index in indices)])
        # Batches of even size, since a small remainder would fetch all the weights for little work.
        numbers = (starts[:-1] * ceil(starts[-1] / _BATCH_SUBWORDS) // starts[-1]).tolist()
        for _, batch in groupby(zip(numbers, indices, strict=True), key=itemgetter(0)):
            yield [index for _, index in batch]


def _layout(batch: Sequence[Subwords]) -> dict[str, Any]:
    """The inputs `groups` (the rows of equally long windows) and `places` (each row's position in its window)."""
    groups, start = [], 0
    for width, members in groupby(batch, key=lambda sentence: sentence.ids.shape[1]):
        end = start + sum(sentence.ids.size for sentence in members)
        groups.append(np.arange(start, end).reshape(-1, width))
        start = end
    return {"groups": groups, "places": np.concatenate([rows - rows[:, :1] for rows in groups], None)}
