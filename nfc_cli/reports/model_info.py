"""What `nfc model info` shows."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

from nfc_cli.core.model.folder import Model
from nfc_cli.core.trees.spans import CHAIN
from nfc_cli.reports.tables import Table, printable, write_json, write_table

_WIDTH, _INDENT = 80, 14


def model_record(name: str, model: Model) -> dict[str, Any]:
    config, about = model.config, model.config.about
    return {
        "name": name,
        "path": str(model.path),
        "bytes": sum(model.file(part).stat().st_size for part in model.files),
        "language": config.language,
        "tokeniser": config.tokeniser,
        "layers": config.architecture.encoder.get("num_hidden_layers"),
        "labels": sorted({part for chain in config.labels[1:] for part in chain.split(CHAIN)}),
        "tags": sorted(config.tags),
        "patterns": len(config.patterns) - 1,
        **{key: about.get(key) for key in ("encoder", "licence", "data", "trees", "words", "dev", "recipe", "parent")},
    }


def write_model_info(record: dict[str, Any], stream: TextIO, form: str) -> None:
    if form == "json":
        write_json(record, stream)
    elif form == "tsv":
        write_table(Table(("field", "value"), list(_rows(record))), stream, form)
    else:
        for field, value in _rows(record):
            lines = textwrap.wrap(printable(value), _WIDTH - _INDENT, break_long_words=False, break_on_hyphens=False)
            stream.write(field.ljust(_INDENT) + ("\n" + " " * _INDENT).join(lines) + "\n")


def _rows(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "model", f"{record['name']} ({record['bytes'] / 1e6:.1f} MB)"
    yield "language", record["language"] or "not recorded"
    yield (
        "raw text",
        f"tokeniser `{record['tokeniser']}`" if record["tokeniser"] else "no tokeniser: use --input tokens",
    )
    yield "encoder", f"{record['encoder']}, {record['layers']} layers"
    # `about` is free in form, so a row appears only where its fields have the shape that training writes.
    yield "licence", str(record["licence"] or "not recorded")
    for field, run in (("trained on", record), ("and before on", record["parent"])):
        match run:
            case {"data": {"train": list(paths)}, "trees": int(trees), "words": int(words)}:
                files = Counter(map(str, paths))
                names = ", ".join(name if times == 1 else f"{name} ({times} times)" for name, times in files.items())
                yield field, f"{names}: {trees:,} trees, {words:,} words"
    match record:
        case {"dev": {"int8": {"f1": float(f1), "tagging": float(tagging)}}, "data": {"dev": list(paths)}}:
            yield "dev scores", f"F1 {f1:.2f}, tagging {tagging:.2f} on {', '.join(map(str, paths))}"
    yield "labels", " ".join(record["labels"])
    yield "tags", " ".join(record["tags"])
    yield "patterns", f"{record['patterns']:,}"
