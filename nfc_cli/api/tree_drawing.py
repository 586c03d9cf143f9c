"""`nfc trees draw` as a function."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from nfc_cli.api.arguments import as_numbers, require_at_least
from nfc_cli.api.drawing import PICTURE_FORMATS, is_slanted, marking_pattern, picture_file
from nfc_cli.api.given_trees import GivenTrees, Trees
from nfc_cli.api.notes import WARNINGS
from nfc_cli.api.trees import cleaning_unless_raw
from nfc_cli.core.errors import InputError
from nfc_cli.core.files import read_lines
from nfc_cli.core.progress import Observer
from nfc_cli.core.search.conditions import PatternError
from nfc_cli.core.search.index import TreeIndex
from nfc_cli.core.search.matches import NEEDS_RAW
from nfc_cli.core.search.pattern import EMPTY_TAG, Pattern
from nfc_cli.core.search.sentences import LocatedTree, sentences_in
from nfc_cli.core.trees import typed
from nfc_cli.core.trees.cleaning import Cleaning, clean_tree
from nfc_cli.core.trees.diagram import Diagram, Mark, changes, diagram
from nfc_cli.core.trees.faults import OWN_NODE
from nfc_cli.core.trees.labels import base_label
from nfc_cli.core.trees.picture import tree_picture
from nfc_cli.core.trees.reading import numbered_trees, tree_from_string
from nfc_cli.core.trees.tree import Phrase, Tree

DOUBTFUL = 0.9  # a phrase whose confidence is lower is marked

Ranked = list[tuple[Tree, float | None]]  # a sentence's only tree, or its k-best list with the scores


def draw_trees(
    trees: Trees,
    format: str = "text",
    *,
    numbers: int | Iterable[int] = (),
    lines: int | Iterable[int] = (),
    k_best: int | None = None,
    match: str | None = None,
    highlight: str | None = None,
    triangles: str | None = None,
    branches: str | None = None,
    root: bool = True,
    tags: bool = True,
    width: int | None = None,
    raw: bool = False,
    preset: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    observer: Observer = WARNINGS,
) -> Iterator[Any]:
    """The drawings of `nfc trees draw`: a string a tree as text or LaTeX, or one SVG, PNG or PDF file for them all.

    PNG and PDF are bytes. A string in brackets, round or square, is the tree itself.
    """
    numbers, lines = set(as_numbers(numbers)), set(as_numbers(lines))
    is_slanted(format, branches)
    require_at_least(1, numbers=numbers, lines=lines, width=width, k_best=k_best)
    style = TreeStyle(marking_pattern(match, highlight), triangles, root=root, tags=tags)
    rules = cleaning_unless_raw(preset, raw)
    if rules and style.needs_empty_elements:
        raise PatternError(NEEDS_RAW, "raw")
    if rules and style.reads_functions:
        rules = replace(rules, keep_functions=True)
    given = _TreesToDraw(trees, encoding, skip_invalid, observer)
    chosen = given.ranked(_on_lines(given.sentences(), lines) if lines else given.sentences(), rules, k_best)
    diagrams = _diagrams(_numbered(chosen, numbers, given) if numbers else chosen, style, match is not None, observer)
    return render_trees(diagrams, format, branches, width, observer)


def render_trees(
    diagrams: Iterable[Diagram], format: str, branches: str | None, width: int | None, observer: Observer
) -> Iterator[Any]:
    from nfc_cli.reports.trees.latex import tree_forest
    from nfc_cli.reports.trees.terminal import diagram_text

    slanted = is_slanted(format, branches)
    if format in PICTURE_FORMATS:
        advice = "trees; choose some with --tree"
        return iter(
            [picture_file(diagrams, lambda one, measure: tree_picture(one, slanted, measure), format, advice, observer)]
        )
    return (tree_forest(one, slanted) if format == "latex" else diagram_text(one, width) for one in diagrams)


class TreeStyle:
    """What to mark, fold and hide in each tree. It counts what its patterns find."""

    def __init__(self, highlight: str | None, triangles: str | None, *, root: bool, tags: bool) -> None:
        self._highlight, self._triangles = (None if text is None else Pattern(text) for text in (highlight, triangles))
        self._root, self._tags = root, tags
        patterns = list(filter(None, (self._highlight, self._triangles)))
        self.reads_functions = any(pattern.reads_functions for pattern in patterns)
        self.needs_empty_elements = any(pattern.requires(EMPTY_TAG) for pattern in patterns)
        self.matches = self._folded = 0

    def diagram(
        self,
        tree: Tree,
        caption: str = "",
        *,
        best: Tree | None = None,
        confidences: Mapping[Phrase, float] = {},
        fixed: Collection[Phrase] = (),
    ) -> Diagram:
        """The tree's diagram.

        It marks the matches, what differs from `best`, and phrases that are doubtful or fixed.
        """
        marks, remarks = dict.fromkeys(changes(tree, best) if best else (), Mark.CHANGE), {}
        for number, phrase in enumerate(tree.constituents, len(tree.phrases) - len(tree.constituents)):
            if phrase in fixed:
                marks[number] = Mark.FIXED
            elif (confidence := confidences.get(phrase, 1)) < DOUBTFUL:
                marks[number], remarks[number] = Mark.DOUBT, f"{int(100 * confidence)}%"
        matches, marked_words, folded = self._found(tree)
        self.matches, self._folded = self.matches + len(matches), self._folded + len(folded)
        return diagram(
            tree,
            marks=marks | dict.fromkeys(matches, Mark.MATCH),
            remarks=remarks,
            marked_words=marked_words,
            triangles=folded,
            root=self._root,
            tags=self._tags,
            caption=caption,
        )

    def _found(self, tree: Tree) -> tuple[Sequence[int], set[int], set[int]]:
        """The nodes to highlight, their words, and the phrases to draw as triangles."""
        if not (self._highlight or self._triangles):
            return [], set(), set()
        index = self._indexed(tree)
        matches = self._highlight.find(index) if self._highlight else []
        folded = {node for node in self._triangles.find(index) if node < index.first_tag} if self._triangles else set()
        return matches, {word for node in matches for word in range(index.starts[node], index.ends[node])}, folded

    def _indexed(self, tree: Tree) -> TreeIndex:
        """The tree, ready to search. A word without a tag is its own tag, so that `VP < left` finds `[VP left]`."""
        tags = tuple(tag or word for tag, word in zip(tree.tags, tree.words, strict=True))
        if not self.reads_functions:
            return TreeIndex(replace(tree, tags=tags))
        phrases = tuple((base_label(label), start, end) for label, start, end in tree.phrases)
        return TreeIndex(Tree(tree.words, tags, phrases), [label for label, _, _ in tree.phrases])

    def report(self, observer: Observer) -> None:
        if self._highlight and not self.matches:
            observer.note("no node matches the pattern")
        if self._triangles and not self._folded:
            observer.note("no phrase matches the pattern for triangles")


def _diagrams(chosen: Iterable[Ranked], style: TreeStyle, only_matches: bool, observer: Observer) -> Iterator[Diagram]:
    for ranked in chosen:
        for rank, (tree, score) in enumerate(ranked, 1):
            caption = "" if score is None or len(ranked) == 1 else f"{rank} of {len(ranked)}, score {score:.2f}"
            before = style.matches
            shown = style.diagram(tree, caption, best=ranked[0][0] if rank > 1 else None)
            if style.matches > before or not only_matches:
                yield shown
    style.report(observer)


class _TreesToDraw(GivenTrees):
    """Given trees that may also be in square brackets, which are never cleaned, or typed in place of a file's name."""

    def __init__(self, trees: Trees, encoding: str, skip_invalid: bool, observer: Observer) -> None:
        self._typed: set[Tree] = set()
        given: Any = [trees] if isinstance(trees, str) else trees
        if type(given) in (list, tuple) and any(map(_is_brackets, given)):
            trees = [one for item in given for one in (self._written(item) if _is_brackets(item) else [item])]
        super().__init__(trees, encoding, skip_invalid, observer)

    def read_file(self, file: str, encoding: str, on_invalid: Any, on_empty: Any) -> Iterator[LocatedTree]:
        lines, opening = read_lines(file, encoding), []
        for line in lines:
            opening.append(line)
            if line.strip("[ \t"):  # what follows a lone [ tells a tree from JSON
                break
        if typed.OPENING.match("".join(opening)):
            for number, tree in typed.typed_trees(chain(opening, lines), file, on_invalid):
                self._typed.add(tree)
                yield LocatedTree(tree, file, file, number)
        else:
            yield from sentences_in(chain(opening, lines), file, on_invalid, on_empty)

    def ranked(self, sentences: Iterable[LocatedTree], rules: Cleaning | None, most: int | None) -> Iterator[Ranked]:
        emptied = 0
        for sentence in sentences:
            if sentence.tree is None:
                continue
            own_rules = None if sentence.tree in self._typed else rules
            listed = _k_best(sentence, most) or [(sentence.tree, None)]
            cleaned = ((clean_tree(tree, own_rules) if own_rules else tree, score) for tree, score in listed)
            if ranked := [(tree, score) for tree, score in cleaned if tree]:
                yield ranked
            emptied += not ranked
        self.report_emptied(emptied)

    def _written(self, text: str) -> list[Tree]:
        trees = written_trees(text)
        self._typed.update(trees if typed.OPENING.match(text) else ())
        return trees


def written_trees(text: str) -> list[Tree]:
    """The trees in round or square brackets that the text holds, as written."""
    read = typed.typed_trees if typed.OPENING.match(text) else numbered_trees
    try:
        return [tree for _, tree in read(re.split(r"\r\n?|\n", text), "<string>")]
    except InputError as error:
        if OWN_NODE not in error.message:
            raise
        advice = "square brackets need no tags: [S [NP the cat] [VP sat]]"
        raise InputError(f"{error.message}; {advice}", error.file, error.line) from None


def _is_brackets(item: object) -> bool:
    if not isinstance(item, str) or os.path.exists(item):
        return False
    return item.lstrip().startswith(("(", "[", "\\Tree")) and (" " in item or item.endswith((")", "]")))


def _k_best(sentence: LocatedTree, most: int | None) -> Ranked:
    if isinstance(sentence.k_best, tuple):
        return [(one.tree, one.score) for one in sentence.k_best[:most]]
    try:
        return [(tree_from_string(one["tree"]), float(one["score"])) for one in (sentence.k_best or [])[:most]]
    except (TypeError, KeyError, ValueError, InputError):
        problem = "`k_best` must list each `tree` with its `score`, as `nfc parse` writes it"
        raise InputError(problem, sentence.file, sentence.line) from None


def _on_lines(sentences: Iterable[LocatedTree], lines: set[int]) -> Iterator[LocatedTree]:
    seen = set()
    for sentence in sentences:
        if sentence.tree and sentence.line in lines:
            seen.add(sentence.line)
            yield sentence
    if missing := lines - seen:
        raise InputError(f"no tree starts on line {min(missing)}")


def _numbered(trees: Iterable[Ranked], numbers: set[int], given: GivenTrees) -> Iterator[Ranked]:
    last, seen = max(numbers), 0
    for seen, ranked in enumerate(trees, 1):
        if seen in numbers:
            yield ranked
        if seen == last:
            given.report_skipped()  # now, since the rest of the input is never read
            return
    raise InputError(f"there is no tree {last}; the input has {seen:,}")
