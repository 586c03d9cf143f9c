"""`nfc rules` as a function."""

import os
from collections.abc import Iterable
from typing import TypeVar, cast

from nfc_cli.core.errors import NfcError
from nfc_cli.core.files import PathName
from nfc_cli.core.grammar.expressions import parse_expression
from nfc_cli.core.grammar.results import Grammar
from nfc_cli.core.grammar.settings import DEFAULT_DEGREE, DEFAULT_RESAMPLES, DEFAULT_TOP, Settings
from nfc_cli.core.grammar.targets import parse_target

_Item = TypeVar("_Item", bound=PathName)


def mine_rules(
    files: PathName | Iterable[PathName] = (),
    *,
    lang: str | None = None,
    treebank: str | None = None,
    treebank_dir: PathName | None = None,
    sample: bool = False,
    target: str | Iterable[str] = "all",
    scope: str | None = None,
    patterns: str | Iterable[str] = (),
    degree: int = DEFAULT_DEGREE,
    top: int = DEFAULT_TOP,
    resamples: int = DEFAULT_RESAMPLES,
    exceptions: bool = False,
    against: PathName | Iterable[PathName] = (),
    encoding: str = "utf-8",
) -> Grammar:
    """Mine grammar rules from CoNLL-U files or folders, from a language's treebank, or from the French sample.

    The arguments are those of `nfc rules`. A failed download raises NfcError; the sample never stands in unasked.
    """
    from nfc_cli.core.grammar.mining import mine
    from nfc_cli.core.grammar.sources import DIRECTORY_VARIABLE, SAMPLE, Finder

    paths = _several(files)
    if sample == bool(paths or lang or treebank):
        raise NfcError("give files, lang or treebank, or else sample=True")
    settings = Settings(
        tuple(map(parse_target, _several(target))),
        parse_expression(scope) if scope else (),
        tuple(map(parse_expression, _several(patterns))),
        degree,
        top,
        resamples,
        exceptions,
    )
    finder = Finder(treebank_dir or os.environ.get(DIRECTORY_VARIABLE) or None, encoding)
    main = SAMPLE if sample else finder.main(paths, lang, treebank)
    return mine([location.load() for location in (main, *map(finder.other, _several(against)))], settings)


def _several(items: _Item | Iterable[_Item]) -> list[_Item]:
    return cast(list[_Item], [items] if isinstance(items, str | os.PathLike) else list(items))
