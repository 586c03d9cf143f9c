"""One table, written for people, as TSV or as JSON."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

Cell = str | int | float | None

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA = re.compile(r"\s*[=+\-@]")


@dataclass(frozen=True, slots=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""

    def records(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def write_table(table: Table, stream: TextIO, form: str = "table") -> None:
    if form == "json":
        write_json(table.records(), stream)
    elif form == "tsv":
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerows(map(spreadsheet_cell, row) for row in (table.columns, *table.rows))
    else:
        stream.writelines(f"{line}\n" for line in aligned_lines(table))


def write_json(value: object, stream: TextIO) -> None:
    json.dump(value, stream, ensure_ascii=False, allow_nan=False, indent=2)
    stream.write("\n")


def spreadsheet_cell(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def printable(text: str) -> str:
    """Users' text with control characters spelled out, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda control: f"\\x{ord(control[0]):02x}", text)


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
