"""What the parser needs from a network, whichever library runs it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from nfc_cli.core.chart.chart import Shortlist
from nfc_cli.core.chart.cky import Indices, Scores
from nfc_cli.core.model.config import ModelConfig


class WordVectors(NamedTuple):
    """What the encoder makes of a sentence: a row for its start, each word and its stop."""

    words: Scores
    shapes: Indices


@dataclass(frozen=True, slots=True)
class Encoded:
    """A sentence after the encoder.

    `label_scores(starts, ends)` is (spans, labels), with zeros in column 0.
    `function_scores(starts, ends, categories)` is (phrases, functions), if the model has function tags.
    """

    tags: tuple[str, ...]
    label_scores: Callable[[Indices, Indices], Scores]
    function_scores: Callable[[Indices, Indices, Indices], Scores] | None = None
    vectors: WordVectors | None = None  # if they were asked for
    shortlist: Shortlist | None = None


class SpanScorer(Protocol):
    config: ModelConfig

    def encode(
        self, sentences: Sequence[Sequence[str]], keep_vectors: bool = False, functions: bool = True
    ) -> list[Encoded]:
        """Encode each sentence. Without `functions`, the results may lack `function_scores`."""


class Backend(SpanScorer, Protocol):
    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, WordVectors]]:
        """Each sentence's index and vectors, in any order, with no work on constituents."""
