"""`nfc model`"""

import os
from pathlib import Path

import click

from nfc_cli.commands.options import examples, output_option, quiet_option
from nfc_cli.commands.report_options import FORMATS
from nfc_cli.core.errors import NfcError, require_extra
from nfc_cli.core.files import open_output
from nfc_cli.core.model.folder import CONFIG, open_model
from nfc_cli.core.parsing.options import DEFAULT_MODEL
from nfc_cli.reports.model_info import model_record, write_model_info


@click.group(epilog=examples("nfc model info", "nfc model compact my-model -o to-share"))
def model() -> None:
    """Describe a model, or make a small copy of it."""


@model.command(epilog=examples("nfc model info", "nfc model info my-model --format json"))
@click.argument("name", metavar="[MODEL]", default=DEFAULT_MODEL, envvar="NFC_MODEL")
@click.option("--format", "form", type=FORMATS, default="table", help="Output format.")
@output_option
@quiet_option
def info(name: str, form: str, output: str | None) -> None:
    """Show a model's labels, training data, licence and scores.

    MODEL is a folder, hf:OWNER/NAME or `en`. The default is $NFC_MODEL, or `en`.
    """
    record = model_record(name, open_model(name))
    with open_output(output) as stream:
        write_model_info(record, stream, form)


@model.command(epilog=examples("nfc model compact my-model -o to-share"))
@click.argument("name", metavar="MODEL")
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="New folder.")
@click.option("--overwrite", is_flag=True, help="Replace the model in that folder.")
@quiet_option
def compact(name: str, output: Path, overwrite: bool) -> None:
    """Copy a model without its checkpoint and full-precision weights.

    The copy gives the same trees on a CPU, and still works with --init and on a GPU.
    """
    require_extra("train", "nfc model compact")
    source = open_model(name)
    if os.path.exists(output / CONFIG) and not overwrite:
        raise NfcError("the folder holds a model; add --overwrite to replace it", output)

    from nfc_cli.core.model.compaction import compact_model

    compact_model(source, output)
