"""How a run tells its caller what is happening."""

from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[float, float, str], None]  # done, total, status


@dataclass(frozen=True, slots=True)
class Observer:
    progress: Progress = lambda done, total, status: None
    note: Callable[[str], None] = lambda message: None
