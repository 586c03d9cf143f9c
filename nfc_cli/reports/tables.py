"""One table, written for people or as TSV, CSV or JSON."""

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from typing import TextIO

from nfc_cli.core.results import FORMAT_VERSION, Cell, Result, Rows, Table

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # with the rest of what XML forbids
_UNSAFE_IN_JSON = re.compile(r"[\x7f-\x9f\u2028\u2029]")  # valid, but terminals obey them or readers end a line there
_CELL_BREAK = re.compile(r"\r\n|[\t\n\r\u2028\u2029]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def write_result(result: Result, stream: TextIO, format: str) -> None:
    """Write any result. In JSON, a list of rows becomes an array, and any other result one object."""
    if format == "json" and not isinstance(result, Rows):
        write_json(result.to_dict(), stream)
    else:
        write_table(result.table(), stream, format)


def write_table(table: Table, stream: TextIO, format: str = "table") -> None:
    if format == "table":
        stream.writelines(f"{line}\n" for line in aligned_lines(table))
    else:
        write_rows(table.columns, table.rows, stream, format)


def write_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Cell]], stream: TextIO, format: str, version_field: str = "format"
) -> None:
    """Write rows: as they arrive in TSV, CSV and JSON lines. In JSON, each row carries the format's version."""
    records = (dict(zip(columns, row, strict=True)) | {version_field: FORMAT_VERSION} for row in rows)
    if format == "json":
        write_json(list(records), stream)
    elif format == "jsonl":
        stream.writelines(f"{json_text(record)}\n" for record in records)
    elif format in ("tsv", "csv"):
        write_tsv(chain([columns], rows), stream, format)
    else:
        write_table(Table(columns, list(rows)), stream)


def write_tsv(rows: Iterable[Sequence[Cell]], stream: TextIO, format: str = "tsv") -> None:
    writer = csv.writer(stream, delimiter="," if format == "csv" else "\t", lineterminator="\n")
    writer.writerows(map(spreadsheet_cell, row) for row in rows)


def write_json(value: object, stream: TextIO) -> None:
    stream.write(json_text(value, indent=2) + "\n")


def json_text(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, check_circular=False, indent=indent)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def spreadsheet_cell(cell: Cell | list[str]) -> Cell:
    """Text on one line, that cannot drive a terminal, and with an apostrophe if a spreadsheet would run it."""
    if isinstance(cell, list):
        cell = " | ".join(cell)
    if not isinstance(cell, str):
        return cell
    text = printable(_CELL_BREAK.sub(" ", cell))
    return f"'{text}" if _FORMULA.match(text) and text != "-" else text


def printable(text: str) -> str:
    """Users' text with control characters spelled out, so that it can neither drive a terminal nor break an SVG."""
    return text if text.isprintable() else _CONTROL.sub(lambda control: _spelled_out(ord(control[0])), text)


def printable_lines(text: str) -> str:
    """As `printable`, for a message that may have lines and tabs of its own."""
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))


def _spelled_out(code: int) -> str:
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def aligned_lines(table: Table) -> Iterator[str]:
    """The table for people: text to the left, numbers to the right, floats with two decimals."""
    from rich.cells import cell_len

    texts = [[_shown(cell) for cell in row] for row in (table.columns, *table.rows)]
    columns = range(len(table.columns))
    widths = [max(cell_len(row[column]) for row in texts) for column in columns]
    numeric = [any(isinstance(row[column], int | float) for row in table.rows) for column in columns]
    texts.insert(1, ["-" * width for width in widths])
    if table.title:
        yield printable(table.title)
    for row in texts:
        padding = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        cells = zip(row, padding, numeric, strict=True)
        yield "  ".join(pad + text if right else text + pad for text, pad, right in cells).rstrip()


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return f"{cell:,}" if isinstance(cell, int) else printable(cell or "")


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path without the folders that all of them share."""
    parts = {path: path.rstrip(os.sep).split(os.sep) for path in paths}
    levels = zip(*(names[:-1] for names in parts.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {path: os.sep.join(names[shared:]) for path, names in parts.items()}
