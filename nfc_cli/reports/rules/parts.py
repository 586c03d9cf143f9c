"""What the formats for people have in common."""

from collections.abc import Iterator, Sequence

from nfc_cli.core.grammar.expressions import parse_expression
from nfc_cli.core.grammar.results import Answer, Comparison, Example, Finding, Grammar, Rule, Source
from nfc_cli.core.grammar.wording import percentage
from nfc_cli.reports.tables import Cell, Table

OVERVIEW_ROWS = 12
_GAP = "…"
_OPPOSITES = {"agree": "differ", "after": "before", "before": "after"}


def source_line(source: Source) -> str:
    facts = [f"{source.scheme} scheme", f"{source.sentences:,} sentences", f"{source.words:,} words"]
    stated = {"licence": source.licence} if source.sample else {"release": source.release, "licence": source.licence}
    facts += [f"{name} {value}" for name, value in stated.items() if value]
    if missing := [name for name, value in stated.items() if not value]:
        facts.append(f"{' and '.join(missing)} not stated")
    return f"{source.name}: {', '.join(facts)}"


def relation(row: Finding) -> str:
    """What an overview row is a group of: the value of its first atom."""
    return parse_expression(row.pattern)[0].values[0]


def reading(answer: Answer, row: Finding) -> str:
    """An overview row's verdict, with its direction where the rate alone would mislead."""
    if row.verdict in ("chance", "too few"):
        return "one value" if row.chance_rate == 100 else row.verdict
    if row.kappa is not None:
        return f"{row.verdict}: differ" if row.kappa < 0 else row.verdict
    if answer.outcome in ("before", "after"):
        return f"{row.verdict}: {'after' if (answer.outcome == 'after') == (row.decision == 'yes') else 'before'}"
    return f"{row.verdict}: {'above' if row.decision == 'yes' else 'below'} usual"


def compared(comparison: Comparison, outcome: str = "") -> str:
    if not comparison.n:
        return "no cases"
    rate = f"{outcome} {percentage(comparison.rate)}".lstrip()
    return f"{rate} of {comparison.n:,}{', a clear difference' if comparison.differs else ''}"


def nested(rules: Sequence[Rule]) -> Iterator[tuple[int, Rule]]:
    """Each rule with its depth, followed by the rules that refine it."""
    below: dict[int | None, list[Rule]] = {}
    for rule in rules:
        below.setdefault(rule.refines, []).append(rule)
    pending = [(0, rule) for rule in reversed(below.get(None, []))]
    while pending:
        depth, rule = pending.pop()
        yield depth, rule
        pending += [(depth + 1, child) for child in reversed(below.get(rule.rank, []))]


def kinship(answer: Answer, rule: Rule) -> str:
    """Whether a rule takes its parent further, or goes against it."""
    if rule.refines is None:
        return ""
    parent = answer.rules[rule.refines - 1]
    return f"{'refines' if rule.decision == parent.decision else 'exception to'} {parent.rank}"


def labelled_examples(answer: Answer, finding: Finding, each: int | None = None) -> list[tuple[str, Example]]:
    """The examples and then the counter-examples, each under the outcome that it shows."""
    labels = [answer.outcome, _OPPOSITES.get(answer.outcome, f"not {answer.outcome}")]
    groups = zip(
        labels[:: 1 if finding.decision == "yes" else -1], (finding.examples, finding.counter_examples), strict=True
    )
    return [(label, example) for label, examples in groups for example in examples[:each]]


def marked(example: Example, context: int = 4) -> str:
    """The words around the pair, with the dependent in [ ] and the governor in { }."""
    shown: list[str] = []
    for index, word in enumerate(example.words):
        if min(abs(index - example.dep), abs(index - example.gov)) <= context:
            shown.append(f"[{word}]" if index == example.dep else f"{{{word}}}" if index == example.gov else word)
        elif shown[-1:] != [_GAP]:
            shown.append(_GAP)
    return " ".join(shown)


def values(example: Example) -> str:
    """The values that an agreement question compares, marked as their words are."""
    return f"[{example.dep_value}] {{{example.gov_value}}}" if example.dep_value else ""


def exceptions_of(answer: Answer) -> list[tuple[Finding, Example]]:
    """Each exception once, under the most reliable rule that it breaks. The likeliest errors come first."""
    found: dict[tuple[str, int], tuple[Finding, Example]] = {}
    telling = [rule for rule in answer.rules if rule.informative is not False]
    for finding in sorted((*answer.overview, *telling), key=lambda each: -(each.precision_interval or (0,))[0]):
        for example in finding.exceptions:
            found.setdefault((example.file, example.line), (finding, example))
    return list(found.values())


def exception_table(grammar: Grammar) -> Table:
    columns = ("question", "pattern", "precision", "file", "line", "sent_id", "dep", "gov", "dep_value", "gov_value")
    rows: list[tuple[Cell, ...]] = [
        (
            *(answer.name, finding.pattern, finding.precision, case.file, case.line, case.sent_id),
            *(case.words[case.dep], case.words[case.gov], case.dep_value, case.gov_value, marked(case, 12)),
        )
        for answer in grammar.questions
        for finding, case in exceptions_of(answer)
    ]
    return Table((*columns, "context"), rows)
