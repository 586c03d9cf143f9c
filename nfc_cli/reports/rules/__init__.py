"""A mined grammar in each of its formats."""

from typing import TextIO

from nfc_cli.core.grammar.results import Grammar, rule_table
from nfc_cli.reports.rules.latex import latex_lines
from nfc_cli.reports.rules.page import grammar_page
from nfc_cli.reports.rules.parts import exception_table
from nfc_cli.reports.rules.terminal import report_lines
from nfc_cli.reports.tables import Table, write_json, write_table


def write_grammar(grammar: Grammar, stream: TextIO, form: str, *, abridged: bool, exceptions: bool) -> None:
    """`abridged` keeps the terminal report to the first informative rules."""
    if form == "json":
        write_json(grammar.to_dict(), stream)
    elif form == "tsv":
        write_table(exception_table(grammar) if exceptions else Table(*rule_table(grammar)), stream, "tsv")
    elif form == "html":
        stream.write(grammar_page(grammar, exceptions))
    else:
        lines = latex_lines(grammar, exceptions) if form == "latex" else report_lines(grammar, abridged, exceptions)
        stream.writelines(f"{line}\n" for line in lines)
