"""`nfc serve`"""

import gc
from dataclasses import replace
from typing import Any

import click

from nfc_cli.commands.options import encoder_option, examples
from nfc_cli.commands.parser_options import max_words_option, model_option
from nfc_cli.commands.stderr import progress_bar, quiet_option, stderr_observer
from nfc_cli.server import limits

_OBJECTS_BETWEEN_COLLECTIONS = 10_000  # fewer than in other commands: a refused request's text stays in a cycle


@click.command(
    short_help="Parse over HTTP, in place of a CoreNLP server.",
    epilog=examples(
        "nfc serve",
        "nfc serve --lang de --port 9001",
        "curl -d 'Owls hunt mice.' 'localhost:9000/?annotators=parse'",
    ),
)
@click.option("--host", default=limits.DEFAULT_HOST, help="The address to listen on; 0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(0, 65535), default=limits.DEFAULT_PORT, help="0 takes a free one.")
@click.option("--lang", metavar="CODE|auto", help="The language of a request that names none.  [default: en]")
@model_option("The parser for its own languages.  [default: the best for each]")
@encoder_option
@click.option("-j", "--jobs", type=click.IntRange(1), help="Cores to parse on.  [default: those that memory allows]")
@max_words_option
@click.option(
    "--max-characters", type=click.IntRange(1), default=limits.DEFAULT_MAX_CHARACTERS, help="Refuse longer texts."
)
@click.option(
    "--max-requests", type=click.IntRange(1), default=limits.DEFAULT_MAX_REQUESTS, help="Refuse more at one time."
)
@click.option(
    "--timeout", type=float, metavar="SECONDS", default=limits.DEFAULT_TIMEOUT, help="Give up on a request after this."
)
@click.option("--allow-origin", multiple=True, metavar="URL", help="Let this site's pages call the server; repeatable.")
@quiet_option
def serve(**options: Any) -> None:
    """Answer CoreNLP's clients and a JSON API, and show a page to explore parses in, until TERM or Ctrl-C."""
    from nfc_cli.server.running import Server

    observer = stderr_observer()
    server = Server(observer=observer, **options)
    with progress_bar("Loading") as progress:
        server.fetch(replace(observer, progress=progress))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    server.run()
