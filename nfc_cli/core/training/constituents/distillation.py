"""Distillation: one model or several as a teacher, and a cache of its parses."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from nfc_cli.core.chart.cky import Indices, Scores
from nfc_cli.core.errors import NfcError
from nfc_cli.core.model.backend import Encoded, SpanScorer
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.folder import open_model
from nfc_cli.core.model.loading import fetch_encoder, load_backend
from nfc_cli.core.parsing.decoding import Decoded, decode
from nfc_cli.core.parsing.pipeline import load_neural_segmenter
from nfc_cli.core.parsing.requirements import require_constituents
from nfc_cli.core.parsing.segmenter import RuleSegmenter
from nfc_cli.core.progress import Observer
from nfc_cli.core.training.caches import Store, key_of
from nfc_cli.core.trees.tree import Tree

_SPANS_PER_WORD = 2
LABELS_PER_SPAN = 4
_SMALLEST = 1e-30
_FORMAT_VERSION = 1
_CHUNK = 1024  # sentences parsed at a time: enough that most have a batch of their own length


@dataclass(frozen=True, slots=True)
class SoftTargets:
    """The teacher's likeliest labels on the spans that it finds most like phrases. Other labels share what is left."""

    spans: NDArray[np.int32]  # (spans,), indices into span_bounds
    labels: NDArray[np.int32]  # (spans, few)
    probabilities: NDArray[np.float32]  # (spans, few)


def temperature(config: ModelConfig) -> float:
    """The divisor that turns a model's scores into log probabilities. The margin loss gives them no scale."""
    return config.calibration[0] if config.calibration else 1.0


class Teacher:
    """An ensemble whose scores are the logs of its members' mean probabilities.

    Tags and function tags come from the first member alone.
    """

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

    def encode(
        self, sentences: Sequence[Sequence[str]], keep_vectors: bool = False, functions: bool = True
    ) -> list[Encoded]:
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


@dataclass(frozen=True, slots=True)
class TeacherParse:
    tree: Tree  # with function tags, if the teacher has them
    soft: SoftTargets  # the labels are numbered as the teacher numbers them


class CachedTeacher:
    """Parses each sentence once. Later runs and other processes read the parse back from the cache."""

    def __init__(self, names: Sequence[str], device: str, observer: Observer) -> None:
        models = [open_model(name, observer) for name in names]
        for model, name in zip(models, names, strict=True):
            require_constituents(model, name)
            fetch_encoder(model, observer, device=device)
        self._teacher, self._observer = Teacher([load_backend(model, device) for model in models]), observer
        self.config = config = self._teacher.config
        self._segmenter = (
            load_neural_segmenter(models[0], None, {})
            if config.segmenter
            else RuleSegmenter(config.tokeniser or "whitespace", config.compounds)
        )
        self._store = Store("lessons", "-".join([str(_FORMAT_VERSION), device, *(one.fingerprint for one in models)]))

    def sentences(self, line: str) -> list[list[str]]:
        """The words of each sentence in a line of raw text."""
        config = self.config
        is_split = not (config.segmenter or config.tokeniser)
        [sentences] = self._segmenter.segment([line], config.language, one_sentence=is_split)
        return [sentence.forms for sentence in sentences]

    def prepare(self, sentences: Iterable[Sequence[str]], rank: int = 0, processes: int = 1) -> list[bytes]:
        """Parse this process's share of the sentences that the cache lacks, and return every sentence's key.

        Wait for the other processes before reading a parse.
        """
        keys: list[bytes] = []
        remaining = iter(sentences)
        while chunk := list(islice(remaining, _CHUNK)):
            keyed = [(key_of(json.dumps(words).encode()), words) for words in chunk]
            keys += (key for key, _ in keyed)
            new = list({key: words for key, words in keyed[rank::processes] if key not in self._store}.items())
            taught = self._teacher.teach([words for _, words in new])
            self._store.add((new[index][0], _packed(tree, soft)) for index, tree, soft in taught)
            self._observer.progress(len(keys), None, f"the teacher has read {len(keys):,} sentences")
        return keys

    def __getitem__(self, key: bytes) -> TeacherParse:
        record = self._store.get(key)
        if record is None:
            raise NfcError("the teacher's results are not here; all processes must share this cache", self._store.file)
        head, _, arrays = record.partition(b"\n")
        words, tags, phrases, few = json.loads(head)
        table = np.frombuffer(arrays, "<i4").reshape(-1, 1 + 2 * few)
        soft = SoftTargets(table[:, 0], table[:, 1 : 1 + few], table[:, 1 + few :].view("<f4"))
        return TeacherParse(Tree(tuple(words), tuple(tags), tuple(map(tuple, phrases))), soft)


def _packed(tree: Tree, soft: SoftTargets) -> bytes:
    table = np.column_stack((soft.spans, soft.labels, soft.probabilities.astype("<f4").view("<i4"))).astype("<i4")
    return json.dumps([tree.words, tree.tags, tree.phrases, soft.labels.shape[1]]).encode() + b"\n" + table.tobytes()
