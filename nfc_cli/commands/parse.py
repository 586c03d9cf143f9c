"""`nfc parse`"""

import sys
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import click

from nfc_cli.commands.options import encoder_option, encoding_option, examples
from nfc_cli.commands.output import Output, output_options, set_exit_status
from nfc_cli.commands.parser_options import device_option, max_words_option, model_option, skip_invalid_option
from nfc_cli.core.inputs.formats import FORMATS, MARKUPS, QUOTINGS, formats_help
from nfc_cli.core.parsing.options import (
    HIGHEST_K,
    KEPT_COLUMNS,
    OUTPUT_SUFFIXES,
    REVISED,
    ROOTS,
    STYLES,
)
from nfc_cli.core.progress import Observer


@click.command(
    short_help="Parse text into constituency or dependency trees.",
    epilog=examples(
        "echo 'Owls hunt mice.' | nfc parse --format pretty",
        "cat sätze.txt | nfc parse --lang de",
        "nfc parse --input text --format jsonl --confidence article.txt",
        "nfc parse --text-field body --id-field key --carry stars --format jsonl reviews.csv",
        "nfc parse --input text --format conllu novel.txt | nfc rules - --target order",
        "nfc parse corpus/ --output-dir parsed/",
    ),
)
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True))
@click.option(
    "--lang",
    metavar="CODE|auto",
    help="The text's language, or auto for each file's or record's.  [default: en]",
)
@model_option()
@encoder_option
@click.option("--input", type=click.Choice(list(FORMATS)), help=formats_help())
@click.option(
    "--text-field", metavar="NAME", help="The field of a record to parse, or a path: 'turns[].text'.  [default: text]"
)
@click.option("--id-field", metavar="NAME", help="The field to carry into jsonl as `id`.  [default: its number]")
@click.option("--carry", multiple=True, metavar="NAME", help="A further field to put into jsonl, under `fields`.")
@click.option(
    "--markup",
    type=click.Choice(MARKUPS),
    help="What a field is written in; none keeps HTML tags in any text.  [default: text, without its HTML tags]",
)
@click.option(
    "--quoting",
    type=click.Choice(QUOTINGS),
    help="Whether CSV has quotes around cells.  [default: standard, but a stray quote among tabs is text]",
)
@output_options(*OUTPUT_SUFFIXES)
@click.option(
    "--style",
    type=click.Choice(STYLES),
    default=REVISED,
    help="The model's own conventions, or the original Penn Treebank's: no NML or HYPH, and hyphenated words whole.",
)
@click.option(
    "--root", type=click.Choice(ROOTS), default=ROOTS[0], metavar="LABEL", help="TOP, ROOT, S1, VROOT, or '' for none."
)
@click.option("--functions", is_flag=True, help="Add function tags, as in NP-SBJ.")
@click.option(
    "--dependencies", is_flag=True, help="Add lemmas, UPOS, features and dependencies to jsonl; alone, write conllu."
)
@click.option(
    "--keep",
    multiple=True,
    metavar="COLUMNS",
    help=f"Of CoNLL-U input, keep these columns and fill in the rest: any of {','.join(KEPT_COLUMNS)}.",
)
@click.option("--k-best", type=click.IntRange(1, HIGHEST_K), metavar="K", help="Add the K best trees (needs jsonl).")
@click.option("--confidence", is_flag=True, help="Add the probability that each span is right (needs jsonl).")
@max_words_option
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    help="Processes to use.  [default: the cores that memory allows; 1 on a GPU]",
)
@device_option
@click.option("--scheduler", metavar="ADDRESS", help="Parse on the Dask cluster that has this scheduler.")
@click.option(
    "--output-dir", type=click.Path(file_okay=False), help="Write one output a file here, and skip finished files."
)
@encoding_option
@skip_invalid_option
def parse(files: tuple[str, ...], output: Output, **options: Any) -> None:
    """Parse FILES, folders or stdin into constituency trees, one a line, or into dependencies."""
    from nfc_cli.api.parse_writing import ParseWriting

    if options["scheduler"]:
        import logging

        logging.disable(logging.ERROR)  # Dask logs tracebacks for failures that nfc reports in one line
    format = None if output.is_default else output.format
    writing = ParseWriting(files, output.path, observer=output.observer, format=format, **options)
    with output.progress("Loading") if writing.may_download else nullcontext(output.observer) as observer:
        writing.load(observer)
    with _progress(output, writing.writes_to_stdout) as observer:
        writing.write(observer, on_failure=partial(set_exit_status, 1))


def _progress(output: Output, to_stdout: bool) -> AbstractContextManager[Observer]:
    """A progress bar, unless the trees may reach the same terminal, directly or down a pipe."""
    if to_stdout and (sys.stdout.isatty() or not sys.stdout.seekable()):
        return nullcontext(output.observer)
    return output.progress("Parsing")
