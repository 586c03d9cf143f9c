"""A run that trains a dependency head, from CoNLL-U to a finished model folder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import gather_object

from nfc_cli.core.batches import evenly_spaced
from nfc_cli.core.chart.cky import Scores
from nfc_cli.core.conllu.sentence import Sentence
from nfc_cli.core.lexicon.lexicon import pack_lexicons
from nfc_cli.core.model.backend import WordVectors
from nfc_cli.core.model.config import ModelConfig
from nfc_cli.core.model.dependency_classes import DependencyClasses
from nfc_cli.core.model.dependency_graph import dependency_graph
from nfc_cli.core.model.folder import Model, open_model, write_model
from nfc_cli.core.model.graph_builder import GraphBuilder
from nfc_cli.core.model.runtime import Graph
from nfc_cli.core.network.dependencies import DependencyInputs, DependencyNetwork
from nfc_cli.core.network.storage import sample_sentences, watched_ranges
from nfc_cli.core.parsing.dependencies import DependencyParser
from nfc_cli.core.progress import Observer
from nfc_cli.core.scoring.dependencies.counts import f1_scores
from nfc_cli.core.training.dependencies.batches import BatchMaker, DependencyBatch, DependencyExample
from nfc_cli.core.training.dependencies.classes import learn_classes, learn_lexicons
from nfc_cli.core.training.dependencies.corpus import DependencyCorpus
from nfc_cli.core.training.dependencies.inheritance import inherit
from nfc_cli.core.training.dependencies.losses import DependencyObjective
from nfc_cli.core.training.dependencies.mixture import Mixture
from nfc_cli.core.training.dependencies.start import base_model, choose_settings, has_multilingual_head, open_encoder
from nfc_cli.core.training.loop import DevScores
from nfc_cli.core.training.optimisation import ByteDropout
from nfc_cli.core.training.run import RunOptions, TrainingRun
from nfc_cli.core.training.segmenter.run import add_segmenter, wants_segmenter
from nfc_cli.core.training.segmenter.texts import sources_of_sentences
from nfc_cli.core.training.steps import epoch_batches
from nfc_cli.core.version import VERSION

_STANDARDISING_SENTENCES = 200
_REPORTED = ("LAS", "UAS", "UPOS", "UFeats", "Lemmas")


def train_dependencies(
    corpus: DependencyCorpus, settings: Mapping[str, Any], options: RunOptions, observer: Observer
) -> None:
    def choose(given: Mapping[str, Any], parent: Model | None, _device: str) -> dict[str, Any]:
        return choose_settings(given, corpus, observer, parent)

    run = TrainingRun(settings, options, observer, choose, lambda _: corpus.fingerprint())
    task = _Task(corpus, run)
    if run.train(task):
        model = open_model(run.folder.absolute())
        head = model.config.dependencies
        assert head
        scores = ", ".join(f"{name} {head.about['dev'][name]:.2f}" for name in _REPORTED)
        run.observer.note(f"dev, in int8 and from gold words: {scores}")
        # A model with phrases keeps its way of splitting text.
        if wants_segmenter(model, run) and not model.config.labels:
            contractions = task.classes.of(None).contractions
            train, dev = sources_of_sentences(task.mixture, corpus.dev)
            add_segmenter(model, train, dev, contractions, task.parts.get("segmenter"), run)


class _Task:
    metric = "FullLAS"

    def __init__(self, corpus: DependencyCorpus, run: TrainingRun) -> None:
        self._recipe = recipe = run.recipe
        self._train, self._dev = corpus.usable(recipe.max_words, run.observer), corpus.dev
        self.mixture = Mixture(self._train, recipe)
        self.classes = classes = learn_classes(self.mixture, recipe)
        self._forms = [_forms(sentence) for sentence in self._train]
        if run.saved:
            config, self.parts, folder = run.saved.config, run.saved.parts, None
        else:
            config, self.parts, folder = base_model(recipe, run.parent, self._forms, run.observer)
        words = sum(map(len, self._forms))
        about: dict[str, Any] = {
            "nfc": VERSION,
            "licence": recipe.licence,
            "data": corpus.sources,
            "sentences": len(self._train),
        }
        assert config.dependencies
        config = replace(config, dependencies=replace(config.dependencies, languages=self.mixture.languages))
        about["treebanks"] = {treebank.name: count for treebank, count in self.mixture.words.items() if treebank.name}
        self.config = _with_about(config, about | {"words": words, "recipe": asdict(recipe)})
        run.observer.note(f"{len(self._train):,} sentences, {_class_counts(classes)}")
        self._lexicons = learn_lexicons(self.mixture, classes, config.language)
        self._packed_lexicons = pack_lexicons(self._lexicons)
        self._split, self._cache = open_encoder(config, self.parts, run.encoder_copy or folder, run.observer)
        self._cache.fill(run.share(list(map(self._split, (*self._forms, *map(_forms, self._dev))))), run.observer)
        self._head = self._start_network(run)
        self.network: torch.nn.Module = self._head
        self.objective: torch.nn.Module = DependencyObjective(self._head, classes)
        self._batch_maker = BatchMaker(classes)
        self._scored: tuple[bytes, dict[str, float]] = b"", {}

    def _start_network(self, run: TrainingRun) -> DependencyNetwork:
        torch.manual_seed(self._recipe.seed)
        network = DependencyNetwork(self.config, self.classes)
        network.dropout = ByteDropout(self._recipe.head_dropout)
        if run.saved:
            network.load_state_dict(run.saved.weights)
        elif run.parent and has_multilingual_head(run.parent):
            inherit(network, self.classes, run.parent.read("dependencies"), self.config.language)
        else:
            sample = evenly_spaced(self._forms, _STANDARDISING_SENTENCES)
            vectors = np.concatenate([self._vectors(forms).words[1:-1] for forms in sample])
            network.recurrent.standardise_to(torch.tensor(vectors).float())
        return network.to(run.accelerator.device)

    def epoch(self, number: int) -> list[list[int]]:
        chosen = self.mixture.epoch(number)
        batches = epoch_batches([len(self._forms[index]) + 2 for index in chosen], number, self._recipe)
        return [[chosen[place] for place in batch] for batch in batches]

    def batch(self, indices: list[int], random: np.random.Generator) -> tuple[DependencyBatch, int]:
        batch = self._batch_maker.batch(list(map(self._example, indices)), random)
        return batch, len(batch.targets.upos)

    def _example(self, index: int) -> DependencyExample:
        treebank, vectors = self.mixture.sources[index], self._vectors(self._forms[index])
        return DependencyExample(self._train[index], vectors, treebank.language, self.mixture.rows(treebank))

    def dev_scores(self, accelerator: Accelerator) -> DevScores:
        """Score the int8 graph that users will run, as a mean over languages.

        Subtypes count, since SUD's relations differ in little else.
        """
        scores = {}
        if accelerator.is_main_process:
            graph = self._graph()
            parser = DependencyParser(Graph(Path("dependencies"), graph), self._lexicons.get, self.config.language)
            by_language = defaultdict(list)
            for sentence in self._dev:
                by_language[self.mixture.treebank(sentence).language].append(sentence)
            each = [f1_scores(gold, self._annotated(parser, gold, language)) for language, gold in by_language.items()]
            scores = {metric: fmean(one[metric] for one in each) for metric in each[0]}
            self._scored = graph, scores
        scores = gather_object([scores])[0]
        return DevScores(scores["FullLAS"], scores["UPOS"])

    def _annotated(self, parser: DependencyParser, gold: Sequence[Sentence], language: str | None) -> list[Sentence]:
        vectors = enumerate(self._vectors(_forms(one)) for one in gold)
        annotated = parser.annotate([one.words for one in gold], vectors, language)
        return [replace(one, words=words) for one, words in zip(gold, annotated, strict=True)]

    def export(self, folder: Path, epoch: float) -> None:
        graph, scores = self._scored
        dev = {name: round(scores[name], 2) for name in (*_REPORTED, "FullLAS")}
        parts = self.parts | {"dependencies": graph, "lexicon": self._packed_lexicons}
        write_model(folder, _with_about(self.config, {"epoch": epoch, "dev": dev}), parts)

    def _graph(self) -> bytes:
        with torch.no_grad(), watched_ranges(self._head) as ranges:
            for language, own in self.classes.languages.items():
                sentences = self.mixture.of_language(language) if language in self.mixture.main else self._train
                for forms in sample_sentences(list(map(_forms, sentences)), len(self.classes.languages)):
                    self._head(DependencyInputs.of([forms], [self._vectors(forms)], [range(len(forms))], [own.rows]))
        weights = {name: value.cpu().numpy() for name, value in self._head.state_dict().items()}
        return bytes(dependency_graph(GraphBuilder(weights, ranges), self.config, self.classes).SerializeToString())

    def _vectors(self, forms: Sequence[str]) -> WordVectors:
        """The sentence's cached vectors, which stay 16-bit floats until they reach the device."""
        sentence = self._split(forms)
        return WordVectors(cast(Scores, self._cache.vectors(sentence)), sentence.word_shapes())


def _class_counts(classes: DependencyClasses) -> str:
    relations = {relation for one in classes.languages.values() for relation in one.relations}
    rules = {rule for one in classes.languages.values() for rule in one.rules()}
    values = {value for group in classes.features for value in group} - {"_"}
    return f"{len(relations)} relations, {len(values):,} feature values and {len(rules):,} lemma rules"


def _forms(sentence: Sentence) -> list[str]:
    return [word.form for word in sentence.words]


def _with_about(config: ModelConfig, about: dict[str, Any]) -> ModelConfig:
    assert config.dependencies
    return replace(config, dependencies=replace(config.dependencies, about=config.dependencies.about | about))
