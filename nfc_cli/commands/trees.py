"""`nfc trees`: small tools for bracketed treebanks."""

from collections.abc import Iterable, Iterator
from itertools import islice

import click

from nfc_cli.commands.cleaning_options import cleaning_options, preset_option
from nfc_cli.commands.options import Treebanks, examples, note, output_option, treebank_arguments
from nfc_cli.commands.report_options import FORMATS
from nfc_cli.core.errors import InputError
from nfc_cli.core.files import open_output, uncompressed_name
from nfc_cli.core.trees.cleaning import USUAL, Cleaning, clean_tree, clean_trees
from nfc_cli.core.trees.search import compile_search
from nfc_cli.core.trees.statistics import treebank_statistics
from nfc_cli.core.trees.svg import stacked_svg
from nfc_cli.core.trees.tree import Tree
from nfc_cli.reports.drawing.latex import tree_forest
from nfc_cli.reports.drawing.terminal import DEFAULT_WIDTH, tree_text
from nfc_cli.reports.tables import printable
from nfc_cli.reports.tree_statistics import write_statistics

MAX_SVG_TREES = 1000
_DRAWING_SUFFIXES = {".svg": "svg", ".tex": "latex"}

raw_option = click.option("--raw", is_flag=True, help="Take the trees as written, with function tags and traces.")


@click.group(epilog=examples("nfc trees stats treebank/", "nfc parse news.txt | nfc trees grep NP --words"))
def trees() -> None:
    """Clean, inspect, search and draw bracketed trees."""


@trees.command(
    epilog=examples(
        "nfc trees clean --preset masc masc/ -o train.trees",
        "nfc trees clean --unwrap-label NML --rename-tag HYPH : sample_data/ptb.trees",
    )
)
@cleaning_options
@output_option
@treebank_arguments
def clean(treebanks: Treebanks, rules: Cleaning, output: str | None) -> None:
    """Write one clean tree a line.

    Each tree goes under TOP and loses its traces, ID nodes, function tags and features. The rules below add to that,
    in the order shown, and those that take arguments may be repeated. RE stands for a regular expression.
    """
    emptied = 0

    def lines() -> Iterator[str]:
        nonlocal emptied
        for tree in treebanks.trees():
            if (cleaned := clean_tree(tree, rules)) is None:
                emptied += 1
            else:
                yield str(cleaned)

    _write_lines(lines(), output)
    if emptied:
        note(f"dropped {emptied:,} tree(s) that cleaning left empty")


@trees.command(epilog=examples("nfc trees words gold.trees | nfc parse --input tokens | nfc score gold.trees -"))
@preset_option
@output_option
@treebank_arguments
def words(treebanks: Treebanks, preset: Cleaning, output: str | None) -> None:
    """Write the words of each clean tree, one sentence a line."""
    _write_lines((" ".join(tree.words) for tree in _read(treebanks, preset)), output)


@trees.command(epilog=examples("nfc trees stats treebank/", "nfc trees stats --preset masc --format json masc/"))
@preset_option
@raw_option
@click.option("--format", "form", type=FORMATS, default="table", help="Output format.")
@output_option
@treebank_arguments
def stats(treebanks: Treebanks, preset: Cleaning, raw: bool, form: str, output: str | None) -> None:
    """Count trees, words, labels and tags, and point out those that may need a cleaning rule."""
    statistics = treebank_statistics(_read(treebanks, preset, raw))
    with open_output(output) as stream:
        write_statistics(statistics, stream, form)


@trees.command(
    epilog=examples(
        "nfc parse news.txt | nfc trees grep NP --words",
        "nfc trees grep 'VP < (NP $. PP)' sample_data/ptb.trees",
    )
)
@click.argument("pattern")
@click.option("--words", "as_words", is_flag=True, help="Print the words of each match, not its brackets.")
@click.option("--whole", is_flag=True, help="Print each sentence that has a match, once.")
@click.option("-n", "--number", is_flag=True, help="Start each line with its sentence's number and a tab.")
@click.option("-c", "--count", is_flag=True, help="Print only how many matches there are.")
@preset_option
@raw_option
@output_option
@treebank_arguments
def grep(
    treebanks: Treebanks,
    pattern: str,
    as_words: bool,
    whole: bool,
    number: bool,
    count: bool,
    preset: Cleaning,
    raw: bool,
    output: str | None,
) -> None:
    """Print the subtrees that match a tgrep PATTERN.

    \b
    A < B   A is the parent of B      A . B    A comes just before B
    A << B  A is an ancestor of B     A $ B    A and B are sisters
    A > B   A is a child of B         A !< B   A has no child B
    A|B     either name               /^VB/    a regular expression
    """
    matches = _matches(_read(treebanks, preset, raw), pattern, whole)
    lines = (
        (f"{sentence}\t" if number else "") + (" ".join(match.words) if as_words else str(match))
        for sentence, match in matches
    )
    _write_lines([str(sum(1 for _ in matches))] if count else lines, output)


@trees.command(
    epilog=examples(
        "echo 'Owls hunt mice.' | nfc parse | nfc trees draw",
        "nfc trees draw --tree 3 sample_data/ptb.trees -o tree.svg",
    )
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "svg", "latex"]),
    help="Box characters, SVG, or LaTeX forest.  [default: by the suffix of -o, or text]",
)
@click.option(
    "--tree", "numbers", type=click.IntRange(min=1), multiple=True, metavar="N", help="Draw tree N; repeatable."
)
@click.option(
    "--width",
    type=click.IntRange(min=1),
    help=f"A text tree wider than this becomes an outline.  [default: the terminal's, or {DEFAULT_WIDTH}]",
)
@preset_option
@raw_option
@output_option
@treebank_arguments
def draw(
    treebanks: Treebanks,
    form: str | None,
    numbers: tuple[int, ...],
    width: int | None,
    preset: Cleaning,
    raw: bool,
    output: str | None,
) -> None:
    """Draw trees for a terminal, a page or a paper."""
    chosen = _read(treebanks, preset, raw)
    if numbers:
        chosen = _numbered(chosen, set(numbers))
    form = form or _DRAWING_SUFFIXES.get(uncompressed_name(output or "").suffix.lower(), "text")
    width = width or (DEFAULT_WIDTH if output else None)
    with open_output(output) as stream:
        if form == "svg":
            stream.write(f"{stacked_svg(_for_one_picture(chosen))}\n")
        else:
            stream.writelines(f"{tree_forest(t) if form == 'latex' else tree_text(t, width)}\n\n" for t in chosen)


def _read(treebanks: Treebanks, preset: Cleaning, raw: bool = False) -> Iterator[Tree]:
    if raw and preset is not USUAL:
        raise click.UsageError("--raw turns cleaning off, so it cannot go with --preset")
    return treebanks.trees() if raw else clean_trees(treebanks.trees(), preset)


def _write_lines(lines: Iterable[str], output: str | None) -> None:
    with open_output(output) as stream:
        if stream.isatty():
            lines = ("\t".join(map(printable, line.split("\t"))) for line in lines)
        for line in lines:
            stream.write(f"{line}\n")


def _matches(sentences: Iterable[Tree], pattern: str, whole: bool) -> Iterator[tuple[int, Tree]]:
    try:
        search = compile_search(pattern)
        for number, tree in enumerate(sentences, 1):
            for match in islice(search(tree), 1 if whole else None):
                yield number, tree if whole else match
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="PATTERN") from None


def _numbered(sentences: Iterable[Tree], numbers: set[int]) -> Iterator[Tree]:
    last, seen = max(numbers), 0
    for seen, tree in enumerate(sentences, 1):
        if seen in numbers:
            yield tree
        if seen == last:
            return
    raise InputError(f"there is no tree {last}; the input has {seen:,}")


def _for_one_picture(sentences: Iterable[Tree]) -> list[Tree]:
    held = list(islice(sentences, MAX_SVG_TREES + 1))
    if len(held) > MAX_SVG_TREES:
        raise InputError(f"one SVG picture holds at most {MAX_SVG_TREES:,} trees; choose some with --tree")
    return held
