"""Parsing a batch of passages in one language: splitting them, decoding, and assembling each Parse."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, chain, groupby, islice, repeat
from operator import itemgetter
from typing import TYPE_CHECKING

from nfc_cli.core.batches import batches
from nfc_cli.core.chart.chart import best_derivations
from nfc_cli.core.chart.constraints import Constraints
from nfc_cli.core.chart.k_best import k_best
from nfc_cli.core.conllu.multiwords import Segmented
from nfc_cli.core.errors import InputError
from nfc_cli.core.model.backend import Backend, WordVectors
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.parsing.calibration import confidences, temperatures
from nfc_cli.core.parsing.decoding import Decoded, as_leaves, decode
from nfc_cli.core.parsing.options import MAX_LINE_WORDS, ParseOptions
from nfc_cli.core.parsing.partial import Bracket, check_nesting, constraints_for, read_brackets
from nfc_cli.core.parsing.passages import Passage
from nfc_cli.core.parsing.postprocessing import join_parses, restyled
from nfc_cli.core.parsing.results import Origin, Parse, PlacedSentence, ScoredTree
from nfc_cli.core.parsing.segmenter import Segmenter
from nfc_cli.core.parsing.splitting import Stretch, split_passages, tokenise_spans
from nfc_cli.core.parsing.words import GivenWords, leaves_of
from nfc_cli.core.trees.escapes import unescape_brackets
from nfc_cli.core.trees.tree import ROOT, Tree

if TYPE_CHECKING:
    from nfc_cli.core.parsing.dependencies import DependencyParser

_RATED_WORDS = 400  # whose confidences are worked out together; more would not stay in the cache


@dataclass(frozen=True, slots=True)
class Pipeline:
    """What parses one language. If the back end has no phrases, they are projected from the dependencies."""

    backend: Backend
    language: str | None = None
    segmenter: Segmenter | None = None  # for the phrases, or for the dependencies if they come alone
    word_segmenter: Segmenter | None = None  # for the dependencies, if their treebank cuts words in another way
    splitter: Segmenter | None = None  # for the sentences of running text, if the `segmenter` finds only their tokens
    dependencies: "DependencyParser | None" = None
    dependencies_name: str = ""  # of the model that they come from
    names_language: bool = False  # in each parse


@dataclass(slots=True)
class _Sentence:
    """One sentence of a stretch, as the network is given it."""

    stretch: Stretch
    tokens: Segmented
    constraints: Constraints | None
    is_alone: bool  # in its stretch
    new_parse: Callable[..., Parse]  # makes a Parse that has the stretch's text and place


def parse_passages(
    pipeline: Pipeline, passages: Sequence[Passage], options: ParseOptions, file: str | None = None
) -> list[list[Parse]]:
    """The parses of each passage. A sentence that cannot be parsed gets an error, and does not disturb the others."""
    split = split_passages(passages, pipeline.segmenter, pipeline.language, pipeline.splitter)
    config, lang = pipeline.backend.config, pipeline.language if pipeline.names_language else None
    sentences: list[_Sentence] = []
    plans: list[slice | Parse] = []  # each stretch's sentences, or its parse if it has none
    for stretch in chain.from_iterable(split):
        origin = None if file is None else _origin(stretch, file)
        new_parse = partial(
            Parse, stretch.text, offset=stretch.offset, lang=lang, _origin=origin, _model=pipeline.dependencies_name
        )
        try:
            own = _prepare(stretch, config, options, is_file=file is not None)
        except InputError as error:
            plans.append(new_parse(error=error.message))
            continue
        plans.append(slice(len(sentences), len(sentences) + len(own)) if own else new_parse())
        for tokens, constraints in own:
            sentences.append(_Sentence(stretch, tokens, constraints, len(own) == 1, new_parse))
    parsed = _parse_sentences(pipeline, sentences, options)
    finished = (
        plan if isinstance(plan, Parse) else restyled(join_parses(parsed[plan], options.k_best), options)
        for plan in plans
    )
    return [list(islice(finished, len(stretches))) for stretches in split]


def _origin(stretch: Stretch, file: str) -> Origin:
    block, is_first = stretch.passage.block, stretch.is_first
    starts = (block.starts_document and is_first, block.is_running_text and is_first)
    return Origin(file, stretch.line or None, block.record_id, block.fields, *starts, block.source)


def _parse_sentences(pipeline: Pipeline, sentences: Sequence[_Sentence], options: ParseOptions) -> list[Parse]:
    backend, parser = pipeline.backend, pipeline.dependencies
    parsed: dict[int, Parse] = {}
    given = _given_words(pipeline, sentences) if parser else []

    def phrases_and_vectors() -> Iterator[tuple[int, WordVectors]]:
        """It puts the phrases into `parsed`, and yields the vectors that the dependencies need."""
        waiting = {index: one.forms for index, one in enumerate(given)}
        if options.constituents and backend.config.labels:
            leaves = [leaves_of(one.stretch.text, one.tokens) for one in sentences]
            words = [own.forms for own in leaves]
            shares_vectors = bool(waiting) and not backend.config.lower_layers
            for index, decoded, rated in _decoded(backend, sentences, words, options, shares_vectors):
                parsed[index] = sentences[index].new_parse(
                    decoded.tree(decoded.best, options.functions),
                    _best_distinct(decoded, options.k_best, options.functions) if options.k_best else (),
                    _bounds=tuple(leaves[index].bounds),
                    _confidences=rated,
                    _has_functions=options.functions,
                )
                if decoded.vectors and _encode_alike(waiting[index], words[index]):
                    del waiting[index]
                    yield index, decoded.vectors
        # Where the two treebanks cut a sentence into different words, the encoder must see it twice.
        if indices := list(waiting):
            yield from ((indices[place], vectors) for place, vectors in backend.word_vectors(list(waiting.values())))

    if not parser:
        list(phrases_and_vectors())
        return [parsed[index] for index in range(len(sentences))]
    annotated = parser.annotate([one.words for one in given], phrases_and_vectors(), pipeline.language, options.keep)
    parses = []
    for index, (sentence, words) in enumerate(zip(sentences, annotated, strict=True)):
        own = given[index].placed(words)
        parse = parsed.get(index) or (_projected(sentence, own) if options.constituents else None)
        parses.append(replace(parse, _sentences=(own,)) if parse else sentence.new_parse(_sentences=(own,)))
    return parses


def _given_words(pipeline: Pipeline, sentences: Sequence[_Sentence]) -> list[GivenWords]:
    tokens = [sentence.tokens for sentence in sentences]
    if pipeline.word_segmenter:
        # What the splitter found serves, since it is then the same segmenter.
        tokens = [sentence.stretch.first_tokens or sentence.tokens for sentence in sentences]
        raw = [at for at, one in enumerate(sentences) if one.stretch.passage.is_raw and not one.stretch.first_tokens]
        spans = [(sentences[index].stretch.text, tokens[index].start, tokens[index].end) for index in raw]
        for index, own in zip(raw, tokenise_spans(spans, pipeline.word_segmenter, pipeline.language), strict=True):
            tokens[index] = own or tokens[index]
    return [GivenWords(sentence.stretch, own) for sentence, own in zip(sentences, tokens, strict=True)]


def _encode_alike(forms: Sequence[str], words: Sequence[str]) -> bool:
    """Whether two lists of words give the encoder the same input. It sees brackets unescaped."""
    return forms == words or list(map(unescape_brackets, forms)) == list(map(unescape_brackets, words))


def _prepare(
    stretch: Stretch, config: ModelConfig, options: ParseOptions, is_file: bool
) -> list[tuple[Segmented, Constraints | None]]:
    block = stretch.passage.block
    if block.error:
        raise InputError(block.error)
    if block.words and "" in block.words:
        raise InputError(f"word {block.words.index('')} is an empty string; remove it")
    pieces, brackets = stretch.sentences, list(stretch.passage.brackets)
    if block.kind == "partial" and pieces:
        tokens, brackets = read_brackets(pieces[0])
        pieces = [tokens] if tokens else []
    sentences = []
    for tokens, own in _share_brackets(stretch.text, pieces, brackets):
        if (words := len(tokens)) > options.max_words:
            problem = f"the sentence has {words:,} words, more than {options.max_words:,}"
            raise InputError(f"{problem}; {_advice_if_long(block.kind, is_file)}")
        constraints = constraints_for(own, len(leaves_of(stretch.text, tokens)), config.labels) if own else None
        sentences.append((tokens, constraints))
    if (words := sum(map(len, pieces))) > MAX_LINE_WORDS:
        advice = "parse it as running text, with --input text or parse_text"
        raise InputError(f"the line's sentences have {words:,} words, more than {MAX_LINE_WORDS:,}; {advice}")
    return sentences


def _advice_if_long(kind: str, is_file: bool) -> str:
    if not is_file:
        return "split it, or raise max_words"
    ways = {"words": "", "line": "split it, use --input text for running text, or "}
    return ways.get(kind, "split it, or ") + "raise --max-words"


def _share_brackets(
    text: str, pieces: list[Segmented], brackets: list[Bracket]
) -> list[tuple[Segmented, list[Bracket]]]:
    """Each sentence with its brackets, counted from its own first leaf. A bracket over two sentences makes them one."""
    if not brackets:
        return [(piece, []) for piece in pieces]
    ends = list(accumulate(len(leaves_of(text, piece)) for piece in pieces))
    check_nesting([(start, end) for _, start, end in brackets], ends[-1] if ends else 0)
    groups, tokens, first = [], [], 0
    for piece, last in zip(pieces, ends, strict=True):
        tokens += piece.tokens()
        if not any(start < last < end for _, start, end in brackets):
            own = [(label, i - first, j - first) for label, i, j in brackets if first <= i < last]
            groups.append((Segmented.of(tokens), own))
            tokens, first = [], last
    return groups


def _projected(sentence: _Sentence, placed: PlacedSentence) -> Parse:
    from nfc_cli.core.parsing.projection import over_leaves, project  # most runs never need it

    text, words = sentence.stretch.text, placed.sentence.words
    leaves = leaves_of(text, sentence.tokens)
    # The words of one leaf all have its bounds.
    tags = [[word.upos for word, _ in own] for _, own in groupby(zip(words, placed.bounds, strict=True), itemgetter(1))]
    phrases = over_leaves(project(words), list(map(len, tags)))
    tree = Tree(
        tuple(as_leaves(leaves.forms)),
        tuple(as_leaves(["+".join(own) for own in tags])),
        ((ROOT, 0, len(leaves)), *(phrase[:3] for phrase in phrases)),
    )
    bounds, heads = tuple(leaves.bounds), tuple(phrase.head for phrase in phrases)
    return sentence.new_parse(tree, projected=True, _bounds=bounds, _heads=heads)


def _decoded(
    backend: Backend, sentences: Sequence[_Sentence], words: list[list[str]], options: ParseOptions, keep_vectors: bool
) -> Iterator[tuple[int, Decoded, tuple[float, ...]]]:
    """Each sentence's index and chart, with the confidences of its tree if they were asked for."""
    calibration, constraints = backend.config.calibration, [one.constraints for one in sentences]
    wanted = temperatures(calibration) if options.confidence else ()
    # The marginals stay those of all trees, whichever were allowed to win, since the calibration was fitted on those.
    found = (
        (index, decoded if sentences[index].is_alone else _as_one_phrase(decoded, bool(options.k_best)))
        for index, decoded in decode(backend, words, constraints, keep_vectors, wanted, options.functions)
    )
    for batch, _ in batches(found, _RATED_WORDS, lambda one: one[1].chart.length):
        indices, results = zip(*batch, strict=True)
        yield from zip(indices, results, confidences(results, calibration) if wanted else repeat(()), strict=False)


def _as_one_phrase(decoded: Decoded, needs_chart: bool) -> Decoded:
    """The best tree with one phrase over all the words, as a sentence needs if it shares its root with others."""
    chart = decoded.chart
    is_one_phrase = any(chart.ends[span] - chart.starts[span] == chart.length for span, _ in decoded.best[:1])
    if is_one_phrase and not needs_chart:
        return decoded
    chart = chart.with_labelled_root()
    return replace(decoded, chart=chart, best=decoded.best if is_one_phrase else best_derivations([chart])[0])


def _best_distinct(decoded: Decoded, k: int, functions: bool) -> tuple[ScoredTree, ...]:
    """The k best trees. CKY's tree comes first, even where another ties with it."""
    ranked = list(k_best(decoded.chart, k))
    others = [(score, derivation) for score, derivation in ranked if derivation != decoded.best]
    chosen = [(ranked[0][0], decoded.best), *others[: k - 1]]
    return tuple(ScoredTree(decoded.tree(derivation, functions), score) for score, derivation in chosen)
