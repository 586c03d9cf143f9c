"""Sentences in, parses out, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from nfc_cli.core.chart.constraints import Constraints
from nfc_cli.core.chart.k_best import k_best
from nfc_cli.core.errors import InputError
from nfc_cli.core.model.backend import Backend
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.parsing.calibration import confidences
from nfc_cli.core.parsing.decoding import Decoded, decode
from nfc_cli.core.parsing.inputs import Passage
from nfc_cli.core.parsing.options import ParseOptions
from nfc_cli.core.parsing.partial import constraints_for, read_brackets
from nfc_cli.core.parsing.results import Parse, ScoredTree
from nfc_cli.core.text.tokens import Token, tokenise


@dataclass(frozen=True, slots=True)
class _Ready:
    """A passage that the network should see."""

    position: int
    tokens: Sequence[Token]
    constraints: Constraints | None


def parse_passages(backend: Backend, passages: Sequence[Passage], options: ParseOptions) -> list[Parse]:
    """One Parse a passage. One that cannot be parsed gets an error, and does not disturb the others."""
    parses: dict[int, Parse] = {}
    ready = []
    for position, passage in enumerate(passages):
        try:
            tokens, constraints = _prepare(passage, backend.config, options)
        except InputError as error:
            parses[position] = Parse(passage.text, offset=passage.offset, error=error.message)
            continue
        if tokens:
            ready.append(_Ready(position, tokens, constraints))
        else:
            parses[position] = Parse(passage.text, offset=passage.offset)
    words = [[token.text for token in one.tokens] for one in ready]
    for index, decoded in decode(backend, words, [one.constraints for one in ready]):
        one = ready[index]
        parses[one.position] = Parse(
            passages[one.position].text,
            decoded.tree(decoded.best),
            _best_distinct(decoded, options.k_best) if options.k_best else (),
            passages[one.position].offset,
            _bounds=tuple((token.start, token.end) for token in one.tokens),
            _confidences=tuple(confidences(decoded, backend.config.calibration)) if options.confidence else (),
        )
    return [parses[position] for position in range(len(passages))]


def _prepare(passage: Passage, config: ModelConfig, options: ParseOptions) -> tuple[list[Token], Constraints | None]:
    if passage.error:
        raise InputError(passage.error)
    tokens = tokenise(passage.text, options.tokeniser) if passage.words is None else _joined_tokens(passage.words)
    brackets = list(passage.brackets)
    if options.partial:
        tokens, brackets = read_brackets(tokens)
    if len(tokens) > options.max_words:
        raise InputError(f"the sentence has {len(tokens):,} words, more than {options.max_words:,}; {options.if_long}")
    return tokens, constraints_for(brackets, len(tokens), config.labels) if brackets else None


def _joined_tokens(words: Sequence[str]) -> list[Token]:
    """Words with their places in the text that joins them with spaces."""
    tokens: list[Token] = []
    start = 0
    for word in words:
        if not word:
            raise InputError(f"word {len(tokens)} is an empty string; remove it")
        tokens.append(Token(word, start, start + len(word)))
        start += len(word) + 1
    return tokens


def _best_distinct(decoded: Decoded, k: int) -> tuple[ScoredTree, ...]:
    """CKY's tree comes first, even where another ties with it."""
    ranked = list(k_best(decoded.chart, k))
    others = [(score, derivation) for score, derivation in ranked if derivation != decoded.best]
    chosen = [(ranked[0][0], decoded.best), *others[: k - 1]]
    return tuple(ScoredTree(decoded.tree(derivation), score) for score, derivation in chosen)
