"""Between a torch network and a model folder."""

from pathlib import Path

import safetensors.numpy
import torch

from nfc_cli.core.errors import ModelError, first_line
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.folder import CONFIG, Model, write_model
from nfc_cli.core.model.graph_builder import Ranges, graph_weights
from nfc_cli.core.model.graphs import encoder_graph, span_graph
from nfc_cli.core.model.network import Network


def save_network(path: Path, network: Network, config: ModelConfig, tokenizer_json: str, ranges: Ranges) -> Model:
    """Write a whole model folder: the int8 graphs, and every weight at full precision."""
    weights = {name: value.detach().cpu().numpy() for name, value in network.state_dict().items()}
    parts = {
        "tokenizer": tokenizer_json.encode(),
        "encoder": encoder_graph(config, weights, ranges),
        "spans": span_graph(config, weights, ranges),
        "weights": safetensors.numpy.save(weights),
    }
    return write_model(path, config, parts)


def load_network(model: Model) -> Network:
    """Weights come at full precision where the folder has them, and otherwise out of the graphs."""
    weights = graph_weights(model.read("encoder")) | graph_weights(model.read("spans"))
    weights |= safetensors.numpy.load(model.read("weights"))
    try:
        network = Network(model.config)
        network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    except (KeyError, ValueError, RuntimeError) as error:
        message = f"it does not match the weights ({first_line(error)}); restore the file"
        raise ModelError(message, model.path / CONFIG) from None
    return network
