"""What the parser needs from a network, whichever library runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.errors import require_extra
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.folder import Model


@dataclass(frozen=True, slots=True)
class Encoded:
    """A sentence after the encoder. `label_scores(starts, ends)` is (spans, labels), with zeros in column 0."""

    tags: tuple[str, ...]
    label_scores: Callable[[NDArray[np.int64], NDArray[np.int64]], NDArray[np.float32]]


class Backend(Protocol):
    config: ModelConfig

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]: ...


def load_backend(model: Model, device: str = "cpu") -> Backend:
    """ONNX Runtime on one thread for the CPU, torch for anything else."""
    if device == "cpu":
        from nfc_cli.core.model.onnx_backend import OnnxBackend

        return OnnxBackend(model)
    require_extra("train", f"--device {device}")
    from nfc_cli.core.model.torch_backend import TorchBackend

    return TorchBackend.from_model(model, device)
