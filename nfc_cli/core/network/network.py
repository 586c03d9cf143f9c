"""The parser's network in torch: an encoder, and the heads that read its word vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.subwords import SHAPES, Subwords
from nfc_cli.core.network.attention import WordAttention
from nfc_cli.core.network.encoders import build_encoder, word_edges
from nfc_cli.core.network.heads import FunctionHead, Head
from nfc_cli.core.network.recurrent import Recurrent

FrozenVectors = Callable[[Sequence[Subwords]], Tensor]  # (sentences, words + 2, features), padded


@dataclass(frozen=True, slots=True)
class BatchVectors:
    """A batch's vectors, one sentence after another, without padding."""

    words: Tensor  # (words, size)
    fenceposts: Tensor  # (words + sentences, size)
    encoded: Tensor  # what `word_vectors` gave


class Network(nn.Module):
    """The constituency parser. A frozen encoder is kept outside the module, and called through `frozen_vectors`."""

    def __init__(self, config: ModelConfig, frozen_vectors: FrozenVectors | None = None) -> None:
        super().__init__()
        shape = config.architecture
        width = shape.encoder["hidden_size"]
        self._shape, self.frozen_vectors = shape, frozen_vectors
        if shape.frozen:
            self.recurrent = Recurrent(width, len(shape.frozen.layers), shape.recurrent_size, shape.recurrent_layers)
            word_size, fencepost_size = shape.recurrent_size, 2 * shape.recurrent_size
        else:
            self.encoder = build_encoder(shape.encoder)
            self.shapes = nn.Embedding(len(SHAPES), width)
            nn.init.zeros_(self.shapes.weight)
            word_size = fencepost_size = shape.attention_size if shape.attention_layers else 2 * width
            if shape.attention_layers:
                self.attention = WordAttention(2 * width, shape.attention_size, shape.attention_layers)
        self.dropout = nn.Dropout(0.0)
        self.tags = Head(word_size, shape.head_size, len(config.tags), terms=1)
        self.labels = Head(fencepost_size, shape.head_size, len(config.labels) - 1, terms=2)
        self.patterns = Head(fencepost_size, shape.head_size, len(config.patterns), terms=2)
        if config.functions:
            sizes = len(config.functions), len(config.categories())
            self.functions = FunctionHead(fencepost_size, -(-shape.head_size // 2), *sizes)
        self.compatibility = nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape.head_size, shape.head_size)))

    def forward(self, sentences: Sequence[Subwords]) -> BatchVectors:
        lengths = self.tensor([len(sentence.first) for sentence in sentences])[:, None]
        places = torch.arange(max(len(sentence.first) for sentence in sentences), device=lengths.device)
        vectors = self.word_vectors(sentences)
        if self._shape.frozen:
            shapes = padded([sentence.word_shapes() for sentence in sentences]).to(lengths.device)
            before = after = words = self.dropout(self.recurrent(vectors, shapes, lengths, self.dropout))
        else:
            words = self.dropout(vectors)
            if self._shape.attention_layers:
                words = self.attention(words, places < lengths)
            before, after = words.chunk(2, dim=-1)
        fenceposts = torch.cat((before[:, :-1], after[:, 1:]), dim=-1)
        inner = real_rows(words[:, 1:], places[1:] < lengths - 1)
        return BatchVectors(inner, real_rows(fenceposts, places[1:] < lengths), vectors)

    def word_vectors(self, sentences: Sequence[Subwords], layer: int | None = None) -> Tensor:
        """The encoder's (sentences, words + 2, features), padded. `layer` is a lower one of a fine-tuned encoder."""
        if self._shape.frozen:
            assert self.frozen_vectors
            return self.frozen_vectors(sentences).to(self.compatibility.device).float()
        # A word's last subword comes before its first, so that a fencepost gets the two that touch it.
        edges = word_edges(self.encoder, self._shape.encoder, sentences, self.shapes, [layer] if layer else ())
        return edges.flatten(2)

    def label_scores(self, projected: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """(spans, labels); the empty label, in column 0, always scores zero."""
        return nn.functional.pad(self.labels.score_spans(projected, starts, ends), (1, 0))

    def tensor(self, indices: object) -> Tensor:
        return torch.tensor(np.asarray(indices, np.int64), device=self.compatibility.device)


def padded(rows: Sequence[ArrayLike], filler: int = 0) -> Tensor:
    """Arrays of different lengths as one tensor."""
    arrays = [np.asarray(row) for row in rows]
    batch = np.full((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), filler, arrays[0].dtype)
    for number, array in enumerate(arrays):
        batch[number, : len(array)] = array
    return torch.from_numpy(batch)


def real_rows(batch: Tensor, is_real: Tensor) -> Tensor:
    """The rows that are not padding. It equals `batch[is_real]`, whose backward pass is slow on a CPU."""
    return batch.flatten(0, 1).index_select(0, is_real.flatten().nonzero()[:, 0])
