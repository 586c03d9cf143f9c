"""The workers' part of json_api.py: each sentence as a JSON record, with the matches of a pattern."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from nfc_cli.core.parsing.pipeline import LoadedModels
from nfc_cli.core.parsing.results import Parse
from nfc_cli.core.progress import SILENT
from nfc_cli.core.search.matches import Match
from nfc_cli.core.search.sentences import LocatedTree
from nfc_cli.core.trees.cleaning import USUAL
from nfc_cli.server.limits import add_match
from nfc_cli.server.searching import PartSearch
from nfc_cli.server.worker import SENTENCE_NUMBER, Parsed

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Records:
    """A task's `answer`: it turns parses into records, followed by their search if it is one of trees."""

    skips_blanks: bool
    conllu: bool = False
    tregex: str | None = None
    grew: str | None = None

    def __call__(self, parsed: Parsed, _loaded: LoadedModels) -> list[Record | PartSearch]:
        parses = [parse for _, own in parsed for parse in own if parse.text or parse.error or not self.skips_blanks]
        records = [parse.to_dict() for parse in parses]
        if self.conllu:
            for record, parse in zip(records, parses, strict=True):
                record["conllu"] = "" if parse.error else parse.to_conllu(SENTENCE_NUMBER)
        if self.tregex is None and self.grew is None:
            return list(records)
        for record in records:
            record["matches"] = []
        search = PartSearch(self.tregex, USUAL) if self.tregex else None
        for index, match in _tregex_matches(search, parses) if search else _grew_matches(self.grew or "", parses):
            add_match(records[index]["matches"], match)
        return [*records, search] if search else list(records)


def _tregex_matches(search: PartSearch, parses: Sequence[Parse]) -> Iterator[tuple[int, Record]]:
    sentences = (
        LocatedTree(parse.tree, line=index, text=parse.text, bounds=parse._bounds) for index, parse in enumerate(parses)
    )
    for match, named in search.matches(sentences):
        nodes = {name: _tree_node(match, node) for name, node in named}
        yield match.sentence.line or 0, _tree_node(match, match.node) | {"named": nodes}


def _tree_node(match: Match, node: int) -> Record:
    tree, (start, end) = match.tree, match.span(node)
    kind = "phrase" if node < tree.first_tag else "tag" if node < tree.first_word else "word"
    return {"kind": kind, "label": tree.labels[node], "start": start, "end": end, "text": match.text(start, end)}


def _grew_matches(request: str, parses: Sequence[Parse]) -> Iterator[tuple[int, Record]]:
    """Each match of a Grew request or an expression, as its parse's index and the ids of its words in that parse."""
    from nfc_cli.api.deps import find_words
    from nfc_cli.core.treebank.expressions import parse_expression
    from nfc_cli.core.treebank.grew.hits import RequestMatches

    sentences = []
    places: list[tuple[int, int]] = []  # each sentence's parse, by index, and the number of words before it there
    for index, parse in enumerate(parses):
        own = () if parse.error or not parse.words else parse.sentences
        for sentence, before in zip(own, accumulate((len(one.words) for one in own), initial=0), strict=False):
            sentences.append(replace(sentence, comments={**sentence.comments, "sent_id": str(len(places))}))
            places.append((index, before))
    if not sentences:
        parse_expression(request)  # so that a malformed request is refused even with no text
        return
    # Silent, since the search would warn of every label that a short text happens to lack.
    hits = find_words(request, sentences, observer=SILENT)
    if isinstance(hits.matches, RequestMatches):
        columns = {name: f"{name}_id" for name in hits.matches.request.pattern.nodes}
    else:
        columns = {"dep": "id", "gov": "gov_id"}
    for row in hits:
        index, before = places[int(row["sent_id"])]
        yield index, {"nodes": {name: row[key] + before if row[key] else 0 for name, key in columns.items()}}
