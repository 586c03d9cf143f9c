"""`nfc parse`: its options. The run itself is in parse_run.py, which is slower to import."""

import os
from typing import Any

import click

from nfc_cli.commands.options import encoding_option, examples, output_option, quiet_option, skip_invalid_option
from nfc_cli.core.files import STANDARD_STREAM
from nfc_cli.core.parsing.options import DEFAULT_MAX_WORDS, DEFAULT_MODEL, HIGHEST_K, HIGHEST_MAX_WORDS


@click.command(
    short_help="Parse text into constituency trees.",
    epilog=examples(
        "echo 'Owls hunt mice.' | nfc parse --format pretty",
        "nfc parse --input text --format jsonl --confidence article.txt",
        "nfc parse corpus/ --output-dir parsed/",
    ),
)
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True))
@click.option(
    "--model", default=DEFAULT_MODEL, envvar="NFC_MODEL", show_envvar=True, metavar="NAME|DIR|hf:ID", help="The parser."
)
@click.option(
    "--input",
    "mode",
    type=click.Choice(["lines", "tokens", "text", "trees", "conllu", "partial"]),
    help="One raw sentence a line (the default); one tokenised sentence a line; running text; the words of a "
    "treebank; or tokens with some brackets fixed, as in 'I saw [NP the man with a hat ] .'",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["brackets", "jsonl", "pretty"]),
    default="brackets",
    help="One tree a line; JSON lines with offsets and heads; or drawings.",
)
@click.option("--k-best", type=click.IntRange(1, HIGHEST_K), metavar="K", help="Add the K best trees (needs jsonl).")
@click.option("--confidence", is_flag=True, help="Add the probability that each span is right (needs jsonl).")
@click.option(
    "--max-words", type=click.IntRange(1, HIGHEST_MAX_WORDS), default=DEFAULT_MAX_WORDS, help="Refuse longer sentences."
)
@click.option("-j", "--jobs", type=click.IntRange(1), help="Processes to use.  [default: all cores; 1 on a GPU]")
@click.option("--device", type=click.Choice(["cpu", "cuda", "mps"]), default="cpu", help="A GPU needs the train extra.")
@click.option("--scheduler", metavar="ADDRESS", help="Parse on the Dask cluster that has this scheduler.")
@output_option
@click.option(
    "--output-dir", type=click.Path(file_okay=False), help="Write one output a file here, and skip finished files."
)
@encoding_option
@skip_invalid_option
@quiet_option
def parse(**options: Any) -> None:
    """Parse FILES, folders or stdin into constituency trees, one a line."""
    _check_usage(options)
    # Nothing here uses BLAS, whose idle threads would only slow every process's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from nfc_cli.commands.parse_run import Request, run

    if not run(Request(**options)):
        click.get_current_context().exit(1)


def _check_usage(options: dict[str, Any]) -> None:
    if (options["k_best"] or options["confidence"]) and options["form"] != "jsonl":
        raise click.UsageError("--k-best and --confidence need --format jsonl")
    if options["skip_invalid"] and options["mode"] != "trees":
        raise click.UsageError("--skip-invalid needs --input trees")
    if options["output_dir"] and options["output"]:
        raise click.UsageError("give --output or --output-dir, not both")
    if options["output_dir"] and STANDARD_STREAM in (options["files"] or [STANDARD_STREAM]):
        raise click.UsageError("--output-dir needs named files; for stdin, use --output")
