"""Penn's opening and closing tags for quotes that a treebank leaves undirected."""

from collections.abc import Sequence

OPENING, CLOSING = "``", "''"
_UNDIRECTED = frozenset({'"', "'"})
_SINGLE = frozenset("'`‘’")
_DIRECTIONS = {"``": OPENING, "`": OPENING, "“": OPENING, "‘": OPENING, "''": CLOSING, "”": CLOSING, "’": CLOSING}


def with_paired_quote_tags(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The tags, with every quote tagged as opening or closing."""
    paired = list(tags)
    quotes = [position for position, tag in enumerate(tags) if tag in (OPENING, CLOSING) or tag in _UNDIRECTED]
    for is_single in (True, False):
        positions = [position for position in quotes if (words[position] in _SINGLE) == is_single]
        is_open = False
        for index, position in enumerate(positions):
            if words[position] in _DIRECTIONS:
                is_open = _DIRECTIONS[words[position]] == OPENING
            elif is_open:
                is_open = False
            else:
                has_partner = (len(positions) - index) % 2 == 0
                is_open = has_partner or not _ends_earlier_quote(tags, position)
            paired[position] = OPENING if is_open else CLOSING
    return paired


def _ends_earlier_quote(tags: Sequence[str], position: int) -> bool:
    """Guess whether a lone quote closes one that an earlier sentence opened: `... home , " she said .`"""
    if position == 0:
        return False
    following = len(tags) - position - 1
    return following <= 1 or tags[position - 1] == "." or (tags[position - 1] == "," and following < position)
