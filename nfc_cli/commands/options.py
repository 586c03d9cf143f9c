"""Options and stderr messages that several commands share."""

import functools
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import click

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import expand_folders
from nfc_cli.core.trees.cleaning import clean_trees
from nfc_cli.core.trees.reading import TREEBANK_SUFFIXES, read_trees
from nfc_cli.core.trees.tree import Tree

Command = Callable[..., Any]
_QUIET = "nfc.quiet"


def examples(*lines: str) -> str:
    """An epilog that click will not rewrap."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def is_quiet() -> bool:
    return bool(click.get_current_context().meta.get(_QUIET))


def note(message: str) -> None:
    """Tell the user something on stderr, unless --quiet."""
    if not is_quiet():
        click.echo(message, err=True)


def report_skipped(trees: int) -> None:
    """Even with --quiet, since the output lacks them."""
    if trees:
        click.echo(f"skipped {trees} invalid tree(s)", err=True)


def usable_cores() -> int:
    """A batch system or `taskset` may allow fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is not a known text encoding") from None
    return name


quiet_option = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _option, quiet: context.meta.update({_QUIET: quiet}),
    help="Show no progress or notes on stderr.",
)
encoding_option = click.option("--encoding", default="utf-8", callback=_check_encoding, help="Encoding of the input.")
output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), help="Write here, atomically, not to stdout."
)
skip_invalid_option = click.option("--skip-invalid", is_flag=True, help="Skip malformed trees, and count them.")


@dataclass(frozen=True, slots=True)
class Treebanks:
    """Bracketed files or folders, and how to read them."""

    paths: tuple[str, ...]
    encoding: str = "utf-8"
    skip_invalid: bool = False

    def trees(self) -> Iterator[Tree]:
        skipped = 0

        def skip(error: InputError) -> None:
            nonlocal skipped
            skipped += 1
            note(str(error))

        for file in expand_folders(self.paths, TREEBANK_SUFFIXES):
            yield from read_trees(file, self.encoding, skip if self.skip_invalid else None)
        report_skipped(skipped)

    def clean_trees(self) -> Iterator[Tree]:
        return clean_trees(self.trees())


def treebank_arguments(command: Command) -> Command:
    """[TREES]..., --encoding, --skip-invalid and --quiet, passed on as `treebanks`."""

    @click.argument("trees", nargs=-1, type=click.Path(allow_dash=True))
    @encoding_option
    @skip_invalid_option
    @quiet_option
    @functools.wraps(command)
    def with_treebanks(trees: tuple[str, ...], encoding: str, skip_invalid: bool, **options: Any) -> Any:
        return command(treebanks=Treebanks(trees, encoding, skip_invalid), **options)

    return with_treebanks
