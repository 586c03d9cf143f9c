"""Penn Treebank escapes."""

import re

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPED = re.compile("|".join(_BRACKETS))


def escape_brackets(word: str) -> str:
    """Make a word safe as a leaf. Only round brackets need it."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def unescape_brackets(word: str) -> str:
    return _ESCAPED.sub(lambda escape: _BRACKETS[escape[0]], word) if "B-" in word else word
