"""What parsing a sentence gives: plain data that pickles."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import starmap, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from nfc_cli.core.conllu.reading import parse_conllu
from nfc_cli.core.conllu.sentence import Sentence
from nfc_cli.core.conllu.writing import parsed_block
from nfc_cli.core.errors import InputError
from nfc_cli.core.trees.heads import head_words
from nfc_cli.core.trees.labels import function_tags, without_functions
from nfc_cli.core.trees.parse_records import RECORD_FORMAT
from nfc_cli.core.trees.tree import Phrase, Tree
from nfc_cli.core.version import VERSION

if TYPE_CHECKING:
    import pandas

DECIMALS = 4


@dataclass(frozen=True, slots=True)
class TaggedToken:
    """A word as it was written: the stretch of the sentence's text from `start` to `end`."""

    text: str
    tag: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Span:
    """A phrase over the tokens from `start` to `end`. `head` is the index of its head token."""

    label: str
    start: int
    end: int
    head: int
    confidence: float | None = None
    functions: tuple[str, ...] | None = None  # None unless they were asked for


class AnnotatedWord(NamedTuple):
    """A word as in CoNLL-U. `id` counts from 1 through the whole text, and `head` is an id, or 0 for a root."""

    id: int
    text: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    deprel: str
    start: int
    end: int
    sentence: int


class PlacedSentence(NamedTuple):
    sentence: Sentence
    bounds: tuple[tuple[int, int], ...]  # of each word, in the text

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.sentence.words]


@dataclass(frozen=True, slots=True)
class ScoredTree:
    tree: Tree
    score: float


class Origin(NamedTuple):
    """Where in a file a sentence was found."""

    file: str
    line: int | None  # None for the row of a file without text
    id: str | None = None
    fields: tuple[tuple[str, Any], ...] = ()
    starts_document: bool = False
    starts_paragraph: bool = False
    source: Sentence | None = None  # the CoNLL-U that it was read from


@dataclass(frozen=True, slots=True)
class Parse:
    """One sentence. `tree` is None if it was blank, was refused for the reason in `error`, or has only `words`."""

    text: str
    tree: Tree | None = None
    k_best: tuple[ScoredTree, ...] = ()
    offset: int | None = None  # where the sentence starts in running text
    error: str | None = None
    lang: str | None = None  # if a language was named, or left for nfc to find
    projected: bool = False  # whether the phrases were derived from the dependencies
    # Tokens and spans are built from these on demand, since most callers want only the tree.
    _bounds: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    _confidences: tuple[float, ...] = field(default=(), repr=False)
    _heads: tuple[int, ...] = field(default=(), repr=False)  # of projected phrases
    _has_functions: bool = field(default=False, repr=False)
    _sentences: tuple[PlacedSentence, ...] = field(default=(), repr=False)
    _model: str = field(default="", repr=False)  # its name, if dependencies were asked for
    _origin: Origin | None = field(default=None, repr=False)

    @property
    def file(self) -> str | None:
        """The file that the sentence was read from. Without one, `line`, `id` and `fields` are empty too."""
        return self._origin.file if self._origin else None

    @property
    def line(self) -> int | None:
        return self._origin.line if self._origin else None

    @property
    def id(self) -> str | None:
        """The id of the record that the sentence came from."""
        return self._origin.id if self._origin else None

    @property
    def fields(self) -> dict[str, Any]:
        """The further fields of its record that were asked for."""
        return dict(self._origin.fields) if self._origin else {}

    @property
    def tokens(self) -> tuple[TaggedToken, ...]:
        tagged = zip(self.tree.tags if self.tree else (), self._bounds, strict=True)
        return tuple(TaggedToken(self.text[start:end], tag, start, end) for tag, (start, end) in tagged)

    @property
    def spans(self) -> tuple[Span, ...]:
        """The phrases below TOP, parents first."""
        return tuple(Span(*phrase, *rest) for phrase, *rest in self._described_phrases())

    def _described_phrases(self) -> Iterable[tuple[Any, ...]]:
        """Each phrase with its head, confidence and functions."""
        if self.tree is None:
            return ()
        plain = without_functions(self.tree) if self._has_functions else self.tree
        functions = [function_tags(label) for label, _, _ in self.tree.phrases[1:]] if self._has_functions else []
        return zip_longest(plain.phrases[1:], self._heads or head_words(plain)[1:], self._confidences, functions)

    @property
    def words(self) -> tuple[AnnotatedWord, ...]:
        """The words with their dependencies. Empty unless dependencies were asked for."""
        words: list[AnnotatedWord] = []
        for number, placed in enumerate(self._sentences):
            before = len(words)
            for word, bounds in zip(placed.sentence.words, placed.bounds, strict=True):
                head = before + word.head if word.head else 0
                words.append(AnnotatedWord(len(words) + 1, *word[:5], head, word.relation, *bounds, number))
        return tuple(words)

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        """Its dependencies as `read_conllu` would give them."""
        return tuple(parse_conllu(self.to_conllu().split("\n"), "<parse>"))

    @property
    def _parser(self) -> str:
        return f"nfc {VERSION}, model {self._model}"

    def to_conllu(self, sent_id: str = "1", comments: Mapping[str, str] | None = None) -> str:
        """A block for each sentence, or none for a blank text. Of several, the ids end in `.1`, `.2` and so on."""
        if self.error or (self.tree and not self._sentences):
            raise InputError(self.error or "this parse has no dependencies; parse with dependencies=True")
        blocks = []
        for number, placed in enumerate(self._sentences, 1):
            own = f"{sent_id}.{number}" if len(self._sentences) > 1 else str(sent_id)
            blocks.append(parsed_block(placed.sentence, {"sent_id": own, **(comments or {})}, self._parser))
        return "".join(blocks)

    def span_text(self, span: Span) -> str:
        """The phrase as it was written."""
        return self.text[self._bounds[span.start][0] : self._bounds[span.end - 1][1]]

    def to_dict(self) -> dict[str, Any]:
        """What `nfc parse --format jsonl` writes."""
        record: dict[str, Any] = {"file": self.file, "line": self.line} if self._origin else {}
        optional = {"id": self.id, "fields": self.fields or None, "lang": self.lang, "offset": self.offset}
        record |= {name: value for name, value in optional.items() if value is not None}
        record |= {
            "text": self.text,
            "tree": str(self.tree) if self.tree else None,
            "tokens": [
                {"text": self.text[start:end], "tag": tag, "start": start, "end": end}
                for tag, (start, end) in zip(self.tree.tags if self.tree else (), self._bounds, strict=True)
            ],
            "spans": list(starmap(_span_record, self._described_phrases())),
        }
        if self.projected:
            record["projected"] = True
        if self._model:
            record["words"] = [word._asdict() for word in self.words]
        if self.k_best:
            record["k_best"] = [{"tree": str(one.tree), "score": round(one.score, DECIMALS)} for one in self.k_best]
        if self.error:
            record["error"] = self.error
        return record | {"format": RECORD_FORMAT}

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each of `spans`, with its text and its head's; or, if there is no tree, for each of `words`."""
        import pandas

        if self._sentences and not self.tree:
            return pandas.DataFrame(self.words)
        tokens = self.tokens
        rows = [
            (span.label, self.span_text(span), span.start, span.end, span.head, tokens[span.head].text)
            for span in self.spans
        ]
        frame = pandas.DataFrame(rows, columns=["label", "text", "start", "end", "head", "head_text"])
        if self._has_functions:
            frame["functions"] = ["-".join(span.functions or ()) for span in self.spans]
        return frame.assign(confidence=self._confidences) if self._confidences else frame

    def to_nltk(self) -> Any:
        """The tree as an `nltk.Tree`."""
        if self.tree is None:
            cause = "the model has only dependencies" if self._sentences else "the sentence is blank"
            raise InputError(self.error or f"{cause}, so it has no tree")
        return self.tree.to_nltk()

    def __str__(self) -> str:
        return str(self.tree) if self.tree else self.to_conllu() if self._sentences else ""

    def _repr_svg_(self) -> str | None:
        return self.tree._repr_svg_() if self.tree else None


def _span_record(
    phrase: Phrase, head: int, confidence: float | None, functions: tuple[str, ...] | None
) -> dict[str, Any]:
    record: dict[str, Any] = {"label": phrase[0], "start": phrase[1], "end": phrase[2], "head": head}
    if functions is not None:
        record["functions"] = list(functions)
    if confidence is not None:
        record["confidence"] = round(confidence, DECIMALS)
    return record
