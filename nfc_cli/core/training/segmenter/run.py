"""The last stage of a run on a frozen encoder: give the model a segmenter, if that does better than the rules."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from nfc_cli.core.conllu.multiwords import Contractions, folded
from nfc_cli.core.model.cached_encoder import CachedEncoder
from nfc_cli.core.model.config import SegmenterHead
from nfc_cli.core.model.dependency_classes import UNTAUGHT
from nfc_cli.core.model.folder import Model, write_model
from nfc_cli.core.model.frozen import TOKENIZER, ready_encoder
from nfc_cli.core.model.runtime import Graph
from nfc_cli.core.model.subwords import SubwordSplitter
from nfc_cli.core.parsing.neural_segmenter import NeuralSegmenter
from nfc_cli.core.parsing.segmenter import RuleSegmenter, Segmenter
from nfc_cli.core.training.caches import VectorCache
from nfc_cli.core.training.run import TrainingRun
from nfc_cli.core.training.segmenter.learning import SegmenterTrainer
from nfc_cli.core.training.segmenter.texts import GoldPassage, TokenisedTreebank, passages

_LAYER, _RECURRENT_LAYERS, _RECURRENT_SIZE, _WINDOW = 4, 2, 192, 126
_WORDS_A_SENTENCE = 4  # a point of word F1 is worth so many of sentence F1
_LEAST_GAIN = 0.5  # in word F1; the rules are much faster, so they stay unless they are clearly worse
_Sentence = Sequence[tuple[int, Sequence[str]]]  # the start of each token, and its words


def wants_segmenter(model: Model, run: TrainingRun) -> bool:
    return bool(run.recipe.segmenter_epochs and model.config.architecture.frozen)


def add_segmenter(
    model: Model,
    train: Sequence[TokenisedTreebank],
    dev: Sequence[TokenisedTreebank],
    contractions: Contractions | None,
    parent: bytes | None,
    run: TrainingRun,
) -> None:
    """Train a segmenter, and store it in the model if it beats the rules on dev.

    `contractions` are what the rules would use. `parent` is the graph of a segmenter to go on from.
    """
    config, recipe, observer = model.config, run.recipe, run.observer
    is_multilingual = train[0].language != UNTAUGHT
    rules = (
        RuleSegmenter(config.tokeniser, config.compounds, contractions)
        if config.tokeniser and not is_multilingual
        else None
    )
    shape, texts = config.architecture, defaultdict[str, list[GoldPassage]](list)
    for source in dev:
        texts[source.language] += passages(source.sentences, np.random.default_rng(0), varied=False)
    by_rules = rules and segmentation_scores(rules, texts)
    parts = {part: model.read(part) for part in model.files if part != "segmenter"}
    if by_rules and _gain({"Words": 100, "Sentences": 100}, by_rules) < _LEAST_GAIN:
        observer.note(f"no segmenter is needed: on dev, the rules have {_listed(by_rules)}")
        write_model(model.path, replace(config, segmenter=None), parts)
        return
    if run.is_out_of_time():
        return
    head = SegmenterHead(
        layer=min(_LAYER, shape.encoder["num_hidden_layers"]),
        recurrent_layers=_RECURRENT_LAYERS,
        recurrent_size=_RECURRENT_SIZE,
        window=min(_WINDOW, config.subwords.window - 2),
        languages=tuple(sorted({source.language for source in train} - {UNTAUGHT})),
        about={"licence": recipe.licence},
    )
    entry, width = ready_encoder(shape, model.read("peaks"), observer), shape.encoder["hidden_size"]
    split = SubwordSplitter((entry / TOKENIZER).read_text(encoding="utf-8"), config.subwords)
    encoder = CachedEncoder(entry, width, head.layer)
    vectors = VectorCache(f"{entry.name}-layer-{head.layer}", encoder, width)
    graph = SegmenterTrainer(head, shape, train, split, recipe).learn(vectors, parent, observer, run.is_out_of_time)
    if graph is None:
        observer.announce("stopped at the time limit, before the segmenter was trained; --resume trains it")
        return
    scores = segmentation_scores(NeuralSegmenter(head, Graph(Path("segmenter"), graph), encoder, split), texts)
    observer.note(
        f"on dev, the segmenter has {_listed(scores)}" + (f"; the rules {_listed(by_rules)}" if by_rules else "")
    )
    if by_rules and _gain(scores, by_rules) < _LEAST_GAIN:
        observer.note("the model keeps the rules, which are faster")
        write_model(model.path, replace(config, segmenter=None), parts)
    else:
        head = replace(head, about=head.about | {"dev": scores})
        write_model(model.path, replace(config, segmenter=head), parts | {"segmenter": graph})


def _gain(new: dict[str, float], old: dict[str, float]) -> float:
    return new["Words"] - old["Words"] + (new["Sentences"] - old["Sentences"]) / _WORDS_A_SENTENCE


def _listed(scores: dict[str, float]) -> str:
    return f"F1 {scores['Words']:.2f} on words and {scores['Sentences']:.2f} on sentences"


def segmentation_scores(segmenter: Segmenter, languages: Mapping[str, Sequence[GoldPassage]]) -> dict[str, float]:
    """The F1 of words and of sentences, in per cent, as a mean over languages."""
    each = [_scores(segmenter, passages, language) for language, passages in languages.items()]
    return {name: round(fmean(one[name] for one in each), 2) for name in each[0]}


def _scores(segmenter: Segmenter, passages: Sequence[GoldPassage], language: str) -> dict[str, float]:
    """The F1 of words and of sentences. A word is right if its form and its token's start are."""
    found = segmenter.segment([passage.text for passage in passages], language or None)
    gold = [[[(start, token.words) for start, token in one] for one in passage.sentences] for passage in passages]
    test = [[[(token[0][1], [word[0] for word in token]) for token in one.tokens()] for one in own] for own in found]
    (gold_words, gold_sentences), (words, sentences) = _units(gold), _units(test)
    return {"Words": _f1(gold_words, words), "Sentences": _f1(gold_sentences, sentences)}


def _units(passages: Sequence[Sequence[_Sentence]]) -> tuple[set[object], set[object]]:
    """The words and the sentences, each with the number of its passage."""
    numbered = [(number, sentence) for number, own in enumerate(passages) for sentence in own]
    words: set[object] = {(at, start, folded(form)) for at, one in numbered for start, forms in one for form in forms}
    return words, {(at, one[0][0], one[-1][0]) for at, one in numbered}


def _f1(gold: set[object], test: set[object]) -> float:
    return 200 * len(gold & test) / (len(gold) + len(test))
