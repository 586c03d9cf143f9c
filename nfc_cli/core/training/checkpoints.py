"""A whole run in one atomic safetensors file. Random numbers come from the seed and the step, so none are stored."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from nfc_cli.core.errors import ModelError, first_line
from nfc_cli.core.files import atomic_path
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.folder import CHECKPOINT
from nfc_cli.core.model.network import Network
from nfc_cli.core.model.subwords import SubwordSplitter
from nfc_cli.core.records import from_record
from nfc_cli.core.training.student import Student

FORMAT_VERSION = 1

Moments = dict[int, dict[str, torch.Tensor]]  # the optimiser's state, by the number of each weight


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
    log: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """It holds the whole student, so resuming needs neither the encoder nor the model that the run began with."""

    state: RunState
    student: Student
    moments: Moments


def save_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    student = checkpoint.student
    tensors = {f"network/{name}": weight for name, weight in student.network.state_dict().items()}
    for index, moments in checkpoint.moments.items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in moments.items()}
    metadata = {
        "format": str(FORMAT_VERSION),
        "state": json.dumps(asdict(checkpoint.state)),
        "config": json.dumps(asdict(student.config)),
        "tokenizer": student.split.tokenizer_json,
    }
    with atomic_path(folder / CHECKPOINT) as temporary:
        temporary.write_bytes(safetensors.torch.save(tensors, metadata))


def load_checkpoint(folder: Path) -> Checkpoint | None:
    """None if the run has no checkpoint yet."""
    file = folder / CHECKPOINT
    if not file.exists():
        return None
    try:
        with safetensors.safe_open(file, "pt") as stored:
            metadata = stored.metadata()
            if int(metadata["format"]) > FORMAT_VERSION:
                raise ModelError("the checkpoint is from a newer nfc; upgrade nfc", file)
            return _unpack(metadata, {key: stored.get_tensor(key).clone() for key in stored.offset_keys()})
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        advice = "go on from the best model with --init, or start again with --overwrite"
        raise ModelError(f"the checkpoint is damaged ({first_line(error)}); {advice}", file) from None


def _unpack(metadata: dict[str, str], tensors: dict[str, torch.Tensor]) -> Checkpoint:
    weights = {}
    moments: Moments = defaultdict(dict)
    for key, tensor in tensors.items():
        owner, *index, name = key.split("/")
        if owner == "network":
            weights[name] = tensor
        else:
            moments[int(index[0])][name] = tensor
    config = from_record(ModelConfig, json.loads(metadata["config"]))
    student = Student(Network(config), config, SubwordSplitter(metadata["tokenizer"], config.subwords))
    student.network.load_state_dict(weights)
    return Checkpoint(from_record(RunState, json.loads(metadata["state"])), student, dict(moments))
