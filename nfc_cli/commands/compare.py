"""`nfc compare`"""

from typing import Any

import click

from nfc_cli.commands.document_options import document_options
from nfc_cli.commands.options import examples, plot_option
from nfc_cli.commands.output import TABLE_FORMATS, Output, output_options, set_exit_status


@click.command(
    short_help="Find how the syntax of groups of documents differs.",
    epilog=examples(
        "nfc compare essays/low essays/high -o report.html",
        "nfc compare answers.parquet --text-field 'messages[].content' --markup markdown --by model",
        "nfc compare --lang de zeitung/ roman/ --plot differences.png",
    ),
)
@click.argument("groups", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--by", metavar="FIELD", help="Make a group of each value of this field, and not of each argument.")
@document_options
@plot_option("Also draw the main differences")
@output_options(*TABLE_FORMATS, "html")
def compare(groups: tuple[str, ...], output: Output, **options: Any) -> None:
    """Find what tells GROUPS of documents apart: measures, constructions, sibling patterns and tag templates.

    Each group is a file or folder of text, which is parsed first, or of what `nfc parse` wrote. A document is a
    file, a record or a `# newdoc` of CoNLL-U, and each counts once, however long it is.
    """
    from nfc_cli.api import comparison
    from nfc_cli.reports.comparison.page import write_page
    from nfc_cli.reports.comparison.terminal import write_comparison

    with output.progress("Measuring") as observer:
        result = comparison.compare(*groups, observer=observer, **options)
    if result.failures or result.accuracy is None:  # a script must not read "too few documents" as "no differences"
        set_exit_status(1)
    output.show(result, table=write_comparison, html=write_page)
