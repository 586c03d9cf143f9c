"""Reading treebanks from Python."""

import warnings
from collections.abc import Iterator

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import PathName, expand_folders
from nfc_cli.core.trees import reading
from nfc_cli.core.trees.cleaning import USUAL, clean_trees
from nfc_cli.core.trees.presets import PRESETS
from nfc_cli.core.trees.reading import tree_from_string
from nfc_cli.core.trees.tree import Tree

__all__ = ["read_trees", "tree_from_string"]


def read_trees(
    path: PathName,
    *,
    clean: bool = True,
    preset: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
) -> Iterator[Tree]:
    """The trees of a file or folder, one at a time, as `nfc trees clean` gives them or, with `clean=False`, as written.

    A malformed tree raises NfcError with its file and line; with `skip_invalid` that is a warning.
    """
    if preset is not None and preset not in PRESETS:
        raise ValueError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    if preset is not None and not clean:
        raise ValueError("a preset is a way of cleaning, so it cannot go with clean=False")
    files = expand_folders([path], reading.TREEBANK_SUFFIXES)
    trees = (tree for file in files for tree in reading.read_trees(file, encoding, _warn if skip_invalid else None))
    return clean_trees(trees, PRESETS[preset] if preset else USUAL) if clean else trees


def _warn(error: InputError) -> None:
    warnings.warn(str(error), stacklevel=1)
