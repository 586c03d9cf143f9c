"""The trees that a run learns from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from nfc_cli.core.errors import InputError
from nfc_cli.core.model.backend import Backend
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.text.tokens import tokenise
from nfc_cli.core.training.distillation import teacher_trees
from nfc_cli.core.training.observer import Observer
from nfc_cli.core.trees.spans import CHAIN
from nfc_cli.core.trees.tree import Tree


@dataclass(frozen=True, slots=True)
class Corpus:
    train: Sequence[Tree]  # cleaned
    dev: Sequence[Tree]
    unlabelled: Sequence[str]  # one raw sentence each
    sources: dict[str, list[str]]  # file names, for the model's record

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for part in (self.train, self.dev, self.unlabelled):
            digest.update("\n".join(map(str, part)).encode() + b"\0")
        return digest.hexdigest()

    def gold_trees(self, max_words: int, observer: Observer) -> list[Tree]:
        trees = [tree for tree in self.train if len(tree.words) <= max_words]
        if left_out := len(self.train) - len(trees):
            observer.note(f"left out {left_out} tree(s) of more than {max_words} words")
        if not any(tree.constituents for tree in trees):
            raise InputError("no training tree has a phrase to learn from", self.sources["train"][0])
        return trees

    def taught_trees(self, teacher: Backend, max_words: int, observer: Observer) -> list[Tree]:
        scheme = teacher.config.tokeniser or "whitespace"
        sentences = [[token.text for token in tokenise(line, scheme)] for line in self.unlabelled]
        usable = [words for words in sentences if 0 < len(words) <= max_words]
        if left_out := len(sentences) - len(usable):
            observer.note(f"left out {left_out} unlabelled line(s) of more than {max_words} words")
        return teacher_trees(teacher, usable, observer.progress)

    def unseen_in_dev(self, config: ModelConfig) -> list[str]:
        """The dev labels and tags that the model cannot give."""
        known = {part for chain in config.labels for part in chain.split(CHAIN)}
        labels = {label for tree in self.dev for label, _, _ in tree.constituents} - known
        tags = {tag for tree in self.dev for tag in tree.tags} - set(config.tags)
        return [*(f"label {label}" for label in sorted(labels)), *(f"tag {tag}" for tag in sorted(tags))]
