"""The usual cleaning of treebank trees, and general rules for a corpus's own quirks."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import accumulate

from nfc_cli.core.trees.escapes import escape_brackets
from nfc_cli.core.trees.quotes import with_paired_quote_tags
from nfc_cli.core.trees.tree import ROOT, Phrase, Tree

_NOT_WORDS = frozenset({"-NONE-", "ID"})
_FEATURES = re.compile(r"##.*##")
_FUNCTIONS = re.compile(r"(?<=[^-=;])[-=;].*")
_REFERENCE = re.compile(r"&#?\w+;")


@dataclass(frozen=True, slots=True)
class Cleaning:
    """Rules on top of the usual cleaning. A pattern is a regular expression; labels match without function tags."""

    retag: tuple[tuple[str, str, str], ...] = ()  # tag pattern, word pattern, new tag
    drop_tags: tuple[str, ...] = ()
    drop_leaves: tuple[tuple[str, str], ...] = ()  # tag pattern, word pattern
    replace: tuple[tuple[str, str], ...] = ()  # pattern inside a word, replacement
    rename_tags: tuple[tuple[str, str], ...] = ()
    drop_labels: tuple[str, ...] = ()  # the phrase goes with its words
    unwrap_labels: tuple[str, ...] = ()  # the phrase goes and its children stay
    rename_labels: tuple[tuple[str, str], ...] = ()
    keep_functions: bool = False
    strip_tag_functions: bool = False
    decode_references: bool = False
    pair_quotes: bool = False

    def __or__(self, other: "Cleaning") -> "Cleaning":
        """Both sets of rules, these first."""
        pairs = [(getattr(self, rule.name), getattr(other, rule.name)) for rule in fields(self)]
        return Cleaning(*(ours + theirs if isinstance(ours, tuple) else ours or theirs for ours, theirs in pairs))


USUAL = Cleaning()


@lru_cache(maxsize=10_000)
def base_label(label: str) -> str:
    """`NP-SBJ-1`, `NP=2` and `NP##case=nom##` give `NP`; `-LRB-` stays whole."""
    label = _FEATURES.sub("", label)
    return label if label.startswith("-") else _FUNCTIONS.sub("", label)


def clean_trees(trees: Iterable[Tree], rules: Cleaning = USUAL) -> Iterator[Tree]:
    """The cleaned trees that still have a word."""
    return (cleaned for tree in trees if (cleaned := clean_tree(tree, rules)) is not None)


def clean_tree(tree: Tree, rules: Cleaning = USUAL) -> Tree | None:
    """The tree under TOP, without traces, ID nodes, function tags and features. None if no word is left."""
    words = list(tree.words)
    tags = [_FEATURES.sub("", tag) if "##" in tag else tag for tag in tree.tags]
    kept = [tag not in _NOT_WORDS for tag in tags]
    phrases = [(base_label(label), start, end) for label, start, end in tree.constituents]
    if rules != USUAL:
        _apply_leaf_rules(words, tags, kept, rules)
        phrases = _apply_phrase_rules(tree.constituents, kept, rules)
    if not all(kept):
        before = [0, *accumulate(kept)]
        phrases = [(label, before[start], before[end]) for label, start, end in phrases if before[start] < before[end]]
        words = [word for word, keep in zip(words, kept, strict=True) if keep]
        tags = [tag for tag, keep in zip(tags, kept, strict=True) if keep]
    if not words:
        return None
    if rules.pair_quotes:
        tags = with_paired_quote_tags(words, tags)
    return Tree(tuple(words), tuple(tags), ((ROOT, 0, len(words)), *(phrase for phrase in phrases if phrase[0])))


def _apply_leaf_rules(words: list[str], tags: list[str], kept: list[bool], rules: Cleaning) -> None:
    renamed = dict(rules.rename_tags)

    def cleaned(word: str, tag: str) -> tuple[str, str]:
        if rules.strip_tag_functions:
            tag = base_label(tag)
        tag = next((new for *leaf, new in rules.retag if _matches(leaf, tag, word)), tag)
        if tag in rules.drop_tags or any(_matches(leaf, tag, word) for leaf in rules.drop_leaves):
            return "", tag
        for pattern, replacement in rules.replace:
            word = re.sub(pattern, replacement, word)
        if rules.decode_references:
            word = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), word)
        return escape_brackets(word), renamed.get(tag, tag)

    for position, leaf in enumerate(zip(words, tags, strict=True)):
        words[position], tags[position] = cleaned(*leaf)
        kept[position] &= bool(words[position])


def _matches(patterns: Iterable[str], tag: str, word: str) -> bool:
    tag_pattern, word_pattern = patterns
    return bool(re.fullmatch(tag_pattern, tag) and re.fullmatch(word_pattern, word))


def _apply_phrase_rules(phrases: Iterable[Phrase], kept: list[bool], rules: Cleaning) -> list[Phrase]:
    renamed = dict(rules.rename_labels)
    remaining = []
    for label, start, end in phrases:
        base = base_label(label)
        if base in rules.drop_labels:
            kept[start:end] = [False] * (end - start)
        elif base not in rules.unwrap_labels:
            functions = _FEATURES.sub("", label)[len(base) :] if rules.keep_functions else ""
            remaining.append((renamed.get(base, base) + functions, start, end))
    return remaining
