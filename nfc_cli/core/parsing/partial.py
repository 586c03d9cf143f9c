"""Brackets that the user fixes: `I saw [NP the man with a hat ] .`"""

import re
from collections import defaultdict
from collections.abc import Sequence

from nfc_cli.core.chart.constraints import Constraints
from nfc_cli.core.conllu.multiwords import Segmented, WrittenToken
from nfc_cli.core.errors import InputError
from nfc_cli.core.trees.spans import CHAIN, first_crossing

Bracket = tuple[str | None, int, int]  # a label, or None for any; start and end, in words

_OPENING = re.compile(r"\[(\w[^\[\]]*)?")


def read_brackets(tokens: Segmented) -> tuple[Segmented, list[Bracket]]:
    """Separate the words from the brackets. Outer brackets are listed first."""
    words: list[WrittenToken] = []
    brackets: list[Bracket] = []
    unclosed: list[int] = []
    for token in tokens.tokens():
        [(form, _, _)] = token
        if opening := _OPENING.fullmatch(form):
            unclosed.append(len(brackets))
            brackets.append((opening[1], len(words), len(words)))
        elif form != "]":
            words.append(token)
        elif unclosed:
            label, start, _ = brackets[index := unclosed.pop()]
            brackets[index] = (label, start, len(words))
            if start == len(words):
                raise InputError("a pair of brackets holds no word; write -LSB- and -RSB- for the words [ and ]")
        else:
            raise InputError("a ] has no [ before it; remove it, or write -RSB- for the word ]")
    if unclosed:
        raise InputError("a [ is not closed; add a ] with a space on each side, or write -LSB- for the word [")
    return Segmented.of(words), brackets


def constraints_for(brackets: Sequence[Bracket], length: int, labels: Sequence[str]) -> Constraints:
    """The labels asked of a span must all be in its unary chain, in the order given. The brackets must nest."""
    wanted: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for label, start, end in brackets:
        wanted[start, end] += [label] if label else []
    chains = [label.split(CHAIN) for label in labels]
    return Constraints(length, [(*span, _matching_labels(parts, chains)) for span, parts in wanted.items()])


def check_nesting(spans: list[tuple[int, int]], length: int) -> None:
    def checked(span: tuple[int, int]) -> tuple[int, int]:
        if not 0 <= span[0] < span[1] <= length:
            raise InputError(f"the bracket {span} is no span of this sentence, which has {length} words")
        return span

    if pair := first_crossing(map(checked, sorted(spans, key=lambda span: (span[0], -span[1])))):
        raise InputError(f"the brackets {pair[0]} and {pair[1]} cross; drop one")


def _matching_labels(parts: list[str], chains: list[list[str]]) -> list[int]:
    if matching := [index for index, chain in enumerate(chains) if index and _is_subsequence(parts, chain)]:
        return matching
    known = sorted(set().union(*chains[1:]))
    for part in parts:
        if part not in known:
            raise InputError(f"the model has no label {part[:30]!r}; use a bare [ or one of: {' '.join(known)}")
    raise InputError(f"the model never puts {' over '.join(parts[:5])} on the same words; drop one of these brackets")


def _is_subsequence(parts: list[str], chain: list[str]) -> bool:
    remaining = iter(chain)
    return all(part in remaining for part in parts)
