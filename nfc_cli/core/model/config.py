"""What `config.json` holds. docs/model-format.md describes each field."""

from dataclasses import dataclass, field
from typing import Any

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class SubwordSettings:
    start_id: int
    stop_id: int
    unknown_id: int
    window: int  # subwords in one pass of the encoder, the start and stop included

    def __post_init__(self) -> None:
        if self.window < 3:
            raise ValueError("`window` must be at least 3")


@dataclass(frozen=True, slots=True)
class Architecture:
    encoder: dict[str, Any]  # the Hugging Face configuration, cut down to the fields that shape the network
    head_size: int
    attention_layers: int
    attention_size: int


@dataclass(frozen=True, slots=True)
class ModelConfig:
    architecture: Architecture
    subwords: SubwordSettings
    labels: tuple[str, ...]  # the first is the empty label
    tags: tuple[str, ...]
    patterns: tuple[str, ...]  # the first is "no pattern"
    empty_root: bool
    language: str | None
    tokeniser: str | None
    calibration: tuple[float, ...] = ()
    about: dict[str, Any] = field(default_factory=dict)  # data, recipe, licence and scores: for people only

    def __post_init__(self) -> None:
        if self.calibration and (len(self.calibration) != 3 or not self.calibration[0] > 0):
            raise ValueError("`calibration` must be a positive temperature, a slope and an intercept")
