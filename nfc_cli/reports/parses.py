"""The output formats of `nfc parse`. Each takes a parse, its file and its line, and gives whole lines."""

import json
import re
from typing import Any

from nfc_cli.core.parsing.results import Parse, Span
from nfc_cli.reports.drawing.terminal import tree_text
from nfc_cli.reports.tables import printable

DECIMALS = 4
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")  # valid, but some readers end a line there


def brackets(parse: Parse, _file: str, _line: int) -> str:
    return f"{parse}\n"


def terminal_brackets(parse: Parse, _file: str, _line: int) -> str:
    return f"{printable(str(parse))}\n"


def pretty(parse: Parse, _file: str, _line: int, width: int) -> str:
    return f"{tree_text(parse.tree, width)}\n\n" if parse.tree else "\n"


def jsonl(parse: Parse, file: str, line: int) -> str:
    record: dict[str, Any] = {"file": file, "line": line}
    if parse.offset is not None:
        record["offset"] = parse.offset
    record |= {
        "text": parse.text,
        "tree": str(parse) or None,
        "tokens": [{"text": one.text, "tag": one.tag, "start": one.start, "end": one.end} for one in parse.tokens],
        "spans": [_span_record(span) for span in parse.spans],
    }
    if parse.k_best:
        record["k_best"] = [{"tree": str(one.tree), "score": round(one.score, DECIMALS)} for one in parse.k_best]
    if parse.error:
        record["error"] = parse.error
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False)) + "\n"


def _span_record(span: Span) -> dict[str, Any]:
    record: dict[str, Any] = {"label": span.label, "start": span.start, "end": span.end, "head": span.head}
    if span.confidence is not None:
        record["confidence"] = round(span.confidence, DECIMALS)
    return record
