"""One training run, from trees to a finished model folder."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from accelerate import Accelerator, DistributedDataParallelKwargs

from nfc_cli.core.errors import InputError, NfcError
from nfc_cli.core.model.backend import load_backend
from nfc_cli.core.model.folder import CHECKPOINT, Model, open_model, write_config
from nfc_cli.core.model.torch_backend import TorchBackend, available_devices, check_device
from nfc_cli.core.parsing.calibration import fit_calibration
from nfc_cli.core.patterns.consistency import build_consistency
from nfc_cli.core.patterns.vocabulary import PatternSettings
from nfc_cli.core.scoring.parameters import Parameters, load_parameters
from nfc_cli.core.training.checkpoints import RunState, load_checkpoint
from nfc_cli.core.training.corpus import Corpus
from nfc_cli.core.training.distillation import soft_targets
from nfc_cli.core.training.evaluation import evaluate
from nfc_cli.core.training.examples import Examples
from nfc_cli.core.training.loop import Loop
from nfc_cli.core.training.losses import Objective
from nfc_cli.core.training.observer import Observer
from nfc_cli.core.training.optimisation import uses_bf16
from nfc_cli.core.training.pruning import narrowed
from nfc_cli.core.training.recipe import ADJUSTABLE, Recipe, make_recipe
from nfc_cli.core.training.student import Student, consistency_matrix, new_student
from nfc_cli.core.trees.tree import Tree
from nfc_cli.core.version import VERSION


@dataclass(frozen=True, slots=True)
class RunOptions:
    """How this process runs. Unlike the recipe, it does not shape the model."""

    folder: Path
    resume: bool = False
    max_minutes: float | None = None
    device: str | None = None


def train_model(corpus: Corpus, settings: Mapping[str, Any], options: RunOptions, observer: Observer) -> None:
    """`settings` are the recipe's fields that the user gave; a resumed run takes the rest from its checkpoint."""
    folder = options.folder
    deadline = math.inf if options.max_minutes is None else time.monotonic() + 60 * options.max_minutes
    saved = load_checkpoint(folder) if options.resume else None
    recipe = make_recipe({**(saved.state.recipe if saved else {}), **settings})
    if corpus.unlabelled and not recipe.teacher:
        raise InputError("unlabelled text needs a teacher to parse it; add --teacher MODEL")
    parameters = load_parameters(recipe.params, recipe.ignore_labels)
    accelerator = _start_accelerator(recipe, options.device)
    observer = observer if accelerator.is_main_process else Observer()
    state = RunState(asdict(recipe), corpus.fingerprint(), accelerator.num_processes)
    if saved:
        _check_same_run(saved.state, state, folder / CHECKPOINT)
        state = replace(saved.state, recipe=state.recipe)
        observer.note(f"resuming from step {state.step}")
    device = accelerator.device.type
    student, objective, examples = _prepare(corpus, recipe, saved.student if saved else None, device, observer)
    observer.note(f"training on {device} in {accelerator.mixed_precision.replace('no', 'fp32')}")
    moments = saved.moments if saved else {}
    loop = Loop(
        accelerator, student, objective, examples, corpus.dev, parameters, recipe, state, folder, observer, moments
    )
    if accelerator.is_main_process:
        folder.mkdir(parents=True, exist_ok=True)
        for leftover in [*folder.glob(".partial-*"), *([] if saved else [folder / CHECKPOINT])]:
            leftover.unlink(missing_ok=True)
    if not loop.run(lambda: time.monotonic() >= deadline):
        observer.note("stopped at the time limit; --resume goes on")
    accelerator.end_training()
    if accelerator.is_main_process:
        _finish(open_model(folder.absolute()), corpus.dev, parameters, device, observer)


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
    if saved.data != new.data:
        changed.append("the data")
    if saved.processes != new.processes:
        changed.append("the number of processes")
    if changed:
        advice = "resume it as it began, or start a new run from its model with --init"
        raise NfcError(f"since this run began, {', '.join(changed)} changed; {advice}", file)


def _prepare(
    corpus: Corpus, recipe: Recipe, resumed: Student | None, device: str, observer: Observer
) -> tuple[Student, Objective, Examples]:
    gold = corpus.gold_trees(recipe.max_words, observer)
    teacher = load_backend(open_model(recipe.teacher), device) if recipe.teacher else None
    trees = gold + (corpus.taught_trees(teacher, recipe.max_words, observer) if teacher else [])
    consistency = build_consistency(trees, PatternSettings(recipe.ngram, recipe.min_count))
    student = resumed or new_student(trees, consistency, recipe)
    if recipe.feed_forward_size:
        student = narrowed(student, recipe.feed_forward_size, [tree.words for tree in trees])
    about = {
        "nfc": VERSION,
        "licence": recipe.licence,
        "data": corpus.sources,
        "trees": len(gold),
        "words": sum(len(tree.words) for tree in gold),
        "teacher_trees": len(trees) - len(gold),
        "recipe": asdict(recipe),
    }
    config = replace(student.config, about=student.config.about | about)
    classes = f"{len(config.labels) - 1} labels, {len(config.tags)} tags and {len(config.patterns) - 1} patterns"
    observer.note(f"{len(trees):,} trees, {classes}")
    if unseen := corpus.unseen_in_dev(config):
        observer.note(f"warning: the dev trees have what training lacks: {', '.join(unseen)}")
    soft = soft_targets(teacher, gold, config.labels, observer.progress) if teacher and recipe.teacher_weight else []
    examples = Examples(trees, config, student.split, recipe, soft)
    matrix = consistency_matrix(consistency, config)
    objective = Objective(student.network, matrix, recipe, config.empty_root, examples.mean_words)
    return replace(student, config=config), objective, examples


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
