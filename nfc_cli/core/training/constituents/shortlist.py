"""Fitting the cheap score that shortlists spans, so that parsing scores the labels of about one span in ten.

The score is the product of a key for the span's start and a key for its end. It learns from the finished int8 model
whether a span's best label comes near the empty one, so it needs sentences but no trees.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from nfc_cli.core.batches import batches, evenly_spaced
from nfc_cli.core.chart.cky import span_bounds
from nfc_cli.core.model.folder import Model, write_model
from nfc_cli.core.model.graph_builder import GraphBuilder
from nfc_cli.core.model.head_graphs import shortlist_graph
from nfc_cli.core.model.onnx_backend import OnnxBackend
from nfc_cli.core.network.storage import watched_ranges

FEWEST_TRAIN_WORDS, FEWEST_DEV_WORDS = 20_000, 4_000  # with fewer, the shortlist could not be trusted on new text
FEWEST_DISTINCT_WORDS = 2_000  # one fitted to formulaic text drops other text's phrases, and dev would not show it
_MOST_WORDS, _LONGEST = 250_000, 80  # their vectors take half a gigabyte
_HIDDEN, _KEY = 64, 32
_EPOCHS, _BATCH_WORDS, _LEARNING_RATE, _WARM_UP_STEPS = 5, 400, 3e-3, 30
_NEAR, _SOFTNESS = -0.3, 0.15  # a span is wanted if its best label scores over _NEAR; the empty one scores 0
_MISS_COST = 40  # as against keeping an unwanted span
_MISSED, _MARGIN = 0.001, 3  # the cut lies this far below one that would miss this share of dev's wanted spans
_KEY_SCALE = 16  # before the graph rounds a key


class _Batch(NamedTuple):
    """Sentences of one length."""

    as_start: Tensor
    as_end: Tensor
    best_scores: Tensor  # sentence x span, of any label but the empty one


class _CheapScore(nn.Module):
    """`shortlist_graph` computes the same in ONNX."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.as_start, self.as_end = (
            nn.Sequential(nn.Linear(size, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, _KEY)) for _ in range(2)
        )

    def forward(self, batch: _Batch) -> Tensor:
        starts, ends = map(torch.tensor, span_bounds(batch.as_start.shape[1] - 1))
        return (self.as_start(batch.as_start) @ self.as_end(batch.as_end).mT)[:, starts, ends]


def add_shortlist(model: Model, train: Sequence[Sequence[str]], dev: Sequence[Sequence[str]]) -> Model:
    """Fit a model's shortlist and save it in its folder, unless the sentences are too few or too much alike.

    A model with a frozen encoder gets none, since the spans are little of its work.
    """
    train, dev = ([words for words in own if len(words) <= _LONGEST] for own in (train, dev))
    is_enough = sum(map(len, train)) >= FEWEST_TRAIN_WORDS and sum(map(len, dev)) >= FEWEST_DEV_WORDS
    is_varied = len({word.lower() for words in train for word in words}) >= FEWEST_DISTINCT_WORDS
    if model.config.architecture.frozen or not (is_enough and is_varied):
        return model
    backend = OnnxBackend(model)
    score = _fitted(_batches(backend, train))
    with torch.no_grad(), watched_ranges(score) as ranges:
        wanted = torch.cat([score(batch)[batch.best_scores > _NEAR] for batch in _batches(backend, dev)])
    if not len(wanted):
        return model
    weights = {name: value.numpy() * (_KEY_SCALE if ".2." in name else 1) for name, value in score.state_dict().items()}
    weights["bias"] = ((_MARGIN - wanted.quantile(_MISSED)) * _KEY_SCALE**2).round().reshape(1).numpy()
    graph = shortlist_graph(GraphBuilder(weights, ranges), model.config)
    parts = {part: model.read(part) for part in model.files}
    return write_model(model.path, model.config, parts | {"shortlist": graph.SerializeToString()})


def _batches(backend: OnnxBackend, sentences: Sequence[Sequence[str]]) -> list[_Batch]:
    found, sample = [], evenly_spaced(sentences, len(sentences) * _MOST_WORDS // sum(map(len, sentences)))
    for length, alike in groupby(sorted(sample, key=len), key=len):
        for batch, _ in batches(alike, _BATCH_WORDS, len):
            rows = [
                (*terms, backend.label_scores(*terms, *span_bounds(length))[:, 1:].max(axis=1))
                for terms in backend.span_terms(batch)
            ]
            found.append(_Batch(*(torch.tensor(np.array(column)) for column in zip(*rows, strict=True))))
    return found


def _fitted(data: Sequence[_Batch]) -> _CheapScore:
    """The layers learn on standardised vectors, and then take the standardisation into their weights."""
    torch.manual_seed(0)
    score, steps = _CheapScore(data[0].as_start.shape[2]), _EPOCHS * len(data)
    samples = [torch.cat([batch[side].flatten(0, 1) for batch in evenly_spaced(data, 50)]) for side in range(2)]
    means, deviations = [one.mean(dim=0) for one in samples], [one.std(dim=0).mean() for one in samples]
    for batch in data:
        for vectors, mean, deviation in zip(batch, means, deviations, strict=False):
            vectors.sub_(mean).div_(deviation)
    optimiser = torch.optim.Adam(score.parameters(), _LEARNING_RATE)
    loss = nn.BCEWithLogitsLoss(reduction="sum", pos_weight=torch.tensor(_MISS_COST))
    for step, index in enumerate(torch.cat([torch.randperm(len(data)) for _ in range(_EPOCHS)]).tolist()):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / steps)
        targets = torch.sigmoid((data[index].best_scores - _NEAR) / _SOFTNESS)
        optimiser.zero_grad()
        loss(score(data[index]), targets).backward()
        optimiser.step()
    weights = score.state_dict()
    for side, mean, deviation in zip(("as_start", "as_end"), means, deviations, strict=True):
        weights[f"{side}.0.bias"] -= weights[f"{side}.0.weight"].div_(deviation) @ mean
    return score
