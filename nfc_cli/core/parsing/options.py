"""What to compute for each sentence, and the limits on it."""

from dataclasses import dataclass

DEFAULT_MODEL = "en"
DEFAULT_MAX_WORDS = 1_000
HIGHEST_MAX_WORDS = 5_000  # time grows with the cube of the length
HIGHEST_K = 1_000
SPLIT_AT_SPACES = "whitespace"


@dataclass(frozen=True, slots=True)
class ParseOptions:
    tokeniser: str = SPLIT_AT_SPACES
    partial: bool = False  # whether some tokens are brackets
    k_best: int = 0
    confidence: bool = False
    max_words: int = DEFAULT_MAX_WORDS
    if_long: str = "split it, or raise max_words"  # advice in the caller's terms
