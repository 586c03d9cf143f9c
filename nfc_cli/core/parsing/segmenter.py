"""What splits text into sentences and tokens, and the rules that do so."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from nfc_cli.core.conllu.multiwords import Contractions, Segmented
from nfc_cli.core.text.sentences import split_sentences
from nfc_cli.core.text.tokens import forms_and_bounds


class Segmenter(Protocol):
    def segment(
        self, texts: Sequence[str], language: str | None, *, one_sentence: bool = False
    ) -> list[list[Segmented]]:
        """The sentences of each text, whatever else is in the batch. None of them is empty.

        With `one_sentence`, each text is known to be a single sentence, and only its tokens are sought.
        """


@dataclass(frozen=True, slots=True)
class RuleSegmenter:
    """A phrase head's treebank may join `compounds`, and a dependency head's may split `contractions`."""

    tokeniser: str
    compounds: tuple[str, ...] = ()
    contractions: Contractions | None = None

    def segment(
        self, texts: Sequence[str], language: str | None, *, one_sentence: bool = False
    ) -> list[list[Segmented]]:
        segmented = []
        for text in texts:
            spans = [(0, len(text))] if one_sentence else split_sentences(text, language)
            segmented.append([tokens for span in spans if (tokens := self._tokens(text, *span))])
        return segmented

    def _tokens(self, text: str, start: int, end: int) -> Segmented:
        sentence = text[start:end]
        tokens = Segmented(*forms_and_bounds(sentence, self.tokeniser, self.compounds))
        return (self.contractions.applied(sentence, tokens) if self.contractions else tokens).shifted(start)
