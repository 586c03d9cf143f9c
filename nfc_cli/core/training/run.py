"""One training run, from trees to a finished model folder."""

import hashlib
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from accelerate import Accelerator, DistributedDataParallelKwargs

from nfc_cli.core.errors import InputError, NfcError
from nfc_cli.core.model.backend import Backend, load_backend
from nfc_cli.core.model.folder import Model, open_model, write_config
from nfc_cli.core.model.torch_backend import TorchBackend, available_devices, check_device
from nfc_cli.core.parsing.calibration import fit_calibration
from nfc_cli.core.patterns.consistency import build_consistency
from nfc_cli.core.patterns.vocabulary import PatternSettings
from nfc_cli.core.scoring.parameters import Parameters, load_parameters
from nfc_cli.core.text.tokens import tokenise
from nfc_cli.core.training.checkpoints import CHECKPOINT, RunState, read_state
from nfc_cli.core.training.distillation import soft_targets, teacher_trees
from nfc_cli.core.training.evaluation import evaluate
from nfc_cli.core.training.examples import Examples
from nfc_cli.core.training.loop import Loop, Observer
from nfc_cli.core.training.losses import Objective
from nfc_cli.core.training.optimisation import uses_bf16
from nfc_cli.core.training.recipe import ADJUSTABLE, Recipe, make_recipe
from nfc_cli.core.training.student import consistency_matrix, new_student
from nfc_cli.core.trees.spans import CHAIN
from nfc_cli.core.trees.tree import Tree
from nfc_cli.core.version import VERSION


@dataclass(frozen=True, slots=True)
class Corpus:
    train: Sequence[Tree]  # cleaned
    dev: Sequence[Tree]
    unlabelled: Sequence[str]  # one raw sentence each
    sources: dict[str, list[str]]  # file names, for the model's record

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for part in (self.train, self.dev, self.unlabelled):
            digest.update("\n".join(map(str, part)).encode() + b"\0")
        return digest.hexdigest()


@dataclass(frozen=True, slots=True)
class RunOptions:
    """How this process runs. Unlike the recipe, it does not shape the model."""

    folder: Path
    resume: bool = False
    max_minutes: float | None = None
    device: str | None = None


def train_model(corpus: Corpus, settings: Mapping[str, Any], options: RunOptions, observer: Observer) -> None:
    """`settings` are the recipe's fields that the user gave; a resumed run takes the rest from its checkpoint."""
    started = time.monotonic()
    saved = read_state(options.folder) if options.resume else None
    recipe = make_recipe({**(saved.recipe if saved else {}), **settings})
    if corpus.unlabelled and not recipe.teacher:
        raise InputError("unlabelled text needs a teacher to parse it; add --teacher MODEL")
    parameters = load_parameters(recipe.params, recipe.ignore_labels)
    accelerator = _start_accelerator(recipe, options.device)
    if not accelerator.is_main_process:
        observer = Observer()
    state = RunState(asdict(recipe), corpus.fingerprint(), accelerator.num_processes)
    if saved:
        _check_same_run(saved, state, options.folder / CHECKPOINT)
        state = replace(saved, recipe=state.recipe)
        observer.note(f"resuming from step {state.step}")
    loop = _prepare(accelerator, corpus, recipe, parameters, state, options.folder, observer)
    if accelerator.is_main_process:
        options.folder.mkdir(parents=True, exist_ok=True)
        for leftover in [*options.folder.glob(".partial-*"), *([] if saved else [options.folder / CHECKPOINT])]:
            leftover.unlink(missing_ok=True)
    deadline = math.inf if options.max_minutes is None else started + 60 * options.max_minutes
    if not loop.run(lambda: time.monotonic() >= deadline):
        observer.note("stopped at the time limit; --resume goes on")
    accelerator.end_training()
    if accelerator.is_main_process:
        _finish(open_model(options.folder.absolute()), corpus.dev, parameters, accelerator.device.type, observer)


def _start_accelerator(recipe: Recipe, device: str | None) -> Accelerator:
    device = device or available_devices()[0]
    check_device(device)
    return Accelerator(
        cpu=device == "cpu",
        mixed_precision="bf16" if uses_bf16(recipe, device) else "no",
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )


def _check_same_run(saved: RunState, new: RunState, file: Path) -> None:
    before = asdict(make_recipe(saved.recipe))
    changed = [f"`{name}`" for name, value in new.recipe.items() if name not in ADJUSTABLE and value != before[name]]
    changed += ["the data"] * (saved.data != new.data) + ["the number of processes"] * (
        saved.processes != new.processes
    )
    if changed:
        advice = "resume it as it began, or start a new run from its model with --init"
        raise NfcError(f"this run began otherwise: {', '.join(changed)} changed; {advice}", file)


def _prepare(
    accelerator: Accelerator,
    corpus: Corpus,
    recipe: Recipe,
    parameters: Parameters,
    state: RunState,
    folder: Path,
    observer: Observer,
) -> Loop:
    trees = [tree for tree in corpus.train if len(tree.words) <= recipe.max_words]
    if len(trees) < len(corpus.train):
        observer.note(f"left out {len(corpus.train) - len(trees)} tree(s) of more than {recipe.max_words} words")
    if not any(tree.constituents for tree in trees):
        raise InputError("no training tree has a phrase to learn from", corpus.sources["train"][0])
    parent = open_model(recipe.init) if recipe.init else None
    teacher = load_backend(open_model(recipe.teacher), accelerator.device.type) if recipe.teacher else None
    taught = _parse_unlabelled(teacher, corpus.unlabelled, recipe, observer) if teacher else []
    consistency = build_consistency(trees + taught, PatternSettings(recipe.ngram, recipe.min_count))
    student = new_student(trees + taught, consistency, recipe, parent)
    student = replace(student, config=replace(student.config, about=_about(corpus, trees, taught, recipe, parent)))
    config = student.config
    observer.note(
        f"{len(trees) + len(taught):,} trees, {len(config.labels) - 1} labels, {len(config.tags)} tags and "
        f"{len(config.patterns) - 1} patterns; training on {accelerator.device.type} in "
        f"{accelerator.mixed_precision.replace('no', 'fp32')}"
    )
    _warn_of_unseen(corpus.dev, config.labels, config.tags, observer)
    soft = soft_targets(teacher, trees, config.labels, observer.progress) if teacher and recipe.teacher_weight else []
    examples = Examples(trees + taught, config, student.split, recipe, soft)
    matrix = consistency_matrix(consistency, config)
    objective = Objective(student.network, matrix, recipe, config.empty_root, examples.mean_words)
    return Loop(accelerator, student, objective, examples, corpus.dev, parameters, recipe, state, folder, observer)


def _parse_unlabelled(teacher: Backend, lines: Sequence[str], recipe: Recipe, observer: Observer) -> list[Tree]:
    scheme = teacher.config.tokeniser or "whitespace"
    sentences = [[token.text for token in tokenise(line, scheme)] for line in lines]
    usable = [words for words in sentences if 0 < len(words) <= recipe.max_words]
    if len(usable) < len(sentences):
        observer.note(
            f"left out {len(sentences) - len(usable)} unlabelled line(s) of more than {recipe.max_words} words"
        )
    return teacher_trees(teacher, usable, observer.progress)


def _warn_of_unseen(dev: Sequence[Tree], labels: Sequence[str], tags: Sequence[str], observer: Observer) -> None:
    known = {part for label in labels for part in label.split(CHAIN)}
    unseen = {label for tree in dev for label, _, _ in tree.constituents} - known
    unseen |= {tag for tree in dev for tag in tree.tags} - set(tags)
    if unseen:
        observer.note(f"warning: the dev trees have labels or tags that training lacks: {' '.join(sorted(unseen))}")


def _about(
    corpus: Corpus, trees: list[Tree], taught: list[Tree], recipe: Recipe, parent: Model | None
) -> dict[str, Any]:
    about = {
        "nfc": VERSION,
        "licence": recipe.licence,
        "encoder": parent.config.about.get("encoder") if parent else recipe.encoder,
        "data": corpus.sources,
        "trees": len(trees),
        "words": sum(len(tree.words) for tree in trees),
        "teacher_trees": len(taught),
        "recipe": asdict(recipe),
    }
    return about | {"parent": parent.config.about} if parent else about


def _finish(model: Model, dev: Sequence[Tree], parameters: Parameters, device: str, observer: Observer) -> None:
    """Calibrate the best model's confidences, and score it as users will run it."""
    observer.progress(0, 1, "calibrating and scoring the best model")
    exported = load_backend(model)
    scores = {}
    for name, backend in (("full_precision", TorchBackend.from_model(model, device)), ("int8", exported)):
        counts = evaluate(backend, dev, parameters)
        scores[name] = {"f1": round(counts.f1, 2), "tagging": round(counts.tagging, 2)}
    about = model.config.about | {"dev": scores}
    write_config(replace(model, config=replace(model.config, calibration=fit_calibration(exported, dev), about=about)))
    observer.note(f"dev F1 {scores['int8']['f1']:.2f} in int8, {scores['full_precision']['f1']:.2f} at full precision")
