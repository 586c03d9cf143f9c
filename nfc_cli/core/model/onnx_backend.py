"""The CPU back end: the int8 graphs in ONNX Runtime."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import safetensors.numpy

from nfc_cli.core.chart.chart import Shortlist
from nfc_cli.core.chart.cky import Indices, Scores, span_bounds
from nfc_cli.core.errors import ModelError
from nfc_cli.core.files import PathName
from nfc_cli.core.model.backend import Encoded, WordVectors
from nfc_cli.core.model.cached_encoder import CachedEncoder
from nfc_cli.core.model.config import SubwordSettings
from nfc_cli.core.model.folder import CONFIG, HEAD_PARTS, Model
from nfc_cli.core.model.frozen import TOKENIZER, encoder_entry, ready_encoder
from nfc_cli.core.model.patches import apply_patch
from nfc_cli.core.model.runtime import Arrays, Graph, encode_batches, encode_sentences, start_loading
from nfc_cli.core.model.subwords import Subwords, SubwordSplitter

_MOST_SHORTLISTED = 8  # spans a word. A sentence with more has no shortlist, which would take much memory


@dataclass
class SharedEncoder:
    """A frozen encoder that several models use. It stays in memory for as long as one of them holds it."""

    entry: Path
    loading: Future[Graph]
    split: SubwordSplitter


_loading_ahead: dict[Path, Future[Graph]] = {}
_frozen_encoders: WeakValueDictionary[tuple[Path, SubwordSettings], SharedEncoder] = WeakValueDictionary()


def load_ahead(model: Model) -> None:
    """Start loading the model's own encoder in the background, for a back end that will be made soon."""
    if "encoder" in model.files:
        _loading_ahead[model.file("encoder")] = _start_own_encoder(model)


def _start_own_encoder(model: Model) -> Future[Graph]:
    tables = safetensors.numpy.load(model.read("embeddings")) if "embeddings" in model.files else None
    return start_loading(partial(Graph, model.checked_file("encoder"), tables=tables))


def shared_encoder(model: Model, copy: PathName | None) -> SharedEncoder:
    """A model's frozen encoder and tokenizer, which all loaded models with the same encoder share."""
    shape, peaks = model.config.architecture, model.read("peaks")
    assert shape.frozen
    key = (encoder_entry(shape.frozen, peaks), model.config.subwords)
    if (shared := _frozen_encoders.get(key)) is None:
        entry = ready_encoder(shape, peaks, folder=copy)
        loading = start_loading(partial(CachedEncoder, entry, shape.encoder["hidden_size"]))
        split = SubwordSplitter((entry / TOKENIZER).read_text("utf-8"), model.config.subwords)
        shared = _frozen_encoders[key] = SharedEncoder(entry, loading, split)
    return shared


class OnnxBackend:
    def __init__(self, model: Model, encoder: PathName | None = None) -> None:
        self.config = config = model.config
        if config.architecture.frozen:
            self._frozen = shared_encoder(model, encoder)  # held, so that other models can share it
            loading, self._split = self._frozen.loading, self._frozen.split
        else:
            begun = _loading_ahead.pop(model.file("encoder"), None)
            loading = begun or _start_own_encoder(model)
            self._split = SubwordSplitter(model.read("tokenizer").decode(), config.subwords)
        self._heads = {part: Graph(model.checked_file(part)) for part in HEAD_PARTS if part in model.files}
        self._shortlister = Graph(model.checked_file("shortlist")) if "shortlist" in model.files else None
        self._has_context = bool(config.architecture.frozen or config.architecture.attention_layers)
        # An encoder's graph may hold the constituent head too. Attention there would take a batch for one sentence.
        self._is_alone = "constituents" not in self._heads and config.architecture.attention_layers > 0
        self._model, self._encoder = model, loading.result()
        widths = {
            name: width for graph in (self._encoder, *self._heads.values()) for name, width in graph.widths.items()
        }
        classes = [widths.get(f"{kind}_scores", 0) for kind in ("tag", "label", "function")]
        special = (config.subwords.start_id, config.subwords.stop_id, config.subwords.unknown_id)
        is_known = all(map(self._split.has_id, special))
        if classes != [len(config.tags), len(config.labels[1:]), len(config.functions)] or not is_known:
            raise ModelError("its classes or subwords do not match the weights; restore the file", model.path / CONFIG)

    def encode(
        self, sentences: Sequence[Sequence[str]], keep_vectors: bool = False, functions: bool = True
    ) -> list[Encoded]:
        subwords, encoded = list(map(self._split, sentences)), {}
        unwanted = {"words": not keep_vectors, "fenceposts": not functions}
        for places, rows in self._with_head(subwords):
            rows = {name: values for name, values in rows.items() if not unwanted.get(name)}
            tags = list(map(self.config.tags.__getitem__, rows["tag_scores"].argmax(axis=1).tolist()))
            for (index, own), shortlist in zip(places.items(), self._shortlists(rows, places.values()), strict=True):
                encoded[index] = self._encoded(subwords[index], rows, own, tags, shortlist)
        return [encoded[index] for index in range(len(subwords))]

    def span_terms(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[Scores, Scores]]:
        """For each sentence, in any order, what each fencepost adds to a span that starts there, or ends there."""
        for places, rows in self._with_head(list(map(self._split, sentences))):
            for own in places.values():
                yield rows["as_start"][own.start : own.stop - 1], rows["as_end"][own.start : own.stop - 1]

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, WordVectors]]:
        subwords = list(map(self._split, sentences))
        for index, rows in encode_sentences(self._word_encoder, subwords, self._is_alone):
            yield index, WordVectors(rows["words"], subwords[index].word_shapes())

    @cached_property
    def _word_encoder(self) -> Graph:
        """The encoder as far up as the dependency head reads it."""
        if not self.config.lower_layers:
            return self._encoder
        content = apply_patch(self._model.read("lower_encoder"), self._model.read("encoder"))
        return Graph(self._model.file("lower_encoder"), content, self._encoder.tables)

    def _with_head(self, subwords: Sequence[Subwords]) -> Iterator[tuple[dict[int, slice], Arrays]]:
        """As `encode_batches`, with the head's rows too. Only a head that reads each word alone takes a whole batch."""
        head = self._heads.get("constituents")
        if self._has_context and head:
            for index, rows in encode_sentences(self._encoder, subwords):
                yield {index: slice(0, len(rows["words"]))}, rows | head(**rows, shapes=subwords[index].word_shapes())
        else:
            for places, rows in encode_batches(self._encoder, subwords, self._is_alone):
                yield places, rows | head(**rows) if head else rows

    def _encoded(
        self, sentence: Subwords, rows: Arrays, own: slice, tags: list[str], shortlist: Shortlist | None
    ) -> Encoded:
        """One sentence's share of a batch's rows and tags."""
        has_functions = self.config.functions and "fenceposts" in rows
        return Encoded(
            tuple(tags[own.start : own.stop - 2]),
            partial(self.label_scores, rows["as_start"][own], rows["as_end"][own]),
            partial(self._function_scores, rows["fenceposts"][own]) if has_functions else None,
            WordVectors(rows["words"][own], sentence.word_shapes()) if "words" in rows else None,
            shortlist,
        )

    def _shortlists(self, rows: Arrays, places: Collection[slice]) -> Sequence[Shortlist | None]:
        """For each sentence of a batch, the spans that the cheap score keeps, with the scores of their labels."""
        if self._shortlister is None:
            return [None] * len(places)
        # The spans of all the sentences stand in one array. Each has `counts` of them, from `firsts` up to `stops`.
        lengths = np.array([own.stop - own.start - 2 for own in places])
        counts = lengths * (lengths + 1) // 2
        stops = counts.cumsum()
        firsts, offsets = stops - counts, np.repeat([own.start for own in places], counts)
        starts, ends = (
            np.concatenate(side) + offsets for side in zip(*map(span_bounds, lengths.tolist()), strict=True)
        )
        is_kept = self._shortlister(**rows)["phrase_scores"][starts, ends] > 0
        is_kept[stops - 1] = True  # a whole sentence may need a label, however poor
        is_short = np.add.reduceat(is_kept, firsts, dtype=int) <= _MOST_SHORTLISTED * lengths
        [kept] = (is_kept & is_short.repeat(counts)).nonzero()
        label_scores = self.label_scores(rows["as_start"], rows["as_end"], starts[kept], ends[kept])
        spans, cuts = kept - firsts.repeat(counts)[kept], pairwise([0, *kept.searchsorted(stops).tolist()])
        return [
            Shortlist(spans[start:stop], label_scores[start:stop]) if start < stop else None for start, stop in cuts
        ]

    def label_scores(self, as_start: Scores, as_end: Scores, starts: Indices, ends: Indices) -> Scores:
        scores = np.empty((len(starts), len(self.config.labels)), np.float32)
        outputs = self._heads["spans"](as_start=as_start, as_end=as_end, starts=starts, ends=ends)
        scores[:, 0], scores[:, 1:] = 0, outputs["label_scores"]
        return scores

    def _function_scores(self, fenceposts: Scores, starts: Indices, ends: Indices, categories: Indices) -> Scores:
        graph = self._heads["functions"]
        return graph(fenceposts=fenceposts, starts=starts, ends=ends, categories=categories)["function_scores"]
