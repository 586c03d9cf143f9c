"""Pretrained Hugging Face encoders of the kinds that nfc can export."""

import copy
from typing import Any

import torch
import transformers

from nfc_cli.core.errors import ModelError, first_line
from nfc_cli.core.model.config import SubwordSettings
from nfc_cli.core.model.subwords import SubwordSplitter

MAX_WINDOW = 256
_SHARED = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")
_POSITIONS = ("max_position_embeddings", "pad_token_id")
_BERT = (*_SHARED, *_POSITIONS, "type_vocab_size", "hidden_act", "layer_norm_eps")
_MODERN = ("hidden_activation", "norm_eps", "norm_bias", "attention_bias", "mlp_bias", "local_attention")
# Only these fields pass from a model folder to transformers: others can name code to run.
FIELDS = {
    "bert": _BERT,
    "roberta": _BERT,
    "xlm-roberta": _BERT,
    "camembert": _BERT,
    "modernbert": (*_SHARED, *_POSITIONS, *_MODERN, "layer_types", "rope_parameters"),
}

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def first_position(encoder: dict[str, Any]) -> int:
    """The RoBERTa family counts positions from after the padding index."""
    return 0 if encoder["model_type"] in ("bert", "modernbert") else encoder["pad_token_id"] + 1


def build_encoder(encoder: dict[str, Any]) -> torch.nn.Module:
    """An encoder of this configuration, with random weights."""
    kind = encoder["model_type"]
    config = transformers.AutoConfig.for_model(kind, **{name: copy.deepcopy(encoder[name]) for name in FIELDS[kind]})
    options = {} if kind == "modernbert" else {"add_pooling_layer": False}
    # On a CPU, the fused attention kernel's backward pass is six times as slow in bf16 as plain products.
    attention = "sdpa" if torch.cuda.is_available() else "eager"
    return transformers.AutoModel.from_config(config, dtype=torch.float32, attn_implementation=attention, **options)


def load_pretrained(name: str, layers: int | None) -> tuple[dict[str, Any], dict[str, torch.Tensor]]:
    """The configuration and weights of a hub model or folder, cut to its first `layers` layers."""
    config = _fetch(transformers.AutoConfig, name)
    if config.model_type not in FIELDS:
        raise ModelError(f"the encoder is of kind {config.model_type}; choose one of {', '.join(FIELDS)}", name)
    encoder = {"model_type": config.model_type} | {field: getattr(config, field) for field in FIELDS[config.model_type]}
    if encoder.get("hidden_act", encoder.get("hidden_activation")) != "gelu":
        raise ModelError("the encoder's activation is not GELU; choose another encoder", name)
    if layers is not None:
        encoder["num_hidden_layers"] = min(layers, config.num_hidden_layers)
        if "layer_types" in encoder:
            encoder["layer_types"] = encoder["layer_types"][:layers]
    return encoder, _fetch(transformers.AutoModel, name, dtype=torch.float32).state_dict()


def load_splitter(name: str, encoder: dict[str, Any]) -> tuple[SubwordSplitter, SubwordSettings]:
    tokenizer = _fetch(transformers.AutoTokenizer, name)
    if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None:
        raise ModelError("the encoder's tokenizer has no start and stop tokens; choose another encoder", name)
    window = min(MAX_WINDOW, encoder["max_position_embeddings"] - first_position(encoder))
    settings = SubwordSettings(tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id or 0, window)
    return SubwordSplitter(tokenizer.backend_tokenizer.to_str(), settings), settings


def _fetch(loader: Any, name: str, **options: Any) -> Any:
    try:
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise ModelError(f"the encoder cannot be loaded: {first_line(error)}", name) from None
