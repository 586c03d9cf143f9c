"""The grammar as one self-contained HTML page."""

from nfc_cli.core.grammar.results import Grammar
from nfc_cli.core.grammar.wording import percentage
from nfc_cli.reports.pages import render_page
from nfc_cli.reports.rules import parts
from nfc_cli.reports.rules.arcs import draw


def grammar_page(grammar: Grammar, exceptions: bool) -> str:
    filters = {"percentage": percentage}
    return render_page("rules.html", filters, grammar=grammar, exceptions=exceptions, parts=parts, draw=draw)
