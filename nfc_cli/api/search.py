"""Searching and measuring trees."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from nfc_cli.api.arguments import comma_separated, declare_plot, require_among, require_at_least
from nfc_cli.api.given_trees import GivenTrees, Trees
from nfc_cli.api.notes import WARNINGS
from nfc_cli.api.trees import chosen_cleaning, cleaning_unless_raw
from nfc_cli.core.errors import ArgumentError
from nfc_cli.core.files import PathName
from nfc_cli.core.guard import guarded_run
from nfc_cli.core.measures.options import GROUPINGS
from nfc_cli.core.progress import Note, Observer
from nfc_cli.core.results import Rows
from nfc_cli.core.search.matches import Match, Search, SearchSummary, column_places, count_rows
from nfc_cli.core.search.sentences import LocatedTree


class Matches(Rows):
    """The rows of `nfc trees grep`, each a dict with the keys in `columns`."""

    def count_by(self, *columns: str, top: int | None = None) -> "Matches":
        """The counts that `--by` gives, in a last column named `count`."""
        require_at_least(1, top=top)
        counts = count_rows(self.table().rows, column_places(self.columns, columns), top)
        return Matches([*columns, "count"], counts, self.notes)


class Complexity(Rows):
    """The rows of `nfc trees complexity`, each a dict."""


class MatchStream(NamedTuple):
    """A search whose answer is read as it is found, and only once."""

    columns: Sequence[str]
    rows: Iterable[Any]
    notes: list[Note]


def grep(
    pattern: str,
    trees: Trees,
    *,
    raw: bool = False,
    preset: str | None = None,
    whole: bool = False,
    each_way: bool = False,
    lowercase: bool = False,
    by: str | Iterable[str] | None = None,
    top: int | None = None,
    plot: PathName | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    jobs: int | None = None,
    observer: Observer = WARNINGS,
) -> Matches:
    """Search files, folders, trees or parses as `nfc trees grep` does. A malformed pattern raises ValueError."""
    found = stream_matches(**locals())
    return Matches(found.columns, found.rows, found.notes)


@guarded_run()
def stream_matches(
    pattern: str,
    trees: Trees,
    *,
    raw: bool,
    preset: str | None,
    whole: bool,
    each_way: bool,
    lowercase: bool,
    by: str | Iterable[str] | None,
    top: int | None,
    plot: PathName | None,
    encoding: str,
    skip_invalid: bool,
    jobs: int | None,
    observer: Observer,
    show: Callable[[Match], Any] | None = None,
) -> MatchStream:
    """As `grep`, without holding the matches. With `by`, the rows are the counts, and the search is done at once.

    `show` makes something else of each match than a row. A worker may call it, so it must be possible to pickle.
    """
    require_at_least(1, top=top)
    if by is None and (top or plot):
        raise ArgumentError("{top} and {plot} work on counts; add {by}, as in {by='text'}", "top", "plot", "by")
    observer, notes = observer.recording()
    start = partial(Search, pattern, cleaning_unless_raw(preset, raw), whole=whole, each_way=each_way)
    search = start(observer)
    declare_plot(plot)
    given = GivenTrees(trees, encoding, skip_invalid, observer)
    rows = _concluded(search, given.worked_on(partial(_found, start, show, lowercase), jobs))
    if by is None:
        return MatchStream(search.columns, rows, notes)
    columns = comma_separated(by)
    counts = count_rows(rows, column_places(search.columns, columns), top)
    if plot:
        from nfc_cli.reports.trees.count_plot import plot_counts

        plot_counts(columns, counts, plot)
    return MatchStream([*columns, "count"], counts, notes)


def _found(
    start: Callable[[], Search], show: Callable[[Match], Any] | None, lowercase: bool, sentences: Iterable[LocatedTree]
) -> Iterator[Any]:
    search = start()
    matches = search.scan(sentences, findings := search.empty_summary())
    yield from map(show, matches) if show else search.rows(matches, lowercase)
    yield findings


def _concluded(search: Search, items: Iterable[Any]) -> Iterator[Any]:
    findings = search.empty_summary()
    for item in items:
        if type(item) is SearchSummary:
            findings.add(item)
        else:
            yield item
    search.conclude(findings)


def complexity(
    trees: Trees,
    *,
    by: str = "id",
    preset: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    jobs: int | None = None,
    observer: Observer = WARNINGS,
) -> Complexity:
    """L2SCA's counts and ratios, as `nfc trees complexity` gives them. Items that came from no file are one text."""
    from nfc_cli.core.measures.complexity import complexity_table, sentence_counts  # slow to import

    require_among(GROUPINGS, by=by)
    observer, notes = observer.recording()
    rules = chosen_cleaning(preset)
    given = GivenTrees(trees, encoding, skip_invalid, observer)
    table = complexity_table(given.worked_on(partial(sentence_counts, by, rules), jobs), by)
    return Complexity(table.columns, table.rows, notes, table.dtypes)
