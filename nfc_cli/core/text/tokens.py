"""Tokens with their offsets."""

import re

from nfc_cli.core.text.compounds import join_compounds
from nfc_cli.core.text.scanning import LANGUAGES, Cut, scan

SCHEMES = (*LANGUAGES, "whitespace")

_GIVEN_TOKEN = re.compile(r"[^ \t\r\n]+")


def forms_and_bounds(text: str, scheme: str, compounds: tuple[str, ...] = ()) -> Cut:
    """Split one sentence. Every character but white space is in exactly one token.

    `compounds` come from `learn_compounds`, and their forms have underscores between the words. The `whitespace`
    scheme joins none, since its tokens are the user's own.
    """
    if scheme == "whitespace":
        tokens = list(_GIVEN_TOKEN.finditer(text))
        return [token[0] for token in tokens], [token.span() for token in tokens]
    return join_compounds(scan(text, scheme), scheme, compounds) if compounds else scan(text, scheme)
