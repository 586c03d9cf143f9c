"""What to mine, and how hard to look."""

from collections.abc import Callable
from dataclasses import dataclass

from nfc_cli.core.errors import NfcError
from nfc_cli.core.grammar.expressions import Expression
from nfc_cli.core.grammar.targets import Target

Progress = Callable[[float, float | None, str], None]

DEFAULT_DEGREE = 2
DEFAULT_TOP = 40
DEFAULT_RESAMPLES = 10
MAX_DEGREE = 3


def no_progress(done: float, total: float | None, status: str) -> None:
    """The callback for callers that show no progress."""


@dataclass(frozen=True, slots=True)
class Settings:
    targets: tuple[Target, ...]
    scope: Expression = ()
    patterns: tuple[Expression, ...] = ()
    degree: int = DEFAULT_DEGREE
    top: int = DEFAULT_TOP
    resamples: int = DEFAULT_RESAMPLES
    exceptions: bool = False

    def __post_init__(self) -> None:
        if not (self.targets and 1 <= self.degree <= MAX_DEGREE and self.top >= 1 and self.resamples >= 0):
            raise NfcError(
                f"give a target, a degree from 1 to {MAX_DEGREE}, a top of 1 or more and 0 or more resamples"
            )
