"""What a dependency head is put on: a frozen encoder, or a whole model that stays as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import safetensors.numpy

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import PathName
from nfc_cli.core.model.config import DependencyHead, ModelConfig
from nfc_cli.core.model.encoder_graphs import lower_encoder_graph, with_word_vectors
from nfc_cli.core.model.folder import DEPENDENCY_PARTS, Model
from nfc_cli.core.model.frozen import TOKENIZER, ready_encoder
from nfc_cli.core.model.patches import apply_patch, make_patch
from nfc_cli.core.model.runtime import Graph
from nfc_cli.core.model.subwords import SubwordSplitter
from nfc_cli.core.progress import Observer
from nfc_cli.core.training.caches import VectorCache, key_of
from nfc_cli.core.training.defaults import (
    DEV_CHECKS,
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    frozen_schedule,
    segmenter_epochs,
    tokeniser_for,
)
from nfc_cli.core.training.dependencies.corpus import DependencyCorpus
from nfc_cli.core.training.pretrained import from_encoder
from nfc_cli.core.training.recipe import FINE_TUNING_ONLY, Recipe, make_recipe

_FOR_PHRASES = ("ngram", "min_count", "pattern_weight", "consistency_weight")
_RATE_FROM_A_PARENT = 1e-3
_SIZE_ON_A_TUNED_ENCODER = 384  # such an encoder is small, and a wider head would slow it by more than half


def choose_settings(
    given: Mapping[str, Any], corpus: DependencyCorpus, observer: Observer, parent: Model | None
) -> dict[str, Any]:
    """The `given` settings, and a choice for each that they leave open. `parent` is the model of `init`."""
    if given.get("frozen") is False or any(name in given for name in FINE_TUNING_ONLY):
        raise InputError("a dependency head leaves its encoder as it is; leave out the settings of fine-tuning")
    if given.get("teacher") or corpus.sources["unlabelled"]:
        raise InputError("a teacher can teach only phrases; leave out --teacher and --unlabelled")
    if unused := [name for name in _FOR_PHRASES if name in given]:
        observer.warn(f"a dependency head has no patterns, so it ignores {', '.join(unused)}")
    recipe = make_recipe(given)
    words = sum(len(sentence.words) for sentence in corpus.train)
    chosen: dict[str, Any] = frozen_schedule(words) | {"frozen": True, "head_dropout": 0.3, "separate_features": True}
    treebanks = corpus.treebanks(recipe)
    chosen["separate_treebanks"] = len(treebanks) > 1
    chosen["epochs"] = min(60, chosen["epochs"] * 3 // 2)
    if parent:
        config = parent.config
        if recipe.language and config.labels and recipe.language != config.language:
            raise InputError("the model keeps its phrases, and so its language; leave out --language, or --init")
        if not config.architecture.frozen:
            chosen["recurrent_size"] = _SIZE_ON_A_TUNED_ENCODER
        if not config.labels:
            chosen["language"] = recipe.language or corpus.language(recipe) or config.language
        start = f"a new dependency head on {recipe.init}"
        if has_multilingual_head(parent):
            chosen |= _settings_to_inherit(config, given)
            start = f"going on from the dependency head of {recipe.init}"
    else:
        chosen["language"] = language = recipe.language or corpus.language(recipe)
        chosen["encoder"] = ENGLISH_ENCODER if language == "en" else MULTILINGUAL_ENCODER
        count = len({treebank.language for treebank in treebanks})
        named = f"{count} languages" if count > 1 else f"language {language or 'unknown'}"
        start = f"{named}; encoder {given.get('encoder', chosen['encoder'])}, frozen"
    chosen["segmenter_epochs"] = segmenter_epochs(chosen.get("language"), words)
    epochs = given.get("epochs", chosen["epochs"])
    chosen["checks_per_epoch"] = min(1, DEV_CHECKS / epochs)
    observer.note(f"{start}; {epochs} epoch(s) over {len(corpus.train):,} sentences of {words:,} words")
    return chosen | dict(given)


def has_multilingual_head(parent: Model) -> bool:
    """Whether the model's dependency head learnt several languages. A new head starts from such a one."""
    return bool(parent.config.dependencies and parent.config.dependencies.languages)


def _settings_to_inherit(parent: ModelConfig, given: Mapping[str, Any]) -> dict[str, Any]:
    head = parent.dependencies
    assert head
    sizes = {
        "recurrent_layers": head.recurrent_layers,
        "recurrent_size": head.recurrent_size,
        "head_size": head.arc_size,
        "relation_size": head.relation_size,
    }
    if other := [name for name, size in sizes.items() if given.get(name, size) != size]:
        raise InputError(
            f"the new head starts from that model's, and so has its size; leave out `{other[0]}`, or --init"
        )
    return sizes | {"head_learning_rate": _RATE_FROM_A_PARENT, "licence": head.about.get("licence")}


def base_model(
    recipe: Recipe, parent: Model | None, sentences: Sequence[Sequence[str]], observer: Observer
) -> tuple[ModelConfig, dict[str, bytes], PathName | None]:
    """The configuration with the new head in it, the model's files, and its frozen encoder's folder if known."""
    head = DependencyHead(recipe.recurrent_layers, recipe.recurrent_size, recipe.head_size, recipe.relation_size)
    if not parent:
        config, parts, folder = from_encoder(recipe, observer)
        tokeniser = tokeniser_for(recipe.language, sentences)
        return (
            replace(config, labels=(), language=recipe.language, tokeniser=tokeniser, dependencies=head),
            parts,
            folder,
        )
    parts = {part: parent.read(part) for part in parent.files if part not in DEPENDENCY_PARTS}
    if "encoder" in parts:
        parts["encoder"] = with_word_vectors(parts["encoder"])
    if (layers := recipe.encoder_layers) and layers < parent.config.architecture.encoder["num_hidden_layers"]:
        if "encoder" in parts and Graph(parent.file("encoder")).takes_any_lengths:
            parts["lower_encoder"] = make_patch(lower_encoder_graph(parts["encoder"], layers), parts["encoder"])
            head = replace(head, encoder_layers=layers)
        else:
            observer.warn("`encoder_layers` is ignored: with --init, it needs a fine-tuned BERT in model format 3")
    config = replace(parent.config, dependencies=head)
    if recipe.language not in (None, config.language):
        config = replace(config, language=recipe.language, tokeniser=tokeniser_for(recipe.language, sentences))
    return config, parts, None


def open_encoder(
    config: ModelConfig, parts: Mapping[str, bytes], folder: PathName | None, observer: Observer
) -> tuple[SubwordSplitter, VectorCache]:
    if config.architecture.frozen:
        entry = ready_encoder(config.architecture, parts["peaks"], observer, folder)
        tokenizer, cache = (entry / TOKENIZER).read_bytes(), VectorCache.of_frozen(entry)
    else:
        content = apply_patch(parts["lower_encoder"], parts["encoder"]) if config.lower_layers else parts["encoder"]
        tables = safetensors.numpy.load(parts["embeddings"]) if "embeddings" in parts else None
        graph = Graph(Path("encoder"), content, tables)
        name = key_of(content + parts.get("embeddings", b"")).hex()
        tokenizer, cache = parts["tokenizer"], VectorCache(name, graph, config.architecture.word_shape[1])
    return SubwordSplitter(tokenizer.decode(), config.subwords), cache
