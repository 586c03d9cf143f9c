"""A search of trees, which workers do a part of the text at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nfc_cli.core.progress import SILENT, Note
from nfc_cli.core.search.matches import Match, Search, SearchSummary
from nfc_cli.core.search.sentences import LocatedTree
from nfc_cli.core.trees.cleaning import Cleaning


@dataclass(slots=True)
class PartSearch:
    """The search of one part. It goes back with the part's answer, since only the whole text tells what to warn of."""

    pattern: str
    rules: Cleaning | None
    summary: SearchSummary | None = None  # once `matches` has run

    def matches(self, sentences: Iterable[LocatedTree]) -> Iterator[tuple[Match, list[tuple[str, int]]]]:
        """Each way in which the pattern matches, with its named nodes."""
        search = Search(self.pattern, self.rules, each_way=True)
        self.summary = search.empty_summary()
        return ((match, search.named_nodes(match)) for match in search.scan(sentences, self.summary))


def search_notes(parts: Sequence[PartSearch], *_: object) -> list[Note]:
    """A task's `answer`: the warnings of a whole search. A worker runs it, since a pattern may be slow to compile."""
    observer, notes = SILENT.recording()
    search = Search(parts[0].pattern, parts[0].rules, observer)
    whole = search.empty_summary()
    for summary in filter(None, (part.summary for part in parts)):
        whole.add(summary)
    search.conclude(whole)
    return notes
