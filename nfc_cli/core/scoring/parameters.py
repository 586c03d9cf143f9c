"""EVALB's parameters: the standard sets, and its file format."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from nfc_cli.core.errors import InputError
from nfc_cli.core.files import PathName


@dataclass(frozen=True, slots=True)
class Parameters:
    """The defaults are EVALB's own, without a parameter file."""

    deleted_labels: tuple[str, ...] = ()
    equal_labels: frozenset[tuple[str, str]] = frozenset()
    ignored_labels: frozenset[str] = frozenset()


_PUNCTUATION = (",", ":", "``", "''", ".")
_COLLINS = Parameters(("TOP", "-NONE-", *_PUNCTUATION), frozenset({("ADVP", "PRT"), ("PRT", "ADVP")}))
_NEW = replace(_COLLINS, deleted_labels=(*_COLLINS.deleted_labels, "S1", "?", "!"))
STANDARD_SETS = {
    "collins": _COLLINS,
    "new": _NEW,
    "nk": _NEW,
    "spmrl": Parameters(("TOP", "ROOT", "S1", "-NONE-", "VROOT")),
}


def load_parameters(name_or_path: PathName, ignore_labels: Iterable[str] = ()) -> Parameters:
    """A standard set."""
    if name_or_path not in STANDARD_SETS:
        raise InputError("no such parameter set", name_or_path)
    return replace(STANDARD_SETS[str(name_or_path)], ignored_labels=frozenset(ignore_labels))
