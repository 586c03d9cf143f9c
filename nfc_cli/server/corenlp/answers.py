"""CoreNLP's output formats, and the matches of /tregex. The workers write them, a sentence at a time."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from nfc_cli.core.jobs.job import Rendered
from nfc_cli.core.parsing.options import ParseOptions
from nfc_cli.core.parsing.pipeline import LoadedModels
from nfc_cli.core.search.index import TreeIndex
from nfc_cli.core.search.sentences import LocatedTree
from nfc_cli.core.trees.escapes import escape_brackets
from nfc_cli.core.trees.tree import Tree
from nfc_cli.reports.tables import json_text
from nfc_cli.server.corenlp.annotation import Annotated, Token, annotated, tokenised
from nfc_cli.server.corenlp.enhancement import Edge, basic_edges, enhanced_edges
from nfc_cli.server.corenlp.request import Properties
from nfc_cli.server.limits import add_match
from nfc_cli.server.searching import PartSearch
from nfc_cli.server.worker import SENTENCE_NUMBER, Parsed

_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
_SPACE = re.compile(r"\s")
_NO_BREAK_SPACE = "\xa0"  # as in CoreNLP, so that a word can be told from the next


@dataclass(frozen=True)
class Answer:
    """A task's `answer`: it writes each sentence in the format that was asked for, showing the annotators in `shown`.

    A worker cannot know a sentence's number, so it gives pieces of text, which the server joins with that number.
    """

    text: str
    properties: Properties
    options: ParseOptions
    shown: frozenset[str]
    splits_words: bool
    pattern: str | None = None

    @property
    def needs_parses(self) -> bool:
        return bool(self.shown) or not self.properties.splits_hyphens

    def __call__(self, parsed: Parsed, loaded: LoadedModels) -> list[Rendered | PartSearch]:
        sentences = (annotated if self.needs_parses else tokenised)(parsed, loaded, self.options, self.splits_words)
        if self.pattern:
            return self._searched(list(sentences), self.pattern)
        write = {"json": self._json, "text": self._text, "conll": self._conll, "conllu": self._conllu}
        return [write[self.properties.output_format](sentence) for sentence in sentences]

    def _json(self, sentence: Annotated) -> Rendered:
        tokens = list(self._tokens(sentence))
        fields = {"line": str(sentence.line)} if self.properties.has_sentence_lines else {}
        if "parse" in self.shown:
            fields["parse"] = json_text(str(sentence.tree))
        if "depparse" in self.shown:
            words = ["ROOT", *(token["word"] for token in tokens)]
            fields["basicDependencies"] = _edges_json(basic_edges(sentence.words), words)
            enhanced = _edges_json(enhanced_edges(sentence.words), words)
            fields["enhancedDependencies"] = fields["enhancedPlusPlusDependencies"] = enhanced
        fields["tokens"] = json_text(tokens)
        return '{"index": ', "".join(f', "{name}": {value}' for name, value in fields.items()) + "}"

    def _text(self, sentence: Annotated) -> Rendered:
        tokens = list(self._tokens(sentence))
        lines = [self.text[sentence.tokens[0].start : sentence.tokens[-1].end], "", "Tokens:"]
        names = {"word": "Text", "characterOffsetBegin": "CharacterOffsetBegin"}
        names |= {"characterOffsetEnd": "CharacterOffsetEnd", "pos": "PartOfSpeech", "lemma": "Lemma"}
        lines += (f"[{' '.join(f'{name}={one[key]}' for key, name in names.items() if key in one)}]" for one in tokens)
        if sentence.tree and "parse" in self.shown:
            lines += ("", "Constituency parse: ", indented(sentence.tree))
        if "depparse" in self.shown:
            words = [f"{word}-{number}" for number, word in enumerate(["ROOT", *(one["word"] for one in tokens)])]
            lines += ("", "Dependency Parse (enhanced plus plus dependencies):")
            edges = _roots_first(enhanced_edges(sentence.words))
            lines += (f"{relation}({words[governor]}, {words[dependent]})" for dependent, governor, relation in edges)
        return "Sentence #", f" ({len(tokens)} tokens):\n" + "\n".join(lines) + "\n\n"

    def _conll(self, sentence: Annotated) -> Rendered:
        rows = []
        for at, token in enumerate(self._tokens(sentence)):
            word = sentence.words[at] if "depparse" in self.shown else None
            edge = (word.head, word.relation if word.head else "ROOT") if word else ("_", "_")
            rows.append((at + 1, token["word"], token.get("lemma", "_"), token.get("pos", "_"), "_", *edge))
        return ("".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n",)

    def _conllu(self, sentence: Annotated) -> Rendered:
        assert sentence.dependencies
        return sentence.dependencies.to_conllu(SENTENCE_NUMBER).split(SENTENCE_NUMBER, 1)

    def _searched(self, sentences: Sequence[Annotated], pattern: str) -> list[Rendered | PartSearch]:
        """Each sentence's matches, followed by the search."""
        search = PartSearch(pattern, None)
        found: list[list[dict[str, Any]]] = [[] for _ in sentences]
        for match, nodes in search.matches(LocatedTree(one.tree, line=index) for index, one in enumerate(sentences)):
            index = match.sentence.line or 0
            described = partial(self._node, sentences[index], match.tree)
            named = [{name: described(node)} for name, node in nodes]
            add_match(found[index], described(match.node) | {"namedNodes": named})
        return [*map(_matches_json, found), search]

    def _node(self, sentence: Annotated, tree: TreeIndex, node: int) -> dict[str, Any]:
        tokens = sentence.tokens[tree.starts[node] : tree.ends[node]]
        written = tree.labels[node] if node >= tree.first_word else indented(tree.subtree(node))
        span = {"match": written + "\n", "spanString": self.text[tokens[0].start : tokens[-1].end]}
        return self._offsets(tokens[0].start, tokens[-1].end) | span

    def _tokens(self, sentence: Annotated) -> Iterator[dict[str, Any]]:
        tokens, text = sentence.tokens, self.text
        tags = sentence.tags if "pos" in self.shown else ()
        words = sentence.words if "lemma" in self.shown else ()
        gaps = self._gaps(tokens)
        for at, (word, start, end) in enumerate(tokens):
            word = _one_word(escape_brackets(word) if self.properties.escapes_brackets else word)
            token = {"index": at + 1, "word": word, "originalText": text[start:end]}
            if words:
                token["lemma"] = _one_word(words[at].lemma)
            token |= self._offsets(start, end)
            if tags:
                token["pos"] = tags[at]
            token["before"], token["after"] = gaps[at : at + 2]
            yield token

    def _gaps(self, tokens: Sequence[Token]) -> list[str]:
        """What stands before, between and after a sentence's tokens."""
        text, first, last = self.text, tokens[0].start, tokens[-1].end
        while first and _is_blank(text[first - 1]):
            first -= 1
        while last < len(text) and _is_blank(text[last]):
            last += 1
        ends, starts = (first, *(token.end for token in tokens)), (*(token.start for token in tokens), last)
        return [text[end:start] for end, start in zip(ends, starts, strict=True)]

    def _offsets(self, start: int, end: int) -> dict[str, int]:
        """A span's offsets as Java counts them: in UTF-16 units, of which an emoji takes two."""
        wide = self._wide_characters
        offsets = {
            "characterOffsetBegin": start + bisect_left(wide, start),
            "characterOffsetEnd": end + bisect_left(wide, end),
        }
        if self.properties.has_code_points:
            offsets |= {"codepointOffsetBegin": start, "codepointOffsetEnd": end}
        return offsets

    @cached_property
    def _wide_characters(self) -> list[int]:
        return [found.start() for found in _BEYOND_16_BITS.finditer(self.text)]


def indented(tree: Tree) -> str:
    """The tree in Stanford's layout: phrases and conjunctions start a line, and other tagged words share one."""
    pieces: list[str] = []
    ends: list[int] = []
    continues_line = True
    for node in tree.nodes():
        is_conjunction = node.label.startswith("CC")
        is_first_child = bool(pieces) and not pieces[-1].endswith(")")
        stays = not node.children and (is_first_child or (continues_line and not is_conjunction))
        gap = "" if not pieces else " " if stays else "\n" + "  " * len(ends)
        if node.children:
            pieces.append(f"{gap}({node.label}")
            ends.append(node.end)
            continue
        pieces.append(f"{gap}({node.label} {tree.words[node.start]})")
        continues_line = not is_conjunction and ends[-1:] != [node.end]
        while ends[-1:] == [node.end]:
            pieces[-1] += ")"
            ends.pop()
    return "".join(pieces)


def _matches_json(matches: Sequence[dict[str, Any]]) -> Rendered:
    pieces = ["{"]
    for number, match in enumerate(matches):
        pieces[-1] += f'{", " if number else ""}"{number}": {{"sentIndex": '
        pieces.append(", " + json_text(match)[1:])
    return [*pieces[:-1], pieces[-1] + "}"]


def _edges_json(edges: Sequence[Edge], words: Sequence[str]) -> str:
    return json_text(
        [
            {
                "dep": relation if governor else "ROOT",
                "governor": governor,
                "governorGloss": words[governor],
                "dependent": dependent,
                "dependentGloss": words[dependent],
            }
            for dependent, governor, relation in _roots_first(edges)
        ]
    )


def _roots_first(edges: Sequence[Edge]) -> list[Edge]:
    return sorted(edges, key=lambda edge: edge.governor > 0)


def _one_word(word: str) -> str:
    return word if word.isalnum() else _SPACE.sub(_NO_BREAK_SPACE, word)


def _is_blank(character: str) -> bool:
    return character.isspace() or character < " " or character in "\x7f\ufeff\u200b"
