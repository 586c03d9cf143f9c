"""Sentences as CoreNLP sees them: one list of tokens, which the tree and the dependencies share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nfc_cli.core.conllu.sentence import MultiwordToken, Sentence, Word
from nfc_cli.core.errors import InputError
from nfc_cli.core.parsing.heads import ENGLISH
from nfc_cli.core.parsing.options import ParseOptions
from nfc_cli.core.parsing.passages import Passage, given_words
from nfc_cli.core.parsing.pipeline import LoadedModels
from nfc_cli.core.parsing.results import Parse
from nfc_cli.core.parsing.splitting import split_passages
from nfc_cli.core.parsing.words import leaves_of
from nfc_cli.core.trees.tree import Tree
from nfc_cli.server.worker import Parsed


class Token(NamedTuple):
    """A word and its place in the request's text, in code points."""

    word: str
    start: int
    end: int


@dataclass(slots=True)
class Annotated:
    """One sentence, with whatever the parser gave for it."""

    tokens: list[Token]
    line: int
    tree: Tree | None = None
    dependencies: Parse | None = None  # whose one sentence has a word for each token

    @property
    def words(self) -> Sequence[Word]:
        return self.dependencies._sentences[0].sentence.words if self.dependencies else ()

    @property
    def tags(self) -> Sequence[str]:
        return self.tree.tags if self.tree else [word.upos if word.xpos == "_" else word.xpos for word in self.words]


def tokenised(parsed: Parsed, loaded: LoadedModels, options: ParseOptions, splits_words: bool) -> Iterator[Annotated]:
    """Tokens and sentences alone, which need no parse."""
    for passage, _ in parsed:
        pipeline = loaded.pipeline(passage.language, options, passage.is_raw)
        for stretch in split_passages([passage], pipeline.segmenter, passage.language, pipeline.splitter)[0]:
            _refuse(passage.block.error, stretch.line)
            cut = (own if splits_words else leaves_of(stretch.text, own) for own in stretch.sentences)
            words = [word for own in cut for word in zip(own.forms, own.bounds, strict=True)]
            if words:
                first = _offset(passage, stretch.offset)
                yield Annotated([Token(form, first + start, first + end) for form, (start, end) in words], stretch.line)


def annotated(parsed: Parsed, loaded: LoadedModels, options: ParseOptions, splits_words: bool) -> list[Annotated]:
    """The parsed sentences, each with one list of tokens for both its tree and its dependencies.

    Where the two cut a sentence into different words, one is parsed again on the other's words. The tree's words win,
    unless the tree is projected, or the request `splits_words` as UD does and the language is not English.
    """
    sentences: list[Annotated] = []
    again: dict[ParseOptions, list[tuple[Annotated, Passage]]] = {}
    for passage, parse in ((passage, parse) for passage, parses in parsed for parse in parses):
        _refuse(parse.error, passage.block.line)
        if not (parse.tree or parse._sentences):
            continue
        first = _offset(passage, parse.offset)
        leaves = [Token(parse.text[start:end], first + start, first + end) for start, end in parse._bounds]
        words = [
            Token(form if passage.is_raw else parse.text[start:end], first + start, first + end)
            for placed in parse._sentences
            for form, (start, end) in zip(placed.forms, placed.bounds, strict=True)
        ]
        takes_words = not leaves or (words and (parse.projected or (splits_words and passage.language != ENGLISH)))
        sentence = Annotated(words if takes_words else leaves, passage.block.line, parse.tree, parse if words else None)
        sentences.append(sentence)
        differ = bool(leaves and words) and [one[1:] for one in leaves] != [one[1:] for one in words]
        needs_tree = differ and bool(takes_words)
        needs_dependencies = (differ and not takes_words) or len(parse._sentences) > 1  # a sentence has one root
        if needs_tree or needs_dependencies:
            block = given_words([token.word for token in sentence.tokens])
            given = Passage(replace(block, source=_as_one(parse) if takes_words else None), passage.language)
            wanted = replace(options, constituents=needs_tree, dependencies=needs_dependencies)
            again.setdefault(wanted, []).append((sentence, given))
    for wanted, pairs in again.items():
        for (sentence, _), parse in zip(pairs, loaded.parse(None, [given for _, given in pairs], wanted), strict=True):
            _refuse(parse.error, sentence.line)
            sentence.tree = parse.tree or sentence.tree
            sentence.dependencies = parse if parse._sentences else sentence.dependencies
    return sentences


def _as_one(parse: Parse) -> Sentence:
    """The sentences of a line together, with their spacing and their multiword tokens."""
    words: list[Word] = []
    multiwords: list[MultiwordToken] = []
    for sentence in (placed.sentence for placed in parse._sentences):
        shift = len(words)
        multiwords += (one._replace(start=one.start + shift, end=one.end + shift) for one in sentence.multiwords)
        words += sentence.words
    return Sentence(tuple(words), {}, "", 0, tuple(multiwords))


def _offset(passage: Passage, of_sentence: int | None) -> int:
    """Where a sentence starts in the request's text: at its own offset in running text, or else at its block's."""
    return (passage.block.offset or 0) if of_sentence is None else of_sentence


def _refuse(error: str | None, line: int) -> None:
    """Fail the whole request. CoreNLP's format has no place for one sentence's error, and a gap would go unnoticed."""
    if error:
        raise InputError(f"in the text from line {line}: {error.replace('max_words', '--max-words')}")
