"""The torch back end, for GPUs and for scoring a network while it trains."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch

from nfc_cli.core.chart.chart import Scorer
from nfc_cli.core.chart.cky import Indices, Scores, span_bounds, span_index
from nfc_cli.core.errors import NfcError
from nfc_cli.core.files import PathName
from nfc_cli.core.model.backend import Encoded, WordVectors
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.folder import Model
from nfc_cli.core.model.subwords import Subwords, SubwordSplitter
from nfc_cli.core.network.encoders import TorchFrozenEncoder
from nfc_cli.core.network.network import Network
from nfc_cli.core.network.storage import load_network

_LONGEST_SCORED_AHEAD = 64  # words; such a sentence's scores take 2 MB


def available_devices() -> list[str]:
    """The devices that torch finds, the fastest first."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return [device for device, is_present in present.items() if is_present]


def check_device(device: str) -> None:
    if device.partition(":")[0] not in available_devices():
        raise NfcError(f"torch finds no {device} device here; use --device {available_devices()[0]}")


def batches_by_length(sizes: Sequence[int], order: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Cut `order`, which rises in size, into batches of at most `budget` subwords, padding included."""
    batch: list[int] = []
    for index in order:
        if batch and (len(batch) + 1) * sizes[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class TorchBackend:
    def __init__(self, network: Network, config: ModelConfig, split: SubwordSplitter) -> None:
        self.config = config
        self._network, self._split = network, split
        self._on_gpu = not network.compatibility.is_cpu

    @classmethod
    def from_model(cls, model: Model, device: str, encoder: PathName | None = None) -> "TorchBackend":
        check_device(device)
        shape = model.config.architecture
        frozen = TorchFrozenEncoder(shape, device, encoder) if shape.frozen else None
        tokenizer = frozen.tokenizer_json if frozen else model.read("tokenizer").decode()
        split = SubwordSplitter(tokenizer, model.config.subwords)
        network = load_network(model, frozen).to(device).eval()
        if model.config.functions:
            network.functions.cpu()  # it scores one tree's phrases at a time, which is too little to send to a GPU
        return cls(network, model.config, split)

    def encode(
        self, sentences: Sequence[Sequence[str]], keep_vectors: bool = False, functions: bool = True
    ) -> list[Encoded]:
        encoded: dict[int, Encoded] = {}
        for indices, batch in self._batches(sentences):
            encoded.update(zip(indices, self._encode_batch(batch, keep_vectors), strict=True))
        return [encoded[index] for index in range(len(sentences))]

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, WordVectors]]:
        for indices, batch in self._batches(sentences):
            with torch.no_grad():
                padded = self._network.word_vectors(batch, self.config.lower_layers)
            yield from zip(indices, _unpadded(padded, batch), strict=True)

    def _batches(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[list[int], list[Subwords]]]:
        subwords = [self._split(words) for words in sentences]
        sizes = [sentence.ids.size for sentence in subwords]
        order = sorted(range(len(sizes)), key=sizes.__getitem__)
        for indices in batches_by_length(sizes, order, 8192 if self._on_gpu else 1024):
            yield indices, [subwords[index] for index in indices]

    @torch.no_grad()
    def _encode_batch(self, batch: list[Subwords], keep_vectors: bool) -> list[Encoded]:
        network = self._network
        features = network(batch)
        lengths = [len(sentence.first) - 2 for sentence in batch]
        tags = network.tags(network.tags.project(features.words)).argmax(dim=1).cpu().split(lengths)
        scorers = self._label_scorers(network.labels.project(features.fenceposts), lengths)
        fenceposts = features.fenceposts
        if self.config.functions:
            fenceposts = fenceposts.to(network.functions.project.weight.device)
        kept = _unpadded(features.encoded, batch) if keep_vectors else [None] * len(batch)
        return [
            Encoded(
                tuple(self.config.tags[tag] for tag in chosen.tolist()),
                scorer,
                partial(self._function_scores, own) if self.config.functions else None,
                vectors,
            )
            for chosen, scorer, own, vectors in zip(
                tags, scorers, fenceposts.split([length + 1 for length in lengths]), kept, strict=True
            )
        ]

    def _label_scorers(self, projected: torch.Tensor, lengths: list[int]) -> list[Scorer]:
        """A GPU scores all of a batch's short sentences at once, since each trip to it costs more than the work."""
        sizes = [length + 1 for length in lengths]
        scorers: list[Scorer] = [partial(self._label_scores, terms) for terms in projected.split(sizes)]
        short = [index for index, length in enumerate(lengths) if length <= _LONGEST_SCORED_AHEAD]
        if short and self._on_gpu:
            firsts = np.cumsum([0, *sizes])
            bounds = [np.stack(span_bounds(lengths[index])) + firsts[index] for index in short]
            scores = self._label_scores(projected, *np.concatenate(bounds, axis=1))
            tables = np.split(scores, np.cumsum([own.shape[1] for own in bounds[:-1]], dtype=np.int64))
            for index, table in zip(short, tables, strict=True):
                scorers[index] = partial(_looked_up, table, lengths[index])
        return scorers

    @torch.no_grad()
    def _label_scores(self, projected: torch.Tensor, starts: Indices, ends: Indices) -> Scores:
        network = self._network
        return network.label_scores(projected, network.tensor(starts), network.tensor(ends)).cpu().numpy()

    @torch.no_grad()
    def _function_scores(self, fenceposts: torch.Tensor, *phrases: Indices) -> Scores:
        columns = torch.tensor(np.array(phrases), device=fenceposts.device)
        return self._network.functions.score_phrases(fenceposts, *columns).cpu().numpy()


def _looked_up(table: Scores, length: int, starts: Indices, ends: Indices) -> Scores:
    return table[span_index(length, starts, ends)]


def _unpadded(padded: torch.Tensor, batch: Sequence[Subwords]) -> list[WordVectors]:
    rows = zip(padded.float().cpu().numpy(), batch, strict=True)
    return [WordVectors(vectors[: len(sentence.first)], sentence.word_shapes()) for vectors, sentence in rows]
