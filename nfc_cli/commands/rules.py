"""`nfc rules`."""

import sys
from collections.abc import Callable
from typing import Any

import click

from nfc_cli.commands.options import encoding_option, examples, note, output_option, quiet_option
from nfc_cli.commands.progress import progress_bar
from nfc_cli.core.files import open_output, uncompressed_name
from nfc_cli.core.grammar.catalogue import CATALOGUE, RELEASE, find_language
from nfc_cli.core.grammar.expressions import Expression, ExpressionError, parse_expression
from nfc_cli.core.grammar.settings import DEFAULT_DEGREE, DEFAULT_RESAMPLES, DEFAULT_TOP, MAX_DEGREE, Settings
from nfc_cli.core.grammar.targets import ROLES, Target, parse_target
from nfc_cli.reports.tables import Table, write_table

FORMATS = ("table", "tsv", "json", "html", "latex")
_FOR_PEOPLE = ("table", "html")
_SUFFIX_FORMATS = {".tsv": "tsv", ".json": "json", ".html": "html", ".tex": "latex"}


class _Parsed(click.ParamType):
    """A value that `parse` reads; what it cannot read is a usage error."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self.parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self.parse(value)
        except ExpressionError as error:
            self.fail(str(error), param, ctx)


_EXPRESSION = _Parsed("expression", parse_expression)


def _list_languages(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        rows = [
            (known.codes.split()[0], known.name.replace("_", " "), f"SUD_{known.name}-{known.corpus}", known.licence)
            for known in CATALOGUE
        ]
        write_table(Table(("code", "language", f"treebank (release {RELEASE})", "licence"), rows), sys.stdout)
        context.exit()


@click.command(
    epilog=examples(
        "nfc rules --lang fr --target agreement",
        "nfc rules my.conllu --target order:subject --pattern 'dep.upos=PRON'",
        "nfc rules --lang es --against fr --format html -o sketch.html",
    )
)
@click.argument("conllu", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--lang", metavar="LANGUAGE", help="A code or a name, such as fr or French: use its treebank.")
@click.option("--treebank", metavar="NAME", help="A treebank such as UD_French-GSD, or just UD beside --lang.")
@click.option(
    "--treebank-dir",
    type=click.Path(exists=True, file_okay=False),
    envvar="NFC_TREEBANK_DIR",
    show_envvar=True,
    help="A folder of treebank folders, searched before any download.",
)
@click.option("--sample", is_flag=True, help="Use the small French sample that comes with nfc.")
@click.option(
    "--list-languages",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_languages,
    help="Show the catalogue of languages and exit.",
)
@click.option(
    "--target",
    "targets",
    type=_Parsed("target", parse_target),
    multiple=True,
    default=["all"],
    help=f"agreement[:FEATURE], order[:ROLE], case[:VALUE], all, or an expression. Roles: {', '.join(ROLES)}.",
)
@click.option("--scope", type=_EXPRESSION, help="Look only at these dependencies, such as 'dep.upos=ADJ'.")
@click.option("--pattern", "patterns", type=_EXPRESSION, multiple=True, help="Measure this, not mine; repeatable.")
@click.option("--degree", type=click.IntRange(1, MAX_DEGREE), default=DEFAULT_DEGREE, help="Most atoms in a rule.")
@click.option(
    "--top",
    type=click.IntRange(1),
    help=f"Rules for each question.  [default: {DEFAULT_TOP}, of which a table shows the first informative ones]",
)
@click.option(
    "--resamples", type=click.IntRange(0), default=DEFAULT_RESAMPLES, help="Half-samples for stability; 0 for none."
)
@click.option(
    "--exceptions", is_flag=True, help="List every exception to a categorical rule: likely annotation errors."
)
@click.option(
    "--against", metavar="OTHER", multiple=True, help="Also measure in this file, folder, treebank or language."
)
@click.option(
    "--format", "form", type=click.Choice(FORMATS), help="[default: table, or what the suffix of --output says]"
)
@output_option
@encoding_option
@quiet_option
def rules(
    conllu: tuple[str, ...],
    lang: str | None,
    treebank: str | None,
    treebank_dir: str | None,
    sample: bool,
    targets: tuple[Target, ...],
    scope: Expression | None,
    patterns: tuple[Expression, ...],
    degree: int,
    top: int | None,
    resamples: int,
    exceptions: bool,
    against: tuple[str, ...],
    form: str | None,
    output: str | None,
    encoding: str,
) -> None:
    """Mine rules of agreement, word order and case from a CoNLL-U treebank."""
    if sample and (conllu or treebank or find_language(lang or "fr") != find_language("fr")):
        raise click.UsageError("--sample is a French treebank of its own; give it no files, treebank or other language")
    if not (conllu or lang or treebank or sample) and sys.stdin.isatty():
        raise click.UsageError("give CoNLL-U files, --lang or --sample")
    from nfc_cli.core.grammar.sources import SAMPLE, Finder

    form = form or _SUFFIX_FORMATS.get(uncompressed_name(output or "").suffix.lower(), "table")
    settings = Settings(targets, scope or (), patterns, degree, top or DEFAULT_TOP, resamples, exceptions)
    with open_output(output) as stream:
        with progress_bar("rules") as progress:
            finder = Finder(treebank_dir, encoding, progress)
            main = SAMPLE if sample else finder.main(conllu, lang, treebank, or_sample=form in _FOR_PEOPLE)
            treebanks = [location.load(progress) for location in (main, *map(finder.other, against))]

            from nfc_cli.core.grammar.mining import mine  # slow to import, so bad input is refused first
            from nfc_cli.reports.rules import write_grammar

            grammar = mine(treebanks, settings, progress)
        write_grammar(grammar, stream, form, abridged=top is None and not patterns, exceptions=exceptions)
    if form != "table" or output:
        for source in (grammar.source, *grammar.against):
            for remark in source.notes:
                note(remark)
    if form == "tsv":
        for answer in grammar.questions:
            if answer.status != "ok":
                note(f"{answer.name}: {answer.summary}")
