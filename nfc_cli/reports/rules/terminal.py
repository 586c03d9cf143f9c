"""The report for a terminal of 80 columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from nfc_cli.core.grammar.questions import AGREEMENT_FEATURES
from nfc_cli.core.grammar.results import Answer, Example, Finding, Grammar, Rule
from nfc_cli.core.grammar.wording import percentage
from nfc_cli.reports.rules import parts
from nfc_cli.reports.tables import printable

WIDTH = 80
_CONSOLE = Console(width=WIDTH)  # only measures; nothing is printed through it
_RULES_OF_ONE, _RULES_OF_SEVERAL = 10, 5
_DEEPEST_INDENT = 3
_LONGEST_ID = 45
_LONGEST_RELATION = 12
_LEGEND = (
    "Examples mark the [dependent] and its {governor}. Coverage is the share of all cases with a rule's outcome that "
    "it accounts for. Stability is the share of half-samples in which it comes back; held out, its precision on the "
    "other halves. --format html has every rule, with drawn examples and Grew requests."
)


def report_lines(grammar: Grammar, abridged: bool, exceptions: bool) -> Iterator[str]:
    for number, source in enumerate((grammar.source, *grammar.against)):
        yield from _wrapped(parts.source_line(source), f"Against ({number}) " if number else "")
        for remark in source.notes:
            yield from _wrapped(remark, "NOTE: ")
    answers = [answer for answer in grammar.questions if answer.instances]
    limit = _RULES_OF_ONE if len(answers) == 1 else _RULES_OF_SEVERAL
    minor = [answer for answer in answers[1:] if abridged and not exceptions and _is_minor(answer)]
    for answer in answers:
        if answer not in minor:
            yield from _answer_lines(answer, limit if abridged else None)
        if exceptions:
            yield from _exception_lines(answer)
    if minor:
        yield from (
            "",
            "== other features ".ljust(WIDTH, "="),
            "Where they agree beyond chance; --target gives the rules of each.",
        )
        for answer in minor:
            rows = [row for row in answer.overview if row.verdict != "chance" and (row.kappa or 0) > 0]
            found = "; ".join(f"{row.description} ({percentage(row.rate)} of {row.n:,})" for row in rows)
            yield from _wrapped(found or "nowhere", f"{answer.name}: ")
    if empty := [answer.name for answer in grammar.questions if not answer.instances]:
        yield ""
        yield from _wrapped(f"The treebank has no instances of {', '.join(empty)}.")
    if any(answer.rules for answer in answers):
        yield ""
        yield from _wrapped(_LEGEND)


def _is_minor(answer: Answer) -> bool:
    """Two words may share a Tense or a VerbForm, but that is seldom what is meant by agreement."""
    kind, _, feature = answer.name.partition(":")
    return kind == "agreement" and feature not in AGREEMENT_FEATURES and not answer.against


def _answer_lines(answer: Answer, limit: int | None) -> Iterator[str]:
    yield ""
    yield from _wrapped(f"== {answer.name} ".ljust(WIDTH, "="))
    yield from _wrapped(" ".join((answer.summary, *answer.notes)))
    if answer.scope:
        yield from _wrapped(answer.scope, "Scope: ")
    for comparison in answer.against:
        yield from _wrapped(parts.compared(comparison, answer.outcome), f"{comparison.name}: ")
    if len(answer.overview) > 1 or (answer.overview and answer.overview[0].kappa is not None):
        yield ""
        yield from _overview_lines(answer, answer.overview[: limit and parts.OVERVIEW_ROWS])

    rules = [rule for rule in answer.rules if rule.informative or not limit][:limit]
    for depth, rule in parts.nested(rules):
        yield ""
        yield from _rule_lines(answer, rule, "   " * min(depth, _DEEPEST_INDENT))
    if answer.status == "ok" and not rules:
        yield ""
        yield "No rule stands out from the base rate."
    elif len(rules) < len(answer.rules):
        yield ""
        yield f"These are the first rules that add to the picture; --top {len(answer.rules)} shows more."


def _overview_lines(answer: Answer, rows: Sequence[Finding]) -> Iterator[str]:
    agreement = any(row.chance_rate is not None for row in rows)
    others = [f"({number})" for number in range(1, len(answer.against) + 1)]
    # Other treebanks take the room of the chance rate.
    chance = ["chance"] if agreement and not others else []
    table = [["relation", "", "cases", answer.outcome, *chance, *others, "verdict"]]
    for row in rows:
        figures = [percentage(row.rate), *(percentage(row.chance_rate) for _ in chance)]
        figures += [percentage(other.rate) + ("!" if other.differs else " ") for other in row.against]
        table.append([parts.relation(row), row.description, f"{row.n:,}", *figures, parts.reading(answer, row)])
    table = [[printable(cell) for cell in row] for row in table]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    widths[0] = min(widths[0], _LONGEST_RELATION)
    widths[1] = max(0, min(widths[1], WIDTH - sum(widths) + widths[1] - 2 * (len(widths) - 1)))
    for relation, name, *figures, verdict in table:
        cells = [_fitted(relation, widths[0]), _fitted(name, widths[1])]
        cells += [figure.rjust(width) for figure, width in zip(figures, widths[2:], strict=False)]
        yield "  ".join([*cells, verdict])
    if len(rows) < len(answer.overview):
        yield f"and {len(answer.overview) - len(rows)} smaller groups"
    if any(other.differs for row in rows for other in row.against):
        yield "! marks a rate that differs clearly."


def _fitted(text: str, width: int) -> str:
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def _rule_lines(answer: Answer, rule: Rule, indent: str) -> Iterator[str]:
    yield from _wrapped(rule.description, f"{indent}{rule.rank:>2}. ")
    indent += "    "
    yield from _wrapped(rule.pattern, indent)
    facts = [rule.verdict, parts.kinship(answer, rule)]
    if rule.n:
        facts.append(f"coverage {percentage(rule.coverage)}")
        if rule.stability is not None:
            facts.append(f"stability {rule.stability:.1f}")
        if rule.held_out_precision is not None:
            held_out = rule.held_out_precision
            # An agreement rule is read by its rate, whichever way it was decided.
            flipped = rule.chance_rate is not None and rule.decision == "no"
            facts.append(f"held out {percentage(100 - held_out if flipped else held_out)}")
        if rule.informative is False:
            facts.append("adds little")
    yield from _wrapped(", ".join(filter(None, facts)), indent)
    for comparison in rule.against:
        yield from _wrapped(parts.compared(comparison, answer.outcome), f"{indent}{comparison.name}: ")
    for label, example in parts.labelled_examples(answer, rule, 1):
        yield from _example_lines(example, f"{indent}{label + ':':<7} ")


def _example_lines(example: Example, prefix: str) -> Iterator[str]:
    name = example.sent_id if len(example.sent_id) <= _LONGEST_ID else "…" + example.sent_id[-_LONGEST_ID:]
    yield from _wrapped(f"{parts.marked(example)}  {parts.values(example)}".rstrip() + f"  ({name})", prefix)
    blank = " " * len(prefix)
    if example.glosses:
        yield from _wrapped(parts.marked(replace(example, words=example.glosses)), blank)
    if example.translation:
        yield from _wrapped(f"‘{example.translation}’", blank)


def _exception_lines(answer: Answer) -> Iterator[str]:
    exceptions = parts.exceptions_of(answer)
    yield ""
    yield f"Exceptions to categorical rules, likely annotation errors first: {len(exceptions):,}"
    for finding, group in groupby(exceptions, key=lambda exception: exception[0]):
        yield ""
        yield from _wrapped(f"{finding.pattern} (holds in {percentage(finding.precision)} of {finding.n:,})")
        for _, example in group:
            yield printable(f"  {example.file}:{example.line}")
            yield from _example_lines(example, "    ")


def _wrapped(text: str, prefix: str = "") -> list[str]:
    """`prefix` opens the first line, and the others hang below it. Wide characters count as two columns."""
    text, prefix = printable(text), printable(prefix)
    if cell_len(prefix) > WIDTH // 2:
        text, prefix = prefix.lstrip() + text, prefix[: len(prefix) - len(prefix.lstrip())]
    first, *rest = (line.plain.rstrip() for line in Text(text).wrap(_CONSOLE, WIDTH - cell_len(prefix)))
    return [prefix + first, *(" " * cell_len(prefix) + line for line in rest)]
