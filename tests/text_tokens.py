"""The tokeniser's two columns as one token after another, which is easier to assert on."""

from typing import NamedTuple

from nfc_cli.core.text.tokens import forms_and_bounds


class TextToken(NamedTuple):
    text: str
    start: int
    end: int


def tokenise(text, scheme, compounds=()):
    forms, bounds = forms_and_bounds(text, scheme, compounds)
    return [TextToken(form, *span) for form, span in zip(forms, bounds, strict=True)]
