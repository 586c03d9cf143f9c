"""`nfc score`"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from itertools import groupby
from typing import Any

import click

from nfc_cli.commands.options import encoding_option, examples, output_option, quiet_option, skip_invalid_option
from nfc_cli.commands.progress import progress_bar
from nfc_cli.commands.report_options import FORMATS, check_one_stdin, ngram_option, plot_option
from nfc_cli.core.files import STANDARD_STREAM, open_output
from nfc_cli.core.scoring.breakdowns import TABLES
from nfc_cli.core.scoring.evaluation import ScoreSettings, evaluate
from nfc_cli.core.scoring.parameters import STANDARD_SETS, load_parameters
from nfc_cli.core.scoring.results import SystemScore
from nfc_cli.core.scoring.sources import TreeFiles
from nfc_cli.reports.score_tables import write_scores
from nfc_cli.reports.tables import printable

_OVERVIEW = ("label", "length", "span", "pattern")
_SKIPS_EXPLAINED = 20


class _Breakdowns(click.Choice):
    """`--by label,span` is short for `--by label --by span`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[str]:
        return [click.Choice.convert(self, name, param, ctx) for name in value.split(",")]


@click.command(
    epilog=examples(
        "nfc parse --input trees gold.trees | nfc score gold.trees --by label",
        "nfc score gold.trees old.trees new.trees --plot scores.png --html scores.html",
    )
)
@click.argument("gold", type=click.Path(allow_dash=True))
@click.argument("tests", nargs=-1, type=click.Path(allow_dash=True), metavar="TEST [TEST]...")
@click.option("--params", default="nk", metavar="NAME|FILE", help=f"{', '.join(STANDARD_SETS)} or an EVALB file.")
@click.option("--ignore-label", "ignored", multiple=True, metavar="LABEL", help="Score no such bracket. Repeatable.")
@click.option("--by", multiple=True, type=_Breakdowns(list(TABLES)), help="Add a breakdown. Repeatable.")
@ngram_option("2,3", "Pattern sizes, for --by pattern.")
@click.option("--top", default=15, type=click.IntRange(min=1), help="Confusions and patterns to list in a table.")
@plot_option("Also plot the scores")
@click.option("--html", type=click.Path(dir_okay=False), help="Also write a page that draws the worst sentences.")
@click.option("--worst", default=20, type=click.IntRange(min=1), help="Sentences that the page draws for each TEST.")
@click.option("--strict", is_flag=True, help="Fail at a sentence whose words differ, rather than skip it.")
@click.option("--seed", default=0, type=click.IntRange(min=0), help="Seed of the interval and the significance test.")
@click.option("--format", "form", default="table", type=FORMATS, help="Form of the report.")
@output_option
@encoding_option
@skip_invalid_option
@quiet_option
def score(gold: str, tests: tuple[str, ...], plot: str | None, html: str | None, **options: Any) -> None:
    """Score parses against gold trees.

    GOLD and each TEST are bracketed files or folders, in any layout; a missing TEST is stdin. With several, each is
    compared with the first for significance.
    """
    if not tests and sys.stdin.isatty():
        raise click.UsageError("name the TEST file to score, or pipe its trees in")
    tests = tests or (STANDARD_STREAM,)
    check_one_stdin(gold, *tests)
    asked = tuple(dict.fromkeys(name for names in options["by"] for name in names))
    plotted, on_page = asked or _OVERVIEW, tuple(dict.fromkeys(_OVERVIEW + asked))
    settings = ScoreSettings(
        load_parameters(options["params"], options["ignored"]),
        by=on_page if html else plotted if plot else asked,
        sizes=options["sizes"],
        seed=options["seed"],
        strict=options["strict"],
        worst=options["worst"] if html else 0,
    )
    with ExitStack() as stack:
        sources = [TreeFiles(path, options["encoding"], options["skip_invalid"]) for path in (gold, *tests)]
        gold_source, *test_sources = map(stack.enter_context, sources)
        scores, worst = evaluate(gold_source, test_sources, settings, _late_progress(stack))
    for system in scores.systems:
        _show_skips(system)
    # The files come before the table, which a closed pipe may cut short.
    if plot:
        from nfc_cli.reports.score_plots import plot_scores

        plot_scores(scores, plotted, plot)
    if html:
        from nfc_cli.reports.score_page import score_page

        with open_output(html) as stream:
            stream.write(score_page(scores, gold, on_page, worst, options["top"]))
    with open_output(options["output"]) as stream:
        write_scores(scores, asked, options["top"], stream, options["form"])


def _late_progress(stack: ExitStack) -> Callable[[int], None]:
    """A bar that starts at its first use, so that a short run never pays for it."""
    bar = cache(lambda: stack.enter_context(progress_bar("Scoring")))
    return lambda done: bar()(done, status=f"{done:,} sentences")


def _show_skips(system: SystemScore) -> None:
    """Even with --quiet, since a skipped sentence changes the score."""
    lines = [f"{skip.reason}; skipped" for skip in system.skipped_sentences[:_SKIPS_EXPLAINED]]
    if others := [skip.sentence for skip in system.skipped_sentences[_SKIPS_EXPLAINED:]]:
        runs = [[number for _, number in run] for _, run in groupby(enumerate(others), lambda item: item[1] - item[0])]
        ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
        lines.append(f"{system.file}: also skipped sentences {ranges}")
    if lines:
        lines.append(f"{system.file}: skipped {system.skipped} of {system.sentences} sentences")
    for line in lines:
        click.echo(printable(line), err=True)
