"""The parser's network in torch. graphs.py computes the same thing in ONNX."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from nfc_cli.core.model.attention import WordAttention
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.encoders import build_encoder, first_position
from nfc_cli.core.model.subwords import SHAPES, Subwords


@dataclass(frozen=True, slots=True)
class Features:
    """A batch's vectors, one sentence after another, without padding."""

    words: Tensor  # (words, size)
    fenceposts: Tensor  # (words + sentences, size)


class Head(nn.Module):
    """W2 ReLU(LayerNorm(W1 x)). For a span, W1 x is the sum of a term for its start and a term for its end."""

    def __init__(self, inputs: int, hidden: int, classes: int, terms: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, terms * hidden)
        self.norm = nn.LayerNorm(hidden)
        self.output = nn.Linear(hidden, classes)

    def forward(self, hidden: Tensor) -> Tensor:
        # Full precision decides near ties, and keeps weights out of the autocast cache, which no_grad would poison.
        with torch.autocast(hidden.device.type, enabled=False):
            return self.output(self.norm(hidden.float()).relu())

    def score_spans(self, projected: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        as_start, as_end = projected.float().chunk(2, dim=-1)
        return self(as_start.index_select(0, starts) + as_end.index_select(0, ends))


class Network(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        shape = config.architecture
        self.first_position = first_position(shape.encoder)
        self.encoder = build_encoder(shape.encoder)
        self.shapes = nn.Embedding(len(SHAPES), shape.encoder["hidden_size"])
        nn.init.zeros_(self.shapes.weight)
        size = 2 * shape.encoder["hidden_size"]
        self.attention = None
        if shape.attention_layers:
            self.attention = WordAttention(size, shape.attention_size, shape.attention_layers)
            size = shape.attention_size
        self.dropout = nn.Dropout(0.0)
        self.tags = Head(size, shape.head_size, len(config.tags), terms=1)
        self.labels = Head(size, shape.head_size, len(config.labels) - 1, terms=2)
        self.patterns = Head(size, shape.head_size, len(config.patterns), terms=2)
        self.compatibility = nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape.head_size, shape.head_size)))

    def forward(self, sentences: Sequence[Subwords]) -> Features:
        words = self.dropout(self._encode_words(sentences))  # (sentences, words + 2, size)
        lengths = self.tensor([len(sentence.first) for sentence in sentences])[:, None]
        places = torch.arange(words.shape[1], device=words.device)
        if self.attention is not None:
            words = self.attention(words, places < lengths)
        before, after = words.chunk(2, dim=-1)
        fenceposts = torch.cat((before[:, :-1], after[:, 1:]), dim=-1)
        return Features(words[:, 1:][places[1:] < lengths - 1], fenceposts[places[1:] < lengths])

    def _encode_words(self, sentences: Sequence[Subwords]) -> Tensor:
        """Each word's last subword vector joined to its first, so that a fencepost gets the two that touch it."""
        width = max(sentence.ids.shape[1] for sentence in sentences)
        inputs = np.zeros((3, sum(len(sentence.ids) for sentence in sentences), width), np.int64)
        edges = np.zeros((len(sentences), max(len(sentence.first) for sentence in sentences), 2), np.int64)
        row = 0
        for index, sentence in enumerate(sentences):
            windows, length = sentence.ids.shape  # several windows are always of the full width
            inputs[:, row : row + windows, :length] = sentence.ids, sentence.shapes, np.ones_like(sentence.ids)
            edges[index, : len(sentence.first)] = np.stack((sentence.last, sentence.first), axis=1) + row * width
            row += windows
        ids, shapes, mask = self.tensor(inputs)
        hidden = self.encoder(
            inputs_embeds=self.encoder.get_input_embeddings()(ids) + self.shapes(shapes),
            attention_mask=mask,
            position_ids=torch.arange(width, device=ids.device)[None] + self.first_position,
        ).last_hidden_state
        return hidden.flatten(0, 1).index_select(0, self.tensor(edges.ravel())).view(*edges.shape[:2], -1)

    def label_scores(self, projected: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """(spans, labels); the empty label, in column 0, always scores zero."""
        return nn.functional.pad(self.labels.score_spans(projected, starts, ends), (1, 0))

    def tensor(self, indices: object) -> Tensor:
        return torch.tensor(np.asarray(indices, np.int64), device=self.compatibility.device)
