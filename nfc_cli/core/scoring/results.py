"""What scoring returns: plain data, with the names that the JSON output uses."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Record = dict[str, Any]

SUMMARY_FIELDS = (
    *("sentences", "skipped", "unparsed", "matched", "gold", "test", "recall", "precision", "f1"),
    *("f1_low", "f1_high", "exact_match", "average_crossing", "no_crossing", "tagging", "p_value"),
)


@dataclass(frozen=True, slots=True)
class Skip:
    """A sentence that no figure includes. `sentence` counts from 1, and `reason` starts with a file and a line."""

    sentence: int
    reason: str


@dataclass(frozen=True, slots=True)
class SystemScore:
    """One system's figures, in per cent. `sentences` includes the skipped and the unparsed ones."""

    file: str
    sentences: int
    skipped: int
    unparsed: int
    matched: int
    gold: int
    test: int
    recall: float
    precision: float
    f1: float
    f1_interval: tuple[float, float]
    exact_match: float
    average_crossing: float
    no_crossing: float
    tagging: float
    p_value: float | None
    skipped_sentences: tuple[Skip, ...]
    breakdowns: dict[str, list[Record]]


@dataclass(frozen=True, slots=True)
class Scores:
    signature: str
    systems: tuple[SystemScore, ...]

    @property
    def f1(self) -> float:
        """The first system's."""
        return self.systems[0].f1

    def records(self, breakdown: str | None = None) -> list[Record]:
        """The summary, or a breakdown such as `label`, as flat rows that each name their file."""
        if breakdown is None:
            return [_summary(system) for system in self.systems]
        if breakdown not in (known := self.systems[0].breakdowns):
            raise KeyError(f"no breakdown {breakdown!r}, only {list(known)}; ask for it with by=")
        return [{"file": system.file, **row} for system in self.systems for row in system.breakdowns[breakdown]]

    def to_frame(self, breakdown: str | None = None) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.records(breakdown))


def _summary(system: SystemScore) -> Record:
    bounds = dict(zip(("f1_low", "f1_high"), system.f1_interval, strict=True))
    figures = {name: bounds[name] if name in bounds else getattr(system, name) for name in SUMMARY_FIELDS}
    return {"file": system.file, **figures}
