"""One run of `nfc parse`: join a reader, a runner and a writer."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import click

from nfc_cli.commands.options import is_quiet, note, report_skipped, usable_cores
from nfc_cli.commands.progress import Progress, no_progress, progress_bar
from nfc_cli.core.errors import InputError, ModelError, require_extra
from nfc_cli.core.files import STANDARD_STREAM, expand_folders, open_output, read_lines
from nfc_cli.core.grammar.conllu import CONLLU_SUFFIXES
from nfc_cli.core.model.folder import Model, open_model
from nfc_cli.core.parsing import corpus, inputs
from nfc_cli.core.parsing.feed import Batch, Feed
from nfc_cli.core.parsing.job import Job, Output, Render, fingerprint
from nfc_cli.core.parsing.options import SPLIT_AT_SPACES, ParseOptions
from nfc_cli.core.parsing.stream import Runner, parse_stream
from nfc_cli.core.parsing.workers import LocalRunner
from nfc_cli.core.text.tokens import SCHEMES
from nfc_cli.core.trees.reading import TREEBANK_SUFFIXES
from nfc_cli.reports import parses
from nfc_cli.reports.drawing.terminal import DEFAULT_WIDTH

RAW_MODES = (None, "lines", "text")
INPUT_SUFFIXES: dict[str | None, tuple[str, ...]] = {"trees": TREEBANK_SUFFIXES, "conllu": CONLLU_SUFFIXES}
OUTPUT_SUFFIXES = {"brackets": ".trees", "jsonl": ".jsonl", "pretty": ".pretty"}


@dataclass(frozen=True, slots=True)
class Request:
    """The command's options. A `mode` of None is `lines`, unless a file is plainly a treebank."""

    files: tuple[str, ...]
    model: str
    mode: str | None
    form: str
    k_best: int | None
    confidence: bool
    max_words: int
    jobs: int | None
    device: str
    scheduler: str | None
    output: str | None
    output_dir: str | None
    encoding: str
    skip_invalid: bool

    @property
    def to_stdout(self) -> bool:
        return not self.output_dir and self.output in (None, STANDARD_STREAM)


def run(request: Request) -> bool:
    """Parse everything. False if a sentence or a file was refused."""
    model = open_model(request.model)
    job = _job(request, model)
    files, targets = _files(request)
    reader = _Reader(request, model.config.language)
    with _runner(request, job) as runner, _progress(request) as progress:
        stream = parse_stream(Feed(files, reader.passages), runner)
        writer = _Writer(stream, progress, len(files))
        if request.output_dir:
            writer.write_each([targets[file] for file in files])
        else:
            writer.write_all(request.output)
    report_skipped(reader.skipped)
    return not writer.failed


def _job(request: Request, model: Model) -> Job:
    tokeniser = model.config.tokeniser if request.mode in RAW_MODES else SPLIT_AT_SPACES
    if tokeniser is None or tokeniser not in SCHEMES:
        raise ModelError("this model cannot split raw text into words; it needs --input tokens", request.model)
    if request.confidence and not model.config.calibration:
        note(f"{request.model}: this model is not calibrated, so its confidences are raw marginals")
    options = ParseOptions(
        tokeniser,
        partial=request.mode == "partial",
        k_best=request.k_best or 0,
        confidence=request.confidence,
        max_words=request.max_words,
        if_long="split it, use --input text for running text, or raise --max-words",
    )
    # Other machines find a bundled or Hub model by its name.
    by_name = request.scheduler and model.path != Path(request.model)
    name = request.model if by_name else os.path.abspath(model.path)
    return Job(name, fingerprint(model), request.device, options, _render(request))


def _render(request: Request) -> Render:
    if request.form == "pretty":
        width = shutil.get_terminal_size((DEFAULT_WIDTH, 0)).columns if request.to_stdout else DEFAULT_WIDTH
        return partial(parses.pretty, width=width)
    if request.form == "jsonl":
        return parses.jsonl
    return parses.terminal_brackets if request.to_stdout and sys.stdout.isatty() else parses.brackets


def _files(request: Request) -> tuple[list[str], dict[str, Path]]:
    """The files still to parse and, with --output-dir, where each goes."""
    suffixes = INPUT_SUFFIXES.get(request.mode, (".txt",))
    if not request.output_dir:
        return expand_folders(request.files, suffixes), {}
    targets = corpus.output_paths(request.files, suffixes, Path(request.output_dir), OUTPUT_SUFFIXES[request.form])
    files = corpus.unfinished(targets)
    if len(files) < len(targets):
        note(f"skipped {len(targets) - len(files):,} finished file(s) of {len(targets):,}")
    corpus.prepare_folders([targets[file] for file in files])
    return files, targets


def _runner(request: Request, job: Job) -> AbstractContextManager[Runner]:
    if not request.scheduler:
        return LocalRunner(job, request.jobs or (usable_cores() if request.device == "cpu" else 1))
    require_extra("cluster", "--scheduler")
    from nfc_cli.core.parsing.cluster import ClusterRunner

    cluster = ClusterRunner(job, request.scheduler)
    if not cluster.threads:
        note(f"{request.scheduler}: waiting for a worker to join")
    return cluster


def _progress(request: Request) -> AbstractContextManager[Progress]:
    """No bar where trees may reach the same terminal, directly or down a pipe."""
    if request.to_stdout and (sys.stdout.isatty() or not sys.stdout.seekable()):
        return nullcontext(no_progress)
    return progress_bar("Parsing")


class _Reader:
    """Runs on the feed's thread, where click has no context."""

    def __init__(self, request: Request, language: str | None) -> None:
        self._request, self._language, self._quiet = request, language, is_quiet()
        self.skipped = 0

    def passages(self, file: str) -> Iterator[inputs.Passage]:
        mode, lines = self._request.mode, partial(read_lines, file, self._request.encoding)
        if mode == "trees":
            return inputs.tree_passages(lines(), file, self._skip if self._request.skip_invalid else None)
        if mode == "conllu":
            return inputs.conllu_passages(lines(), file)
        if mode == "text":
            return inputs.text_passages(lines(keep_ends=True, skip_overlong=True), self._language)
        passages = inputs.line_passages(self._noting_lone_crs(lines(skip_overlong=True), file))
        return passages if mode else inputs.refusing_treebanks(passages, file)

    def _skip(self, error: InputError) -> None:
        self.skipped += 1
        self._note(error)

    def _noting_lone_crs(self, lines: Iterator[str], file: str) -> Iterator[str]:
        """A file whose lines end in CR alone would silently become one sentence."""
        for first in islice(lines, 1):
            if "\r" in first.strip():
                self._note(InputError("a CR is read as a space; if it should end a line, convert it to LF", file, 1))
            yield first
        yield from lines

    def _note(self, error: InputError) -> None:
        if not self._quiet:
            click.echo(str(error), err=True)


class _Writer:
    def __init__(self, stream: Iterator[tuple[Batch, Output]], progress: Progress, files: int) -> None:
        self._stream, self._progress, self._files = stream, progress, files
        self._files_done = self._sentences_done = 0
        self.failed = False

    def write_all(self, path: str | None) -> None:
        with open_output(path) as out:
            for _ in range(self._files):
                self._write_next_file(out)

    def write_each(self, targets: Iterable[Path]) -> None:
        """A file that cannot be read gets no output, and does not stop the others."""
        for target in targets:
            try:
                with open_output(target) as out:
                    self._write_next_file(out)
            except InputError as error:
                self._report(error)

    def _write_next_file(self, out: TextIO) -> None:
        for batch, output in self._stream:
            out.write(output.text)
            out.flush()
            for refusal in output.refusals:
                self._report(refusal)
            self._files_done += batch.is_last
            self._sentences_done += len(batch.passages)
            total = self._files if self._files > 1 else None
            self._progress(self._files_done, total, f"{self._sentences_done:,} sentences")
            if batch.failure:
                raise batch.failure
            if batch.is_last:
                return

    def _report(self, error: InputError) -> None:
        click.echo(str(error), err=True)
        self.failed = True
