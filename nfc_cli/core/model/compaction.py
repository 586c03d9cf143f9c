"""A model at its smallest, for shipping."""

from pathlib import Path

import safetensors.numpy

from nfc_cli.core.model.folder import PARTS, Model, write_model
from nfc_cli.core.model.graph_builder import graph_weights


def compact_model(model: Model, path: Path) -> Model:
    """Copy a model with each weight stored once: in the graphs if they have it, and otherwise as 16-bit floats."""
    parts = {part: model.read(part) for part in PARTS}
    in_graphs = graph_weights(parts["encoder"]).keys() | graph_weights(parts["spans"]).keys()
    weights = safetensors.numpy.load(parts["weights"])
    rest = {name: value.astype("float16") for name, value in weights.items() if name not in in_graphs}
    return write_model(path, model.config, parts | {"weights": safetensors.numpy.save(rest)})
