"""One model or several as a teacher, and what it says of a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from nfc_cli.core.chart.cky import Indices, Scores
from nfc_cli.core.model.backend import Encoded, SpanScorer
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.parsing.decoding import Decoded, decode
from nfc_cli.core.trees.tree import Tree

_SPANS_PER_WORD = 2
LABELS_PER_SPAN = 4
_SMALLEST = 1e-30


@dataclass(frozen=True, slots=True)
class SoftTargets:
    """The teacher's likeliest labels on the spans that it finds most like phrases. Other labels share what is left."""

    spans: NDArray[np.int32]  # (spans,), indices into span_bounds
    labels: NDArray[np.int32]  # (spans, few)
    probabilities: NDArray[np.float32]  # (spans, few)


def temperature(config: ModelConfig) -> float:
    """What turns a model's scores into log probabilities. The margin loss alone gives them no such scale."""
    return config.calibration[0] if config.calibration else 1.0


class Teacher:
    """A back end whose scores are the logs of its members' mean probabilities. Tags and functions are the first's."""

    def __init__(self, members: Sequence[SpanScorer]) -> None:
        labels = tuple(dict.fromkeys(label for member in members for label in member.config.labels))
        self.config = replace(members[0].config, labels=labels, calibration=())
        self._members = members
        # A slice is several times faster to add to than a list of columns.
        self._columns = [
            slice(len(own)) if own == labels[: len(own)] else [labels.index(label) for label in own]
            for own in (member.config.labels for member in members)
        ]
        self._known_categories = len(members[0].config.categories())

    def encode(self, sentences: Sequence[Sequence[str]], keep_vectors: bool = False) -> list[Encoded]:
        return [
            Encoded(
                views[0].tags,
                partial(self._label_scores, views),
                partial(self._function_scores, views[0]) if self.config.functions else None,
            )
            for views in zip(*(member.encode(sentences) for member in self._members), strict=True)
        ]

    def teach(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, Tree, SoftTargets]]:
        """Each sentence's index, its tree with any function tags, and its soft targets."""
        for index, decoded in decode(self, sentences):
            yield index, decoded.tree(decoded.best, bool(self.config.functions)), _soft_targets(decoded)

    def _label_scores(self, views: Sequence[Encoded], starts: Indices, ends: Indices) -> Scores:
        total = np.full((len(starts), len(self.config.labels)), _SMALLEST, np.float32)
        for member, columns, view in zip(self._members, self._columns, views, strict=True):
            total[:, columns] += softmax(view.label_scores(starts, ends) / temperature(member.config), axis=1)
        return np.log(total / total[:, :1])

    def _function_scores(self, view: Encoded, starts: Indices, ends: Indices, categories: Indices) -> Scores:
        assert view.function_scores
        is_known = categories < self._known_categories
        return view.function_scores(starts, ends, categories * is_known) * is_known[:, None]


def _soft_targets(decoded: Decoded) -> SoftTargets:
    probabilities = softmax(np.concatenate(list(decoded.chart.chunks())), axis=1)
    spans = np.argsort(probabilities[:, 0], kind="stable")[: _SPANS_PER_WORD * decoded.chart.length]
    likeliest = np.argsort(-probabilities[spans], axis=1, kind="stable")[:, :LABELS_PER_SPAN]
    return SoftTargets(spans.astype(np.int32), likeliest.astype(np.int32), probabilities[spans[:, None], likeliest])
