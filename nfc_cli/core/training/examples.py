"""Trees as training targets, and the batches that they come in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.chart.cky import span_index
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.subwords import Subwords, SubwordSplitter
from nfc_cli.core.model.torch_backend import batches_by_length
from nfc_cli.core.patterns.extraction import tree_patterns
from nfc_cli.core.training.distillation import SoftTargets
from nfc_cli.core.training.recipe import Recipe
from nfc_cli.core.training.variation import varied
from nfc_cli.core.trees.spans import chart_spans
from nfc_cli.core.trees.tree import Phrase, Tree


@dataclass(frozen=True, slots=True)
class Example:
    subwords: Subwords
    tags: list[int]
    labels: NDArray[np.int64]  # for every span, in the order of span_bounds
    patterns: NDArray[np.int64]  # likewise
    soft: SoftTargets | None = None


class Examples:
    """The training set. What a step sees depends only on the seed and the step, so a run resumes exactly."""

    def __init__(
        self,
        trees: Sequence[Tree],
        config: ModelConfig,
        split: SubwordSplitter,
        recipe: Recipe,
        soft: Sequence[SoftTargets] = (),
    ) -> None:
        self.trees, self._split, self._recipe, self._soft = trees, split, recipe, soft
        self._unknown_id = config.subwords.unknown_id
        self._labels, self._tags, self._patterns = (
            {name: index for index, name in enumerate(names)} for names in (config.labels, config.tags, config.patterns)
        )
        self._sizes = [split(tree.words).ids.size for tree in trees]
        self.mean_words = sum(len(tree.words) for tree in trees) / len(trees)

    def epoch(self, number: int) -> list[list[int]]:
        """Batches of like length, in random order. Every epoch has equally many."""
        random = np.random.default_rng([self._recipe.seed, 0, number])
        order = np.lexsort((random.random(len(self._sizes)), np.array(self._sizes))).tolist()
        batches = list(batches_by_length(self._sizes, order, self._recipe.batch_subwords))
        return [batches[index] for index in random.permutation(len(batches))]

    def example(self, index: int, random: np.random.Generator) -> Example:
        original = self.trees[index]
        tree = varied(original, self._recipe, random)
        spans = chart_spans(tree)
        if tree is not original and not self._can_express(tree, spans):
            tree, spans = original, chart_spans(original)
        length = len(tree.words)
        subwords = self._split(tree.words)
        if self._recipe.mask_subwords:
            masked = random.random(subwords.ids.shape) < self._recipe.mask_subwords
            masked[:, [0, -1]] = False
            subwords = replace(subwords, ids=np.where(masked, self._unknown_id, subwords.ids))
        return Example(
            subwords,
            [self._tags[tag] for tag in tree.tags],
            _span_classes(length, spans, self._labels),
            _span_classes(length, tree_patterns(tree, self._recipe.ngram), self._patterns),
            self._soft[index] if index < len(self._soft) and length == len(original.words) else None,
        )

    def _can_express(self, tree: Tree, spans: list[Phrase]) -> bool:
        return all(label in self._labels for label, _, _ in spans) and all(tag in self._tags for tag in tree.tags)


def _span_classes(length: int, spans: list[Phrase], classes: dict[str, int]) -> NDArray[np.int64]:
    targets = np.zeros(length * (length + 1) // 2, np.int64)
    for name, start, end in spans:
        targets[span_index(length, start, end)] = classes.get(name, 0)
    return targets
