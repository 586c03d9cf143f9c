"""A run's state in one atomic safetensors file. Random numbers come from the seed and the step, so none are stored."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from nfc_cli.core.errors import ModelError
from nfc_cli.core.files import atomic_path
from nfc_cli.core.model.folder import first_line
from nfc_cli.core.records import from_record

CHECKPOINT = "checkpoint.safetensors"
FORMAT_VERSION = 1


@dataclass(slots=True)
class RunState:
    recipe: dict[str, Any]
    data: str  # a fingerprint of the trees
    processes: int
    step: int = 0
    best_f1: float = -1.0
    stale_checks: int = 0
    halvings: int = 0
    seconds: float = 0.0
    log: tuple[dict[str, Any], ...] = field(default=())


def save_checkpoint(folder: Path, state: RunState, network: torch.nn.Module, optimiser: torch.optim.Optimizer) -> None:
    tensors = {f"network/{name}": weight for name, weight in network.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in moments.items()}
    metadata = {"nfc": json.dumps({"format": FORMAT_VERSION, **asdict(state)})}
    with atomic_path(folder / CHECKPOINT) as temporary:
        temporary.write_bytes(safetensors.torch.save(tensors, metadata))


def read_state(folder: Path) -> RunState | None:
    """None if the run has no checkpoint yet."""
    file = folder / CHECKPOINT
    if not file.exists():
        return None
    try:
        with safetensors.safe_open(file, "pt") as checkpoint:
            record = json.loads(checkpoint.metadata()["nfc"])
        if record.pop("format") > FORMAT_VERSION:
            raise ModelError("the checkpoint is from a newer nfc; upgrade nfc", file)
        return from_record(RunState, record)
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        advice = "go on from the best model with --init, or start again with --overwrite"
        raise ModelError(f"the checkpoint is damaged ({first_line(error)}); {advice}", file) from None


def restore(folder: Path, network: torch.nn.Module, optimiser: torch.optim.Optimizer) -> None:
    weights = {}
    moments: defaultdict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, tensor in safetensors.torch.load((folder / CHECKPOINT).read_bytes()).items():
        owner, *index, name = key.split("/")
        if owner == "network":
            weights[name] = tensor
        else:
            moments[int(index[0])][name] = tensor
    network.load_state_dict(weights)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
