"""The training loop. Accelerate runs the same code on one process or many."""

import json
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import InitVar, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import gather_object

from nfc_cli.core.errors import NfcError
from nfc_cli.core.files import open_output
from nfc_cli.core.scoring.counts import BracketCounts
from nfc_cli.core.scoring.parameters import Parameters
from nfc_cli.core.training.checkpoints import Checkpoint, Moments, RunState, save_checkpoint
from nfc_cli.core.training.evaluation import evaluate
from nfc_cli.core.training.examples import Examples
from nfc_cli.core.training.losses import Objective
from nfc_cli.core.training.observer import Observer
from nfc_cli.core.training.optimisation import is_plateau, make_optimiser, rate_factor, regularise
from nfc_cli.core.training.recipe import Recipe
from nfc_cli.core.training.student import Student
from nfc_cli.core.trees.tree import Tree

METRICS = "metrics.jsonl"
_SECONDS_BETWEEN_CHECKPOINTS = 300


@dataclass(slots=True)
class _Interval:
    """What happened since the last dev check."""

    losses: Counter[str] = field(default_factory=Counter)
    steps: Counter[str] = field(default_factory=Counter)
    words: int = 0
    cpu_seconds: float = 0.0
    seconds: float = 0.0


@dataclass
class Loop:
    accelerator: Accelerator
    student: Student
    objective: Objective
    examples: Examples
    dev: Sequence[Tree]
    parameters: Parameters
    recipe: Recipe
    state: RunState
    folder: Path
    observer: Observer
    moments: InitVar[Moments]

    def __post_init__(self, moments: Moments) -> None:
        network = self.student.network.to(self.accelerator.device)
        regularise(network, self.recipe)
        self._optimiser = make_optimiser(network, self.recipe)
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        self._model = self.accelerator.prepare(self.objective).train()
        self._steps_per_epoch = math.ceil(len(self.examples.epoch(0)) / self.accelerator.num_processes)
        self._steps = self._steps_per_epoch * self.recipe.epochs
        self._interval = _Interval()
        self._saved_at = time.monotonic()

    def run(self, should_stop: Callable[[], bool]) -> bool:
        """Train until the last step, an early stop or `should_stop`. True unless the last of these ended it."""
        state = self.state
        last = min(self._steps, self.recipe.max_steps or self._steps)
        if state.step == 0:
            self._save()  # a model that a kill left without a checkpoint could not be resumed
        for batch in islice(self._batches(), max(0, last - state.step)):
            if self.recipe.patience and state.stale_checks >= self.recipe.patience:
                self.observer.note(f"stopped early: no better dev F1 in {state.stale_checks} checks")
                break
            self._step(batch)
            best = f", best dev F1 {state.best_f1:.2f}" if state.best_f1 >= 0 else ""
            self.observer.progress(state.step, last, f"epoch {state.step / self._steps_per_epoch:.2f}{best}")
            checks = self.recipe.checks_per_epoch
            is_due = state.step * checks // self._steps_per_epoch > (state.step - 1) * checks // self._steps_per_epoch
            stopping = any(gather_object([should_stop()])) and state.step < last
            is_due = is_due or stopping or state.step == last
            if is_due:
                self._check()
            if is_due or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                self._save()
            if stopping:
                return False
        return True

    def _batches(self) -> Iterator[list[int]]:
        """This process's batches from the current step on. The last step of an epoch may wrap round."""
        processes, rank = self.accelerator.num_processes, self.accelerator.process_index
        for epoch in range(self.state.step // self._steps_per_epoch, self.recipe.epochs):
            batches = self.examples.epoch(epoch)
            for step in range(self.state.step % self._steps_per_epoch, self._steps_per_epoch):
                yield batches[(step * processes + rank) % len(batches)]

    def _step(self, indices: list[int]) -> None:
        started, cpu_started = time.monotonic(), time.process_time()
        state, interval = self.state, self._interval
        random = np.random.default_rng([self.recipe.seed, 1, state.step, self.accelerator.process_index])
        torch.manual_seed(int(random.integers(2**63)))
        batch = [self.examples.example(index, random) for index in indices]
        total, losses = self._model(batch, random)
        if not math.isfinite(total.item()):
            raise NfcError(f"the loss is not finite at step {state.step}; lower the recipe's learning rates")
        self.accelerator.backward(total)
        if self.recipe.clip_norm:
            torch.nn.utils.clip_grad_norm_(self._model.parameters(), self.recipe.clip_norm)
        for group in self._optimiser.param_groups:
            group["lr"] = group["peak"] * rate_factor(self.recipe, state.step, self._steps, state.halvings)
        self._optimiser.step()
        self._optimiser.zero_grad()
        state.step += 1
        state.seconds += time.monotonic() - started
        interval.losses.update(losses)
        interval.steps.update(losses.keys())
        interval.words += sum(len(example.tags) for example in batch)
        interval.seconds += time.monotonic() - started
        interval.cpu_seconds += time.process_time() - cpu_started

    def _check(self) -> None:
        """Score the dev set, and keep the model if it is the best so far."""
        student, state, accelerator = self.student, self.state, self.accelerator
        self._model.eval()
        with accelerator.autocast():
            share = self.dev[accelerator.process_index :: accelerator.num_processes]
            counts = evaluate(student.backend(), share, self.parameters)
        counts = sum(gather_object([counts]), BracketCounts())
        is_best = counts.f1 > state.best_f1
        state.best_f1, state.stale_checks = (counts.f1, 0) if is_best else (state.best_f1, state.stale_checks + 1)
        state.halvings += is_plateau(state.stale_checks)
        state.log += (self._record(counts),)
        self._interval = _Interval()
        if is_best and accelerator.is_main_process:
            config = replace(student.config, about=student.config.about | {"epoch": state.log[-1]["epoch"]})
            replace(student, config=config).export(self.folder, [tree.words for tree in self.examples.trees])
        self._model.train()
        line = "epoch {epoch:.2f}: dev F1 {dev_f1:.2f}, tagging {dev_tagging:.2f}, {words_per_second:,} words/s"
        self.observer.note(line.format(**state.log[-1]) + " (best so far)" * is_best)

    def _record(self, counts: BracketCounts) -> dict[str, Any]:
        interval = self._interval
        return {
            "step": self.state.step,
            "epoch": round(self.state.step / self._steps_per_epoch, 2),
            "minutes": round(self.state.seconds / 60, 2),
            "learning_rate": self._optimiser.param_groups[0]["lr"],
            **{f"{name}_loss": round(total / interval.steps[name], 5) for name, total in interval.losses.items()},
            "dev_f1": round(counts.f1, 2),
            "dev_tagging": round(counts.tagging, 2),
            "words_per_second": round(interval.words * self.accelerator.num_processes / interval.seconds),
            "words_per_cpu_second": round(interval.words / max(interval.cpu_seconds, 1e-3)),
        }

    def _save(self) -> None:
        if self.accelerator.is_main_process:
            save_checkpoint(self.folder, Checkpoint(self.state, self.student, self._optimiser.state_dict()["state"]))
            with open_output(self.folder / METRICS) as log:
                log.writelines(json.dumps(record) + "\n" for record in self.state.log)
        self._saved_at = time.monotonic()
