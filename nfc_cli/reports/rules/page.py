"""The grammar as one self-contained HTML page."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from nfc_cli.core.grammar.results import Grammar
from nfc_cli.core.grammar.wording import percentage
from nfc_cli.reports.rules import parts
from nfc_cli.reports.rules.arcs import draw


def grammar_page(grammar: Grammar, exceptions: bool) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["percentage"] = percentage
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    return template.render(grammar=grammar, exceptions=exceptions, parts=parts, draw=draw)
