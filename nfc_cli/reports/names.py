"""Short names for files that stand side by side in a table or a plot."""

import os
from collections.abc import Iterable
from itertools import takewhile


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path without the folders that all of them share."""
    parts = {path: path.rstrip(os.sep).split(os.sep) for path in paths}
    levels = zip(*(names[:-1] for names in parts.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {path: os.sep.join(names[shared:]) for path, names in parts.items()}
