"""What parsing a sentence gives: plain data that pickles."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from nfc_cli.core.errors import InputError
from nfc_cli.core.trees.heads import head_words
from nfc_cli.core.trees.tree import Tree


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


@dataclass(frozen=True, slots=True)
class ScoredTree:
    tree: Tree
    score: float


@dataclass(frozen=True, slots=True)
class Parse:
    """One sentence. `tree` is None if it was blank, or was refused for the reason in `error`."""

    text: str
    tree: Tree | None = None
    k_best: tuple[ScoredTree, ...] = ()
    offset: int | None = None  # where the sentence starts in running text
    error: str | None = None
    # Tokens and spans are built from these on demand, since most callers want only the tree.
    _bounds: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    _confidences: tuple[float, ...] = field(default=(), repr=False)

    @property
    def tokens(self) -> tuple[TaggedToken, ...]:
        tagged = zip(self.tree.tags if self.tree else (), self._bounds, strict=True)
        return tuple(TaggedToken(self.text[start:end], tag, start, end) for tag, (start, end) in tagged)

    @property
    def spans(self) -> tuple[Span, ...]:
        """The phrases below TOP, parents first."""
        if self.tree is None:
            return ()
        heads = head_words(self.tree)[1:]
        described = zip_longest(self.tree.phrases[1:], heads, self._confidences)
        return tuple(Span(label, start, end, head, confidence) for (label, start, end), head, confidence in described)

    def span_text(self, span: Span) -> str:
        """The phrase as it was written."""
        return self.text[self._bounds[span.start][0] : self._bounds[span.end - 1][1]]

    def to_nltk(self) -> Any:
        """The tree as an `nltk.Tree`."""
        if self.tree is None:
            raise InputError(self.error or "the sentence is blank, so it has no tree")
        return self.tree.to_nltk()

    def __str__(self) -> str:
        return str(self.tree or "")

    def _repr_svg_(self) -> str | None:
        return self.tree._repr_svg_() if self.tree else None
