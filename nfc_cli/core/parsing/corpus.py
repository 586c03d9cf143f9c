"""Where each file of a corpus is written, and which are finished."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import expand_folders, uncompressed_name


def output_paths(arguments: Sequence[str], known: Collection[str], folder: Path, suffix: str) -> dict[str, Path]:
    """Each input file's output, named as it is below its argument or, if names clash, below all the arguments."""

    def target(file: str, root: str) -> Path:
        name = uncompressed_name(os.path.relpath(file, root))
        return folder / f"{name.with_suffix('') if name.suffix.lower() in known else name}{suffix}"

    homes = {
        file: os.path.abspath(argument if os.path.isdir(argument) else os.path.dirname(argument))
        for argument in arguments
        for file in expand_folders([argument], known)
    }
    targets = {file: target(file, home) for file, home in homes.items()}
    if len(set(targets.values())) < len(targets):
        shared = os.path.commonpath(list(homes.values()))
        targets = {file: target(file, shared) for file in homes}
    _check_distinct(targets)
    return targets


def _check_distinct(targets: Mapping[str, Path]) -> None:
    inputs = set(map(os.path.realpath, targets))
    sources: dict[Path, str] = {}
    for file, target in targets.items():
        if os.path.realpath(target) in inputs:
            raise InputError("this is both an input and an output; choose an --output-dir outside the input", target)
        if sources.setdefault(target, file) != file:
            raise InputError(f"this and {sources[target]} would both be written to {target}; rename one", file)


def unfinished(targets: Mapping[str, Path]) -> list[str]:
    """The files whose output is missing, or older than they are."""
    return [
        file
        for file, target in targets.items()
        if not (target.is_file() and os.path.isfile(file) and target.stat().st_mtime >= os.path.getmtime(file))
    ]


def prepare_folders(targets: Collection[Path]) -> None:
    """Make the targets' folders, and remove what a killed run left half-written there."""
    wanted = set(targets)
    for folder in {target.parent for target in targets}:
        folder.mkdir(parents=True, exist_ok=True)
        for leftover in folder.glob(".partial-*-*"):
            if folder / leftover.name.split("-", 2)[2] in wanted:
                leftover.unlink(missing_ok=True)
