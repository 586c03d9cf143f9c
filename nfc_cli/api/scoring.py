"""Scoring from Python."""

import os
from collections.abc import Iterable
from contextlib import ExitStack

from nfc_cli.core.files import PathName
from nfc_cli.core.patterns.extraction import checked_sizes
from nfc_cli.core.scoring.breakdowns import TABLES
from nfc_cli.core.scoring.evaluation import PATTERN_SIZES, ScoreSettings, evaluate
from nfc_cli.core.scoring.parameters import load_parameters
from nfc_cli.core.scoring.results import Scores
from nfc_cli.core.scoring.sources import Source, TreeFiles, TreesInMemory
from nfc_cli.core.trees.tree import Tree

Parses = PathName | Tree | Iterable[Tree | None]


def score(
    gold: PathName | Tree | Iterable[Tree],
    test: Parses,
    *more_tests: Parses,
    params: PathName = "nk",
    ignore_labels: str | Iterable[str] = (),
    by: str | Iterable[str] = (),
    ngram: int | Iterable[int] = PATTERN_SIZES,
    seed: int = 0,
    strict: bool = False,
    encoding: str = "utf-8",
) -> Scores:
    """Score as `nfc score` does. Each side is a file, a folder or trees; None stands for an unparsed sentence."""
    breakdowns = _names(by)
    if unknown := set(breakdowns) - set(TABLES):
        raise ValueError(f"by= takes {', '.join(TABLES)}, not {min(unknown)!r}")
    parameters = load_parameters(params, _names(ignore_labels))
    settings = ScoreSettings(parameters, breakdowns, checked_sizes(ngram), seed, strict)
    with ExitStack() as stack:

        def source(trees: Parses, name: str) -> Source:
            if isinstance(trees, str | os.PathLike):
                return stack.enter_context(TreeFiles(trees, encoding))
            return TreesInMemory([trees] if isinstance(trees, Tree) else trees, name)

        tests = [source(trees, f"<test {number}>") for number, trees in enumerate((test, *more_tests), 1)]
        return evaluate(source(gold, "<gold>"), tests, settings)[0]


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
