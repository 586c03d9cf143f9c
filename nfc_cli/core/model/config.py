"""What `config.json` holds. docs/model-format.md describes each field."""

from dataclasses import dataclass, field
from typing import Any

from nfc_cli.core.trees.spans import CHAIN

# Formats 2 and 3 only add fields, whose defaults describe a model of the format before.
FORMAT_VERSION = 3
ATTENTION_HEADS = 8
ATTENTION_POSITIONS = 512  # later words share the last position
WIDEST_DEVIATION = 6.0  # a frozen encoder's standardised values are clipped to this


@dataclass(frozen=True, slots=True)
class SubwordSettings:
    start_id: int
    stop_id: int
    unknown_id: int
    window: int  # subwords in one pass of the encoder, the start and stop included
    natural_spacing: bool = False  # whether punctuation and clitics are shown without a space before them

    def __post_init__(self) -> None:
        if self.window < 3:
            raise ValueError("`window` must be at least 3")


@dataclass(frozen=True, slots=True)
class FrozenEncoder:
    """An encoder that stays as its publisher made it, and so is not in the model folder."""

    source: str  # a hub id, or a folder: `./NAME` once it is written, or an absolute path before release 0.3.0
    checksum: str  # the SHA-256 of its vocabulary and of the weights that are used
    size: int  # of its files, in bytes
    layers: tuple[int, ...]  # those whose vectors the head reads, counted from 1


@dataclass(frozen=True, slots=True)
class Architecture:
    encoder: dict[str, Any]  # the Hugging Face configuration, cut down to the fields that shape the network
    head_size: int
    attention_layers: int
    attention_size: int
    frozen: FrozenEncoder | None = None
    recurrent_layers: int = 0
    recurrent_size: int = 0  # of both directions together

    @property
    def word_shape(self) -> tuple[int, int]:
        """The number and width of a word's vectors. A tuned encoder gives one: two subwords of its top layer."""
        width = self.encoder["hidden_size"]
        return (len(self.frozen.layers), width) if self.frozen else (1, 2 * width)


@dataclass(frozen=True, slots=True)
class DependencyHead:
    """The sizes of a dependency head. Its classes are stored in its graph's metadata."""

    recurrent_layers: int
    recurrent_size: int
    arc_size: int
    relation_size: int
    about: dict[str, Any] = field(default_factory=dict)
    languages: tuple[str, ...] = ()  # if it learnt several
    encoder_layers: int | None = None  # of a fine-tuned encoder, if the head reads only its first ones, for speed


@dataclass(frozen=True, slots=True)
class SegmenterHead:
    """A network that splits raw text, in place of a tokeniser's rules. It needs a frozen encoder."""

    layer: int  # of the encoder, counted from 1
    recurrent_layers: int
    recurrent_size: int
    window: int  # the subwords that it reads at once
    languages: tuple[str, ...] = ()  # if it learnt several
    about: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ModelConfig:
    architecture: Architecture
    subwords: SubwordSettings
    labels: tuple[str, ...]  # the first is the empty label; none if the model has only dependencies
    tags: tuple[str, ...]
    patterns: tuple[str, ...]  # the first is "no pattern"
    empty_root: bool
    language: str | None
    tokeniser: str | None
    calibration: tuple[float, ...] = ()
    about: dict[str, Any] = field(default_factory=dict)  # data, recipe, licence and scores: for people only
    functions: tuple[str, ...] = ()  # what may follow a label, such as `-LOC-PRD`; the first is nothing
    compounds: tuple[str, ...] = ()  # the treebank's tokens of several words
    dependencies: DependencyHead | None = None
    segmenter: SegmenterHead | None = None

    def __post_init__(self) -> None:
        if self.calibration and (len(self.calibration) != 3 or not self.calibration[0] > 0):
            raise ValueError("`calibration` must be a positive temperature, a slope and an intercept")

    @property
    def lower_layers(self) -> int | None:
        """How many of the encoder's layers the dependency head reads, if fewer than the phrases do."""
        return self.dependencies.encoder_layers if self.dependencies else None

    def categories(self) -> dict[str, int]:
        """The phrase labels that the chart labels are made of, numbered as the function head knows them."""
        parts = dict.fromkeys(part for chain in self.labels[1:] for part in chain.split(CHAIN))
        return {part: number for number, part in enumerate(parts)}


def attention_heads(encoder: dict[str, Any]) -> int:
    """The heads in each layer. A narrowed encoder has fewer than it was published with, each of the same size."""
    return encoder.get("kept_attention_heads", encoder["num_attention_heads"])


def first_position(encoder: dict[str, Any]) -> int:
    """The position index of the first subword. The RoBERTa family starts after the padding index."""
    return 0 if encoder["model_type"] in ("bert", "modernbert") else encoder["pad_token_id"] + 1
