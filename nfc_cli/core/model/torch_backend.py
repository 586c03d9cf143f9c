"""The torch back end, for GPUs and for scoring a network while it trains."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from nfc_cli.core.errors import NfcError
from nfc_cli.core.model.backend import Encoded
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.folder import Model
from nfc_cli.core.model.network import Network
from nfc_cli.core.model.storage import load_network
from nfc_cli.core.model.subwords import Subwords, SubwordSplitter


def available_devices() -> list[str]:
    """The best comes first."""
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
        self._budget = 1024 if network.compatibility.device.type == "cpu" else 8192

    @classmethod
    def from_model(cls, model: Model, device: str) -> "TorchBackend":
        check_device(device)
        split = SubwordSplitter(model.read("tokenizer").decode(), model.config.subwords)
        return cls(load_network(model).to(device).eval(), model.config, split)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]:
        subwords = [self._split(words) for words in sentences]
        sizes = [sentence.ids.size for sentence in subwords]
        encoded: dict[int, Encoded] = {}
        for batch in batches_by_length(sizes, sorted(range(len(sizes)), key=sizes.__getitem__), self._budget):
            encoded.update(zip(batch, self._encode_batch([subwords[index] for index in batch]), strict=True))
        return [encoded[index] for index in range(len(sentences))]

    @torch.no_grad()
    def _encode_batch(self, batch: list[Subwords]) -> list[Encoded]:
        network = self._network
        features = network(batch)
        lengths = [len(sentence.first) - 2 for sentence in batch]
        tags = network.tags(network.tags.project(features.words)).argmax(dim=1).cpu().split(lengths)
        projected = network.labels.project(features.fenceposts).split([length + 1 for length in lengths])
        return [
            Encoded(tuple(self.config.tags[tag] for tag in chosen.tolist()), partial(self._label_scores, fenceposts))
            for chosen, fenceposts in zip(tags, projected, strict=True)
        ]

    @torch.no_grad()
    def _label_scores(
        self, projected: torch.Tensor, starts: NDArray[np.int64], ends: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        network = self._network
        return network.label_scores(projected, network.tensor(starts), network.tensor(ends)).cpu().numpy()
