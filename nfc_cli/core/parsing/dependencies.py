"""From sentences' word vectors to their lemmas, tags, features and dependency trees."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from nfc_cli.core.chart.cky import Indices
from nfc_cli.core.conllu.sentence import Word
from nfc_cli.core.lexicon.lexicon import Lexicon, read_lexicon
from nfc_cli.core.model.backend import WordVectors
from nfc_cli.core.model.dependency_classes import CLASSES_KEY, UNTAUGHT, DependencyClasses, spelling_rows
from nfc_cli.core.model.folder import Model
from nfc_cli.core.parsing.dependency_decoding import LanguageInventory, decode

if TYPE_CHECKING:
    from nfc_cli.core.model.runtime import Arrays, Graph

# The rows of a batch. An LSTM gains from many sentences, but their scores leave the cache.
_BATCH_ROWS, _ROWS_IF_SINGLY = 1536, 256
_FORM = attrgetter("form")


class DependencyParser:
    """Runs a dependency head's int8 graph and decodes it. That is always on the CPU, even with the encoder on a GPU."""

    def __init__(self, graph: "Graph", lexicon_of: Callable[[str], Lexicon | None], language: str | None) -> None:
        """`lexicon_of` takes the keys of the classes' languages. `language` is that of a head that learnt only one."""
        self._graph, self._lexicon_of, self._language = graph, lexicon_of, language
        self.classes = DependencyClasses.from_json(graph.metadata[CLASSES_KEY])
        self._takes_batches = "steps" in graph.inputs
        self._inventory = cache(self._open_inventory)

    @classmethod
    def of(cls, model: Model) -> "DependencyParser":
        from nfc_cli.core.model.runtime import Graph  # a process that only feeds workers never needs ONNX Runtime

        graph, language = Graph(model.checked_file("dependencies")), model.config.language
        if "lexicon" not in model.files:
            return cls(graph, lambda _: None, language)
        return cls(graph, partial(read_lexicon, model.read("lexicon")), language)

    def annotate(
        self,
        sentences: Sequence[Sequence[Word]],
        vectors: Iterable[tuple[int, WordVectors]],
        language: str | None = None,
        keep: Collection[str] = (),
    ) -> list[tuple[Word, ...]]:
        """Fill in every column but FORM and MISC. `vectors` has each sentence's index and vectors, in any order.

        `language` matters only to a head that learnt several. `keep` names CoNLL-U's columns in lower case, such as
        `upos` or `deprel`. What the sentence has in those stays too, and the other columns are chosen to suit it.
        """
        inventory = self._inventory(language if len(self.classes.languages) > 1 else self._language)
        treebank = np.array(self.classes.of(language).rows, np.int64)
        annotated: dict[int, tuple[Word, ...]] = {}
        for batch in _batches(vectors, _BATCH_ROWS if self._takes_batches else _ROWS_IF_SINGLY):
            given = [sentences[index] for index in batch]
            outputs = self._scores(given, list(batch.values()), treebank)
            annotated.update(zip(batch, decode(given, outputs, inventory, keep), strict=True))
        return [annotated[index] for index in range(len(sentences))]

    def _scores(
        self, sentences: Sequence[Sequence[Word]], vectors: Sequence[WordVectors], treebank: Indices
    ) -> "Arrays":
        """The graph's rows for one sentence after another."""
        if not self._takes_batches and len(sentences) > 1:
            each = [self._scores([words], [own], treebank) for words, own in zip(sentences, vectors, strict=True)]
            return {name: np.concatenate([outputs[name] for outputs in each]) for name in self._graph.widths}
        layout = _layout(np.array([len(words) + 2 for words in sentences])) if self._takes_batches else {}
        return self._graph(
            words=np.concatenate([one.words for one in vectors], dtype=np.float32),
            shapes=np.concatenate([one.shapes for one in vectors]),
            spellings=spelling_rows(*(map(_FORM, words) for words in sentences)),
            treebank=treebank,
            **layout,
        )

    def _open_inventory(self, language: str | None) -> LanguageInventory:
        key = language if language and language in self.classes.languages else UNTAUGHT
        return LanguageInventory(self.classes, language, self._lexicon_of(key) or Lexicon())


def _batches(vectors: Iterable[tuple[int, WordVectors]], rows: int) -> Iterator[dict[int, WordVectors]]:
    """Group sentences into batches of at most `rows` rows after padding. A longer sentence goes alone."""
    batch: dict[int, WordVectors] = {}
    longest = 0
    for index, own in vectors:
        longest = max(longest, len(own.shapes))
        if batch and (len(batch) + 1) * longest > rows:
            yield batch
            batch, longest = {}, len(own.shapes)
        batch[index] = own
    if batch:
        yield batch


def _layout(lengths: Indices) -> dict[str, Indices]:
    """The inputs that tell the graph where its sentences lie. One that has ended reads its last row again."""
    ends = lengths.cumsum()
    rows, starts, sentence = np.arange(ends[-1]), ends - lengths, np.repeat(np.arange(len(lengths)), lengths)
    taken = np.minimum(np.arange(lengths.max())[:, None], lengths - 1)
    before, after = rows - starts[sentence], ends[sentence] - 1 - rows
    return {
        "steps": np.array((starts + taken, ends - 1 - taken)),
        "turns": np.array((before, after)) * len(lengths) + sentence,
        "heads": rows[after > 0],
        "dependents": rows[(before > 0) & (after > 0)],
    }
