"""The settings of a training run, from a TOML recipe and from flags. docs/recipes.md describes each."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import PathName, read_lines
from nfc_cli.core.languages import language_code
from nfc_cli.core.records import from_record

DEVICES = ("cpu", "cuda", "mps")
# A resumed run may change these, and nothing else.
ADJUSTABLE = frozenset(
    {"epochs", "segmenter_epochs", "max_steps", "patience", "checks_per_epoch", "precision", "licence"}
)
FINE_TUNING_ONLY = (
    "learning_rate",
    "feed_forward_size",
    "encoder_heads",
    "attention_layers",
    "attention_size",
    "dropout",
    "freeze_embeddings",
    "mask_subwords",
)
_AT_LEAST_ONE = (
    "encoder_layers",
    "feed_forward_size",
    "encoder_heads",
    "head_size",
    "relation_size",
    "lemma_rules",
    "recurrent_size",
    "min_count",
    "epochs",
    "max_steps",
    "batch_subwords",
    "max_words",
)
_SHARES = ("dropout", "head_dropout", "lower_case", "drop_final_stop", "join_hyphens", "mask_subwords")


@dataclass(frozen=True, slots=True)
class Recipe:
    """The defaults here are those of fine-tuning. A new run fits them to the treebank in `choose_settings`."""

    encoder: str = "intfloat/e5-small-v2"
    init: str | None = None
    frozen: bool = False
    encoder_layers: int | None = None
    feed_forward_size: int | None = None
    encoder_heads: int | None = None
    attention_layers: int = 0
    attention_size: int = 1024
    recurrent_layers: int = 2
    recurrent_size: int = 512
    head_size: int = 256
    relation_size: int = 96
    lemma_rules: int = 4000
    language: str | None = None
    licence: str | None = None
    separate_features: bool = False
    separate_treebanks: bool = False
    main_treebanks: tuple[str, ...] = ()

    loss: Literal["margin", "cross-entropy"] = "margin"
    ngram: tuple[int, ...] = (3,)
    min_count: int = 5
    pattern_weight: float = 1.0
    consistency_weight: float = 5.0
    tag_weight: float = 5.0
    functions: bool = False
    function_weight: float = 3.0
    teacher: tuple[str, ...] = ()
    teacher_weight: float = 1.0
    teach_treebank: bool = True
    temperature: float = 1.0

    epochs: int = 5
    segmenter_epochs: int = 0
    max_steps: int | None = None
    batch_subwords: int = 768
    max_words: int = 200
    learning_rate: float | None = None
    head_learning_rate: float | None = None
    warmup_steps: int | None = None
    decay: Literal["linear", "plateau"] = "linear"
    weight_decay: float = 0.01
    clip_norm: float = 1.0
    dropout: float = 0.0
    head_dropout: float = 0.0
    freeze_embeddings: bool = True
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    seed: int = 1

    lower_case: float = 0.1
    drop_final_stop: float = 0.1
    join_hyphens: float = 0.3
    mask_subwords: float = 0.0

    params: str = "nk"
    ignore_labels: tuple[str, ...] = ()
    checks_per_epoch: float = 2
    patience: int = 10

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if isinstance(value, int | float):
                lowest, highest = int(name in _AT_LEAST_ONE), 1 if name in _SHARES else math.inf
                if not lowest <= value <= highest or not math.isfinite(value):
                    raise ValueError(f"`{name}` must be {'from 0 to 1' if name in _SHARES else f'at least {lowest}'}")
        if not self.ngram or min(self.ngram) < 2 or len(set(self.ngram)) < len(self.ngram):
            raise ValueError("`ngram` must list sizes of 2 or more, each once")
        if not self.attention_size or self.attention_size % 32:
            raise ValueError("`attention_size` must be a multiple of 32")
        if self.recurrent_size % 2:
            raise ValueError("`recurrent_size` must be even")
        for name in ("checks_per_epoch", "temperature"):
            if not getattr(self, name):
                raise ValueError(f"`{name}` must be above 0")
        defaults = {field.name: field.default for field in fields(self)}
        for name in FINE_TUNING_ONLY:
            if self.frozen and getattr(self, name) != defaults[name]:
                raise ValueError(f"`{name}` needs an encoder that is fine-tuned, and this one is frozen; leave it out")


def read_recipe(path: PathName) -> dict[str, Any]:
    """The settings that a TOML file gives, checked."""
    try:
        settings = tomllib.loads("\n".join(read_lines(path)))
        for name in ("ngram", "teacher"):
            if not isinstance(settings.get(name, []), list):
                settings[name] = [settings[name]]
        from_record(Recipe, settings)
        if "language" in settings:
            settings["language"] = language_code(settings["language"])
    except ValueError as error:
        raise InputError(f"not a valid recipe: {error}", path) from None
    return settings


def make_recipe(settings: Mapping[str, Any]) -> Recipe:
    try:
        return from_record(Recipe, settings)
    except ValueError as error:
        raise InputError(str(error)) from None
