"""The network that a run starts from: a pretrained encoder with new heads, or an earlier model with wider ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from nfc_cli.core.model.config import Architecture, ModelConfig
from nfc_cli.core.model.encoders import load_pretrained, load_splitter
from nfc_cli.core.model.folder import Model, open_model
from nfc_cli.core.model.network import Network
from nfc_cli.core.model.ranges import input_ranges
from nfc_cli.core.model.storage import load_network, save_network
from nfc_cli.core.model.subwords import SubwordSplitter
from nfc_cli.core.model.torch_backend import TorchBackend
from nfc_cli.core.patterns.consistency import Consistency
from nfc_cli.core.text.tokens import SCHEMES
from nfc_cli.core.training.recipe import Recipe
from nfc_cli.core.trees.tree import Tree

_TAG_SETS = {
    "en": "DT IN NN NNS NNP PRP PRP$ JJ RB CC CD MD TO VB VBD VBG VBN VBP VBZ , .",
    "fr": "DET P P+D NC NPP CLS ADJ ADV CC V VPP VINF PONCT",
}


@dataclass(frozen=True, slots=True)
class Student:
    network: Network
    config: ModelConfig
    split: SubwordSplitter

    def backend(self) -> TorchBackend:
        return TorchBackend(self.network, self.config, self.split)

    def export(self, folder: Path, sentences: Sequence[Sequence[str]]) -> Model:
        """Write the model folder, with int8 scales that suit `sentences`. The network must be in eval mode."""
        ranges = input_ranges(self.network, self.backend(), sentences)
        return save_network(folder, self.network, self.config, self.split.tokenizer_json, ranges)


def new_student(trees: Sequence[Tree], consistency: Consistency, recipe: Recipe) -> Student:
    parent = open_model(recipe.init) if recipe.init else None
    labels, tags = set(consistency.labels), {tag for tree in trees for tag in tree.tags}
    empty_root = any(not tree.constituents or tree.constituents[0][1:] != (0, len(tree.words)) for tree in trees)
    if parent is None:
        encoder, pretrained = load_pretrained(recipe.encoder, recipe.encoder_layers)
        split, subwords = load_splitter(recipe.encoder, encoder)
        architecture = Architecture(encoder, recipe.head_size, recipe.attention_layers, recipe.attention_size)
        base = ModelConfig(architecture, subwords, ("",), (), (), False, guess_language(trees), None)
        origin: dict[str, Any] = {"encoder": recipe.encoder}
    else:
        base = parent.config
        origin = {"encoder": base.about.get("encoder"), "parent": base.about}
        split = SubwordSplitter(parent.read("tokenizer").decode(), base.subwords)
    language = recipe.language or base.language
    config = replace(
        base,
        labels=(*base.labels, *sorted(labels - set(base.labels))),
        tags=(*base.tags, *sorted(tags - set(base.tags))),
        patterns=("", *consistency.patterns),
        empty_root=empty_root or base.empty_root,
        language=language,
        tokeniser=language if language in SCHEMES else None,
        calibration=(),
        about=origin,
    )
    torch.manual_seed(recipe.seed)
    network = Network(config)
    if parent is None:
        network.encoder.load_state_dict({name: pretrained[name] for name in network.encoder.state_dict()})
    else:
        _inherit(network, config, load_network(parent), base)
    return Student(network, config, split)


def guess_language(trees: Sequence[Tree]) -> str | None:
    """English or French, if most tags are the commonest of the Penn or the French Treebank."""
    tags = [tag for tree in trees[:1000] for tag in tree.tags]
    for language, names in _TAG_SETS.items():
        typical = set(names.split())
        if sum(tag in typical for tag in tags) > 0.7 * len(tags):
            return language
    return None


def _inherit(network: Network, config: ModelConfig, parent: Network, parent_config: ModelConfig) -> None:
    """Copy the parent's weights. A class that it lacks starts out unlikely, so that it disturbs nothing."""
    weights, fresh = parent.state_dict(), network.state_dict()
    for head in ("labels", "tags", "patterns"):
        skipped = int(head == "labels")  # the empty label has no row
        known = {name: row for row, name in enumerate(getattr(parent_config, head)[skipped:])}
        for kind in ("weight", "bias"):
            name = f"{head}.output.{kind}"
            rows = fresh[name] + weights[name].mean(dim=0)
            for row, item in enumerate(getattr(config, head)[skipped:]):
                if item in known:
                    rows[row] = weights[name][known[item]]
            weights[name] = rows
    network.load_state_dict(weights)


def consistency_matrix(consistency: Consistency, config: ModelConfig) -> NDArray[np.bool_]:
    """(labels without the empty one, patterns with "no pattern")"""
    columns = [consistency.inside.get(pattern, frozenset()) for pattern in config.patterns]
    return np.array([[label in inside for inside in columns] for label in config.labels[1:]], bool)
