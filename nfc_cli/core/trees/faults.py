"""Why some text is not a tree, and where."""

import re

_ITEM = re.compile(r"\(\s*+[^\s()]*+|\)|[^\s()]++")
_PHRASE = re.compile(r"\(\s*+[^\s()]*+\s*+\(")
_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?\t[^\t\n]*+\t[^\t\n]*+\t")
_OWN_NODE = "each word needs a tag and brackets of its own, as in (NN word)"
_EXCERPT = 60


def other_format(block: str) -> str | None:
    """What a block that failed to read looks like, unless it looks like a tree."""
    text = block.lstrip()
    if _CONLLU_ROW.match(text):
        return "this looks like CoNLL-U, not bracketed trees; `nfc rules` and `nfc parse --input conllu` read it"
    if text.startswith(('{"', '[{"')) or text == "{":
        return "this looks like JSON, not bracketed trees; `nfc parse --format brackets` writes trees"
    if not text.startswith(("(", ")")) and not _PHRASE.search(text):
        return "this looks like plain text, not bracketed trees; `nfc parse` turns text into trees"
    return None


def gap_fault(gap: str) -> tuple[int, str]:
    """The offset and cause of the first fault in the text between two leaves."""
    items = list(_ITEM.finditer(gap))
    for index, item in enumerate(items):
        opening = items[index - 1][0] if index and items[index - 1][0].startswith("(") else ""
        if item[0] == ")":
            if opening and not (opening[1:2].isalpha() and gap[item.start() - 1].isspace()):
                node = _excerpt(opening + ")")
                return item.start(), f"the node {node} has no word, or no tag; a bracket as a word is -LRB- or -RRB-"
        elif not item[0].startswith("("):
            return item.start(), _stray_word(opening, gap[item.start() :])
    return 0, "the brackets hold no word; remove them"


def _stray_word(opening: str, rest: str) -> str:
    word = _excerpt(rest.split(None, 1)[0].split("(")[0].split(")")[0])
    if not opening:
        return f"{word} is outside any word's brackets; {_OWN_NODE}"
    content, closed, _ = rest.split("(")[0].partition(")")
    if closed:
        return f"the node {_excerpt(f'{opening} {content})')} holds more than a tag and one word; {_OWN_NODE}"
    return f"the node {_excerpt(opening)} holds both the word {word} and other brackets; {_OWN_NODE}"


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return repr(text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}...")
