"""What mining returns. The field names are those of the JSON output; percentages run from 0 to 100."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import pandas

Verdict = Literal["categorical", "tendency", "chance", "too few"]

_RULE_COLUMNS = (
    *("rank", "pattern", "decision", "n", "k", "coverage", "precision", "verdict", "stability", "refines", "rate"),
    *("precision_low", "precision_high", "held_out_precision", "kappa", "chance_rate", "lambda", "weight", "g"),
    *("log10_p", "log10_p_adjusted", "phi", "informative", "description", "grew"),
)


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    scheme: str
    sentences: int
    words: int
    sample: bool
    release: str | None
    licence: str | None
    notes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Example:
    """A dependency in its sentence. `gov`, `dep` and `heads` index `words`; a root's head is None."""

    sent_id: str
    words: tuple[str, ...]
    gov: int
    dep: int
    heads: tuple[int | None, ...]
    relations: tuple[str, ...]
    gov_value: str | None
    dep_value: str | None
    glosses: tuple[str, ...] | None
    translation: str | None
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Measure:
    """Of `n` instances, `k` show the target. Where nothing matches, the rest is None."""

    n: int
    k: int
    decision: Literal["yes", "no"]
    verdict: Verdict
    rate: float | None = None
    coverage: float | None = None
    precision: float | None = None
    precision_interval: tuple[float, float] | None = None
    chance_rate: float | None = None
    kappa: float | None = None
    g: float | None = None
    log10_p: float | None = None
    phi: float | None = None


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The same pattern in another treebank."""

    name: str
    n: int
    k: int
    rate: float | None
    verdict: Verdict
    differs: bool


@dataclass(frozen=True, kw_only=True)
class Finding(Measure):
    """A measured pattern with its evidence."""

    pattern: str
    description: str
    grew: str
    examples: tuple[Example, ...]
    counter_examples: tuple[Example, ...]
    exceptions: tuple[Example, ...]
    against: tuple[Comparison, ...]


@dataclass(frozen=True, kw_only=True)
class Rule(Finding):
    """A ranked finding. What comes from the search is None for a pattern that the user gave."""

    rank: int
    log10_p_adjusted: float | None
    informative: bool | None = None
    refines: int | None = None
    stability: float | None = None
    held_out_precision: float | None = None
    lambda_: float | None = None
    weight: float | None = None
    equivalents: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Answer:
    """One question's result. `outcome` is what its rates count, in a word or two, such as `agree`."""

    name: str
    scope: str
    target: str
    outcome: str
    status: Literal["ok", "no instances", "too few", "constant"]
    instances: int
    positives: int
    summary: str
    notes: tuple[str, ...] = ()
    against: tuple[Comparison, ...] = ()
    overview: tuple[Finding, ...] = ()
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Grammar:
    """The answers for one treebank, and the treebanks that they were compared with."""

    source: Source
    against: tuple[Source, ...]
    questions: tuple[Answer, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `nfc rules --format json` writes."""
        return asdict(self, dict_factory=lambda fields: {name.rstrip("_"): value for name, value in fields})

    def to_frame(self) -> "pandas.DataFrame":
        """One row a rule, with the columns of `nfc rules --format tsv`."""
        import pandas

        columns, rows = rule_table(self)
        return pandas.DataFrame(rows, columns=columns).astype({"refines": "Int64"})


def rule_table(grammar: Grammar) -> tuple[list[str], list[list[Any]]]:
    compared = ("n", "k", "rate", "differs")
    columns = ["question", *_RULE_COLUMNS, *(f"{other.name}:{name}" for other in grammar.against for name in compared)]
    rows = []
    for answer in grammar.questions:
        for rule in answer.rules:
            low, high = rule.precision_interval or (None, None)
            fields = vars(rule) | {"lambda": rule.lambda_, "precision_low": low, "precision_high": high}
            elsewhere = [getattr(comparison, name) for comparison in rule.against for name in compared]
            rows.append([answer.name, *(fields[name] for name in _RULE_COLUMNS), *elsewhere])
    return columns, rows
