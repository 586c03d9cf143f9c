"""nfc: a Unix-style toolkit for syntax. Names load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import Any

from nfc_cli.core.version import VERSION

__version__ = VERSION

_HOMES = {
    "NfcError": "nfc_cli.core.errors",
    "Tree": "nfc_cli.core.trees.tree",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
