"""The limits on a request, and the error that refuses one. `nfc serve --help` imports this, so it stays light."""

from dataclasses import dataclass
from typing import Any

from nfc_cli.api.arguments import require_at_least
from nfc_cli.core.errors import ArgumentError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 9000
DEFAULT_MAX_CHARACTERS = 100_000
DEFAULT_MAX_REQUESTS = 512
DEFAULT_TIMEOUT = 60.0
MAX_K_BEST = 100
MAX_MATCHES = 1_000  # in one sentence
_BYTES_PER_CHARACTER = 12  # the most that a character takes, escaped for JSON or for a URL
_BYTES_BESIDE_TEXT = 64_000


@dataclass(frozen=True, slots=True)
class Limits:
    max_characters: int = DEFAULT_MAX_CHARACTERS
    max_requests: int = DEFAULT_MAX_REQUESTS
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        require_at_least(1, max_characters=self.max_characters, max_requests=self.max_requests)
        if not 0 < self.timeout < float("inf"):
            raise ArgumentError("{timeout} must be a number of seconds above 0", "timeout")

    @property
    def max_bytes(self) -> int:
        return _BYTES_PER_CHARACTER * self.max_characters + _BYTES_BESIDE_TEXT

    def check_length(self, characters: int) -> None:
        if characters > self.max_characters:
            raise self.too_long(f"the text has {characters:,} characters")

    def too_long(self, problem: str) -> "Refusal":
        advice = "send it in parts, or start the server with a higher --max-characters"
        return Refusal(413, f"{problem}, and the limit is {self.max_characters:,} characters; {advice}")


class Refusal(Exception):
    """An HTTP status, and the message for the client."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message


def add_match(matches: list[dict[str, Any]], match: dict[str, Any]) -> None:
    """Add to one sentence's matches, or refuse the request if they are too many."""
    if len(matches) == MAX_MATCHES:
        raise Refusal(400, f"the pattern matches one sentence in more than {MAX_MATCHES:,} ways; make it narrower")
    matches.append(match)
