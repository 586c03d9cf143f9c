"""nfc: a Unix-style toolkit for syntax. Names load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

from nfc_cli.core.version import VERSION

if TYPE_CHECKING:
    from nfc_cli.api.parsing import Parse, Parser, parse
    from nfc_cli.api.patterns import ConsistencyMatrix, PatternCounts, consistency_matrix, count_patterns
    from nfc_cli.api.rules import Grammar, mine_rules
    from nfc_cli.api.scoring import Scores, score
    from nfc_cli.api.trees import Tree, read_trees, tree_from_string
    from nfc_cli.core.errors import NfcError

__version__ = VERSION
__all__ = [
    "ConsistencyMatrix",
    "Grammar",
    "NfcError",
    "Parse",
    "Parser",
    "PatternCounts",
    "Scores",
    "Tree",
    "consistency_matrix",
    "count_patterns",
    "mine_rules",
    "parse",
    "read_trees",
    "score",
    "tree_from_string",
]

_MODULES = {
    "api.parsing": ("Parse", "Parser", "parse"),
    "api.patterns": ("ConsistencyMatrix", "PatternCounts", "consistency_matrix", "count_patterns"),
    "api.rules": ("Grammar", "mine_rules"),
    "api.scoring": ("Scores", "score"),
    "api.trees": ("Tree", "read_trees", "tree_from_string"),
    "core.errors": ("NfcError",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
