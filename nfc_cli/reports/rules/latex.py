"""The grammar as LaTeX tables, to be \\input into a paper."""

from collections.abc import Iterable, Iterator, Sequence

from nfc_cli.core.grammar.results import Answer, Grammar
from nfc_cli.core.grammar.wording import percentage
from nfc_cli.reports.drawing.latex import LATEX_ESCAPES
from nfc_cli.reports.rules import parts
from nfc_cli.reports.tables import printable

_ESCAPES = LATEX_ESCAPES | str.maketrans(
    {"[": "{[}", "]": "{]}", "|": r"\textbar{}\allowbreak{}", '"': r"\texttt{\char34}"}
    | {"*": "{*}", "=": r"=\allowbreak{}", "–": "--", "“": "``", "”": "''", "…": r"\dots{}"}
)


def latex_lines(grammar: Grammar, exceptions: bool) -> Iterator[str]:
    yield r"% Needs \usepackage{booktabs,longtable}; and XeLaTeX, LuaLaTeX or, for Latin script, T1 fontenc."
    for number, source in enumerate((grammar.source, *grammar.against)):
        label = f"Against ({number}): " if number else ""
        yield _escaped(" ".join((f"{label}{parts.source_line(source)}.", *source.notes))) + r"\par"
    for answer in grammar.questions:
        yield rf"\subsection*{{{_escaped(answer.name)}}}"
        yield _escaped(" ".join((answer.summary, *answer.notes)))
        yield from _answer_tables(answer)
        if exceptions:
            rows = [(each.pattern, case.sent_id, parts.marked(case)) for each, case in parts.exceptions_of(answer)]
            yield from _table(_paragraph(0.28) * 3, ("Exception to", "Sentence", "Context"), rows)


def _answer_tables(answer: Answer) -> Iterator[str]:
    others = [f"({number})" for number in range(1, len(answer.against) + 1)]
    overview = [
        (row.description, f"{row.n:,}", *map(percentage, [row.rate, *(other.rate for other in row.against)]), verdict)
        for row in answer.overview
        for verdict in [parts.reading(answer, row)]
    ]
    columns = ("Relation", "Cases", answer.outcome, *others, "Verdict")
    yield from _table(_paragraph(0.3) + "r" * (2 + len(others)) + "l", columns, overview)
    rules = [
        (
            *(str(rule.rank), rule.pattern, rule.decision, f"{rule.n:,}"),
            *map(percentage, [rule.coverage, rule.precision, rule.rate, *(other.rate for other in rule.against)]),
            f"{rule.verdict}; adds little" if rule.informative is False else rule.verdict,
        )
        for rule in answer.rules
    ]
    columns = ("#", "Pattern", "Dec.", "Cases", "Cov.", "Prec.", answer.outcome, *others, "Verdict")
    yield from _table(
        f"r{_paragraph(max(0.12, 0.27 - 0.08 * len(others)))}l{'r' * (4 + len(others))}{_paragraph(0.13)}",
        columns,
        rules,
    )


def _paragraph(share: float) -> str:
    return rf"p{{{share}\linewidth}}"


def _table(layout: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if rows:
        yield rf"{{\footnotesize\setlength{{\tabcolsep}}{{3pt}}\begin{{longtable}}{{{layout}}}"
        yield from (r"\toprule", _row(columns), r"\midrule", r"\endhead", *map(_row, rows), r"\bottomrule")
        yield r"\end{longtable}}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_escaped, cells)) + r" \\"


def _escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)
