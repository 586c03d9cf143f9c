"""English for messages and reports."""

from collections.abc import Iterable, Sequence

MOST_LISTED, _LONGEST_NAME = 20, 60


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """The items as English lists them: `a, b and c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def listing(names: Sequence[str]) -> str:
    """The first of any number of names, and how many more there are."""
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return (", ".join(name[:_LONGEST_NAME] for name in names[:MOST_LISTED]) or "(none)") + more


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB" if size >= 1e6 else "under 1 MB"


def alternatives(words: Iterable[str]) -> str:
    """The different words as a choice: `a, b or c`."""
    return listed(list(dict.fromkeys(words)), "or")
