"""Tokens with their offsets."""

import re
from typing import NamedTuple

from nfc_cli.core.text.compounds import join_compounds
from nfc_cli.core.text.scanning import LANGUAGES, Cut, scan

SCHEMES = (*LANGUAGES, "whitespace")

_GIVEN_TOKEN = re.compile(r"[^ \t\r\n]+")


class TextToken(NamedTuple):
    """`text` is the stretch of the source from `start` to `end`, counted in code points.

    In a compound, `text` has underscores between the words.
    """

    text: str
    start: int
    end: int


def tokenise(text: str, scheme: str, compounds: tuple[str, ...] = ()) -> list[TextToken]:
    """Split one sentence. Every character but white space is in exactly one token.

    `compounds` come from `learn_compounds`. The `whitespace` scheme joins none, since its tokens are the user's own.
    """
    forms, bounds = forms_and_bounds(text, scheme, compounds)
    return [TextToken(form, *span) for form, span in zip(forms, bounds, strict=True)]


def forms_and_bounds(text: str, scheme: str, compounds: tuple[str, ...] = ()) -> Cut:
    """As `tokenise`, but in two columns, which are much quicker to make."""
    if scheme == "whitespace":
        tokens = list(_GIVEN_TOKEN.finditer(text))
        return [token[0] for token in tokens], [token.span() for token in tokens]
    return join_compounds(scan(text, scheme), scheme, compounds) if compounds else scan(text, scheme)
