"""A run that trains phrases, from trees to a finished model folder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import gather_object

from nfc_cli.core.errors import InputError
from nfc_cli.core.model.backend import SpanScorer
from nfc_cli.core.model.config import Architecture
from nfc_cli.core.model.folder import Model, open_model, write_config
from nfc_cli.core.model.frozen import frozen_folder
from nfc_cli.core.model.loading import load_backend
from nfc_cli.core.network.encoders import TorchFrozenEncoder
from nfc_cli.core.network.network import Network
from nfc_cli.core.network.storage import load_network
from nfc_cli.core.parsing.calibration import fit_calibration
from nfc_cli.core.parsing.decoding import best_trees
from nfc_cli.core.patterns.consistency import build_consistency
from nfc_cli.core.patterns.counting import PatternSettings
from nfc_cli.core.progress import Observer
from nfc_cli.core.scoring.counts import BracketCounts, count_trees
from nfc_cli.core.scoring.parameters import Parameters, load_parameters
from nfc_cli.core.training.constituents.corpus import Corpus
from nfc_cli.core.training.constituents.distillation import CachedTeacher
from nfc_cli.core.training.constituents.examples import Example, Examples, TrainingSet
from nfc_cli.core.training.constituents.losses import Objective
from nfc_cli.core.training.constituents.pruning import narrowed
from nfc_cli.core.training.constituents.settings import choose_settings
from nfc_cli.core.training.constituents.shortlist import add_shortlist
from nfc_cli.core.training.constituents.student import Student, blank_student, consistency_matrix, new_student
from nfc_cli.core.training.loop import DevScores
from nfc_cli.core.training.optimisation import ByteDropout
from nfc_cli.core.training.recipe import Recipe
from nfc_cli.core.training.run import RunOptions, TrainingRun
from nfc_cli.core.training.segmenter.run import add_segmenter, wants_segmenter
from nfc_cli.core.training.segmenter.texts import sources_of_trees
from nfc_cli.core.trees.tree import Tree
from nfc_cli.core.version import VERSION

_SILVER_SAMPLE = 20_000  # this many of the teacher's trees add their labels and patterns to the treebank's


def train_constituents(corpus: Corpus, settings: Mapping[str, Any], options: RunOptions, observer: Observer) -> None:
    def choose(given: Mapping[str, Any], parent: Model | None, device: str) -> dict[str, Any]:
        if corpus.sources["unlabelled"] and not given.get("teacher"):
            raise InputError("unlabelled text needs a teacher to parse it; add --teacher MODEL")
        return choose_settings(given, [gold.tree for gold in corpus.train], device, observer, parent)

    run = TrainingRun(settings, options, observer, choose, lambda recipe: corpus.fingerprint(recipe.functions))
    recipe = run.recipe
    dev, parameters = corpus.dev_trees(), load_parameters(recipe.params, recipe.ignore_labels)
    resumed = None
    if run.saved:
        resumed = blank_student(run.saved.config, run.saved.parts, observer, run.encoder_copy)
        resumed.network.load_state_dict(run.saved.weights)
    training_set = _training_set(corpus, recipe, run.accelerator, observer)
    student, objective, examples = _prepare(corpus, training_set, run, resumed)
    if student.vectors and run.accelerator.device.type != "cpu":
        student.network.frozen_vectors = _encoder_on_gpu(student.config.architecture, run)
    elif student.vectors:
        sentences = examples.fixed_sentences() + [student.split(tree.words) for tree in dev]
        student.vectors.fill(run.share(sentences), observer)
    regularise(student.network.to(run.accelerator.device), recipe)
    if run.train(_Task(student, objective, examples, run.share(dev), parameters)):
        observer.progress(0, 1, "calibrating and scoring the best model")
        words = [gold.tree.words for gold in training_set.gold], [tree.words for tree in dev]
        _finish(add_shortlist(open_model(run.folder.absolute()), *words), student, dev, parameters, observer)
        model = open_model(run.folder.absolute())
        # A model with dependencies keeps its way of splitting text.
        if wants_segmenter(model, run) and not model.config.dependencies:
            train = sources_of_trees([gold.tree for gold in training_set.gold])
            add_segmenter(model, train, sources_of_trees(dev), None, student.encoder_parts.get("segmenter"), run)


class _Task:
    metric = "F1"

    def __init__(
        self, student: Student, objective: Objective, examples: Examples, dev: Sequence[Tree], parameters: Parameters
    ) -> None:
        self.config, self.parts = student.config, student.encoder_parts
        self.network: torch.nn.Module = student.network
        self.objective: torch.nn.Module = objective
        self._student, self._examples, self._dev, self._parameters = student, examples, dev, parameters

    def epoch(self, number: int) -> list[list[int]]:
        return self._examples.epoch(number)

    def batch(self, indices: list[int], random: np.random.Generator) -> tuple[list[Example], int]:
        batch = [self._examples.example(index, random) for index in indices]
        return batch, sum(len(example.tags) for example in batch)

    def dev_scores(self, accelerator: Accelerator) -> DevScores:
        with accelerator.autocast():
            counts = evaluate(self._student.backend(), self._dev, self._parameters)
        counts = sum(gather_object([counts]), BracketCounts())
        return DevScores(counts.f1, counts.tagging)

    def export(self, folder: Path, epoch: float) -> None:
        student = replace(self._student, config=replace(self.config, about=self.config.about | {"epoch": epoch}))
        student.export(folder, [gold.tree.words for gold in self._examples.training_set.gold])


def _training_set(corpus: Corpus, recipe: Recipe, accelerator: Accelerator, observer: Observer) -> TrainingSet:
    gold = corpus.gold_trees(recipe.max_words, observer)
    if not recipe.teacher:
        return TrainingSet(gold)
    teacher, left_out = CachedTeacher(recipe.teacher, accelerator.device.type, observer), 0

    def text() -> Iterator[list[str]]:
        nonlocal left_out
        for line in corpus.unlabelled_lines():
            sentences = teacher.sentences(line)
            usable = [words for words in sentences if len(words) <= recipe.max_words]
            left_out += len(sentences) - len(usable)
            yield from usable

    share = accelerator.process_index, accelerator.num_processes
    teaches_gold = recipe.teach_treebank and recipe.teacher_weight
    gold_keys = teacher.prepare((one.tree.words for one in gold if teaches_gold), *share)
    silver_keys = teacher.prepare(text(), *share)
    accelerator.wait_for_everyone()
    if left_out:
        observer.warn(f"left out {left_out} unlabelled sentence(s) of more than {recipe.max_words} words")
    return TrainingSet(gold, teacher, gold_keys, silver_keys)


def _prepare(
    corpus: Corpus, training_set: TrainingSet, run: TrainingRun, resumed: Student | None
) -> tuple[Student, Objective, Examples]:
    recipe, observer = run.recipe, run.observer
    trees = training_set.sample(_SILVER_SAMPLE)
    consistency = build_consistency(trees, PatternSettings(recipe.ngram, recipe.min_count))
    functions = training_set.functions() if recipe.functions else []
    student = resumed or new_student(trees, consistency, recipe, functions, observer, run.parent)
    student = narrowed(student, recipe, [tree.words for tree in trees])
    about = {
        "nfc": VERSION,
        "licence": recipe.licence,
        "data": corpus.sources,
        "trees": len(training_set.gold),
        "words": sum(len(gold.tree.words) for gold in training_set.gold),
        "teacher_trees": len(training_set.silver_keys),
        "recipe": asdict(recipe),
    }
    config = replace(student.config, about=student.config.about | about)
    classes = f"{len(config.labels) - 1} labels, {len(config.tags)} tags and {len(config.patterns) - 1} patterns"
    observer.note(f"{len(training_set):,} trees, {classes}")
    if unseen := corpus.unseen_in_dev(config):
        observer.warn(f"the dev trees have what training lacks: {', '.join(unseen)}")
    examples = Examples(training_set, config, student.split, recipe)
    matrix = consistency_matrix(consistency, config)
    objective = Objective(student.network, matrix, recipe, config.empty_root, examples.mean_words)
    return replace(student, config=config), objective, examples


def _encoder_on_gpu(shape: Architecture, run: TrainingRun) -> TorchFrozenEncoder:
    """A GPU encodes a batch faster than the cache can be read, and unlabelled text is never in the cache."""
    assert shape.frozen
    folder = frozen_folder(shape.frozen, run.encoder_copy, run.observer)
    return TorchFrozenEncoder(shape, str(run.accelerator.device), folder)


def _finish(model: Model, student: Student, dev: Sequence[Tree], parameters: Parameters, observer: Observer) -> None:
    """Calibrate the best model's confidences, and score it as users will run it."""
    exported = load_backend(model)
    student.network.eval().load_state_dict(load_network(model).state_dict())
    scores = {}
    for name, backend in (("full_precision", student.backend()), ("int8", exported)):
        counts = evaluate(backend, dev, parameters)
        scores[name] = {"f1": round(counts.f1, 2), "tagging": round(counts.tagging, 2)}
    about = model.config.about | {"dev": scores}
    write_config(replace(model, config=replace(model.config, calibration=fit_calibration(exported, dev), about=about)))
    observer.note(f"dev F1 {scores['int8']['f1']:.2f} in int8, {scores['full_precision']['f1']:.2f} at full precision")


def regularise(network: Network, recipe: Recipe) -> None:
    """Set dropout, and freeze what the recipe leaves alone."""
    network.dropout = ByteDropout(recipe.head_dropout)
    if recipe.frozen:
        return
    for name, module in list(network.encoder.named_modules()):
        if isinstance(module, torch.nn.Dropout):
            # transformers draws the masks on attention weights itself, which is too slow on a CPU.
            is_slow = name.endswith("self.dropout") and not network.compatibility.is_cuda
            network.encoder.set_submodule(name, ByteDropout(0.0 if is_slow else recipe.dropout))
    network.encoder.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)


def evaluate(backend: SpanScorer, gold: Sequence[Tree], parameters: Parameters) -> BracketCounts:
    """Parse the words of the gold trees, and count the brackets that match."""
    parsed = best_trees(backend, [tree.words for tree in gold])
    return sum((count_trees(*pair, parameters) for pair in zip(gold, parsed, strict=True)), BracketCounts())
