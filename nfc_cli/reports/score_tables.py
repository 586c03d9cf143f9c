"""Scores as tables for people, as one TSV table or as JSON."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from typing import TextIO

from nfc_cli.core.scoring.breakdowns import KEYS, TABLES
from nfc_cli.core.scoring.results import Record, Scores, SystemScore
from nfc_cli.reports.names import short_names
from nfc_cli.reports.tables import Cell, Table, printable, write_json, write_table

TITLES = {
    "label": "By label",
    "confusion": "Commonest confusions",
    "length": "By sentence length",
    "span": "By minimum span length",
    "pattern": "By pattern size",
    "pattern_name": "Commonest patterns",
    "sentence": "By sentence",
}
_RANKED = ("confusion", "pattern_name")
_TEXT_WIDTH = 40


def write_scores(scores: Scores, by: Sequence[str], top: int, stream: TextIO, form: str) -> None:
    names = [name for breakdown in dict.fromkeys(by) for name in TABLES[breakdown]]
    if form == "json":
        systems = [_json_system(system, names) for system in scores.systems]
        write_json({"signature": scores.signature, "systems": systems}, stream)
    elif form == "tsv":
        write_table(_long_table(scores, names), stream, form)
    else:
        write_table(summary_table(scores), stream)
        stream.write(f"\n{printable(scores.signature)}\n")
        for table in breakdown_tables(scores, names, top):
            stream.write("\n")
            write_table(table, stream)


def _json_system(system: SystemScore, names: Collection[str]) -> Record:
    figures = {field.name: getattr(system, field.name) for field in fields(system) if field.name != "breakdowns"}
    skips = [{"sentence": skip.sentence, "reason": skip.reason} for skip in system.skipped_sentences]
    return figures | {"skipped_sentences": skips} | {f"by_{name}": system.breakdowns[name] for name in names}


def _long_table(scores: Scores, names: Sequence[str]) -> Table:
    """One rectangle for a spreadsheet: `by` says which table a row is from, and cells that do not apply are empty."""
    tables = {"all": [record | {"signature": scores.signature} for record in scores.records()]}
    tables |= {name: scores.records(name) for name in names}
    keys = [key for name in names for key in KEYS[name]]
    columns = list(dict.fromkeys(["file", "by", *keys, *(key for rows in tables.values() if rows for key in rows[0])]))
    rows = [
        [name if column == "by" else _rounded(record.get(column)) for column in columns]
        for name, records in tables.items()
        for record in records
    ]
    return Table(columns, rows)


def _rounded(cell: Cell) -> Cell:
    return round(cell, 6) if isinstance(cell, float) else cell


def summary_table(scores: Scores) -> Table:
    short = short_names(system.file for system in scores.systems)
    rows: list[dict[str, Cell]] = [
        {
            "file": short[system.file],
            "sentences": system.sentences,
            "skipped": system.skipped,
            "unparsed": system.unparsed,
            "recall": system.recall,
            "precision": system.precision,
            "F1": system.f1,
            "95% interval": "{:.2f} to {:.2f}".format(*system.f1_interval),
            "exact": system.exact_match,
            "crossing": system.average_crossing,
            "tagging": system.tagging,
            "p": None if system.p_value is None else f"{system.p_value:.4f}",
        }
        for system in scores.systems
    ]
    columns = [name for name in rows[0] if name not in ("unparsed", "p") or any(row[name] for row in rows)]
    return Table(columns, [[row[name] for name in columns] for row in rows])


def breakdown_tables(scores: Scores, names: Sequence[str], top: int) -> Iterator[Table]:
    for name in names:
        table = _side_by_side(scores, name) if len(scores.systems) > 1 else _in_full(scores.systems[0], name)
        yield replace(table, rows=table.rows[:top]) if name in _RANKED else table


def _in_full(system: SystemScore, name: str) -> Table:
    records = system.breakdowns[name]
    rows = [[_cut(cell) for cell in record.values()] for record in records]
    return Table(_headings(records[0] if records else KEYS[name]), rows, TITLES[name])


def _side_by_side(scores: Scores, name: str) -> Table:
    """A column for each system, of F1 or, for confusions, of counts."""
    figure, absent = ("count", 0) if name == "confusion" else ("f1", None)
    groups: dict[tuple[Cell, ...], Record] = {}
    figures = []
    for system in scores.systems:
        records = {tuple(record[key] for key in KEYS[name]): record for record in system.breakdowns[name]}
        figures.append({key: record[figure] for key, record in records.items()})
        groups |= {key: record for key, record in records.items() if key not in groups}
    keys = list(groups)
    if name == "confusion":
        keys.sort(key=lambda key: -sum(counts.get(key, 0) for counts in figures))
    sizes = {"confusion": (), "length": ("sentences",), "sentence": ("words",)}.get(name, ("gold",))
    rows = [
        [*map(_cut, key), *(groups[key][size] for size in sizes), *(column.get(key, absent) for column in figures)]
        for key in keys
    ]
    short = short_names(system.file for system in scores.systems)
    columns = [*_headings([*KEYS[name], *sizes]), *(short[system.file] for system in scores.systems)]
    return Table(columns, rows, TITLES[name] + " (F1)" * (figure == "f1"))


def _headings(columns: Iterable[str]) -> list[str]:
    return ["F1" if column == "f1" else column.replace("_", " ") for column in columns]


def _cut(cell: Cell) -> Cell:
    return cell[: _TEXT_WIDTH - 3] + "..." if isinstance(cell, str) and len(cell) > _TEXT_WIDTH else cell
