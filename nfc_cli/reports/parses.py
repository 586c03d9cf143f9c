"""The output formats of `nfc parse`. Each turns a parse into whole lines."""

import os
import re
import shutil
import sys
import zlib
from functools import lru_cache, partial
from unicodedata import normalize

from nfc_cli.core.conllu.sentence import ERROR_COMMENT
from nfc_cli.core.conllu.writing import parsed_block, unparsed_sentence, without_annotation
from nfc_cli.core.files import STANDARD_STREAM
from nfc_cli.core.inputs.controls import controls_as_spaces
from nfc_cli.core.jobs.job import Render, Rendered
from nfc_cli.core.parsing.results import Origin, Parse
from nfc_cli.reports.tables import json_text, printable, printable_lines
from nfc_cli.reports.trees.terminal import DEFAULT_WIDTH, tree_text

# It holds the place of a sentence's number. Text has no NUL, and a string of ASCII is the quickest to write.
_NUMBER = "\0number\0"


def renderer(format: str, to_stdout: bool) -> Render:
    """The function that writes a parse in this format. On a terminal, it spells out control characters."""
    to_terminal = to_stdout and sys.stdout.isatty()
    if format == "pretty":
        return partial(
            pretty, width=shutil.get_terminal_size((DEFAULT_WIDTH, 0)).columns if to_stdout else DEFAULT_WIDTH
        )
    if format == "jsonl":
        return jsonl
    return partial(conllu if format == "conllu" else brackets, to_terminal=to_terminal)


def brackets(parse: Parse, to_terminal: bool = False) -> Rendered:
    """The tree on one line. The empty parse that stands for a file without text gives no line."""
    if parse.line is None and not parse.tree:
        return ()
    return (f"{printable(str(parse)) if to_terminal else parse}\n",)


def pretty(parse: Parse, width: int) -> Rendered:
    return (f"{tree_text(parse.tree, width)}\n\n",) if parse.tree else brackets(parse)


def jsonl(parse: Parse) -> Rendered:
    return (json_text(parse.to_dict()) + "\n",)


def conllu(parse: Parse, to_terminal: bool = False) -> Rendered:
    origin = parse._origin
    assert origin
    sent_id = f"{_id_prefix(origin.file)}{_NUMBER}"
    comments = {} if origin.id is None else {"record_id": printable(origin.id)}
    if parse.error:
        blocks = _refused_block(parse, origin, {"sent_id": sent_id, **comments, ERROR_COMMENT: parse.error})
    else:
        blocks = parse.to_conllu(sent_id, comments)
    pieces = (_breaks(origin) + blocks).split(_NUMBER) if blocks else []
    return list(map(printable_lines, pieces)) if to_terminal else pieces


def _refused_block(parse: Parse, origin: Origin, comments: dict[str, str]) -> str:
    """A refused sentence keeps its words, with no annotation and the reason in a comment."""
    if not (forms := controls_as_spaces(parse.text).split()):
        return ""
    sentence = without_annotation(origin.source) if origin.source else unparsed_sentence(forms)
    return parsed_block(sentence, comments, parse._parser)


def _breaks(origin: Origin) -> str:
    """The `# newdoc` and `# newpar` lines before a sentence. CoNLL-U input keeps its own."""
    lines = ""
    if origin.starts_document and not origin.source:
        name = _id_prefix(origin.file)[:-1] if origin.id is None else origin.id
        lines = f"# newdoc id = {_as_id(name)}\n" if name else "# newdoc\n"
    return f"{lines}# newpar\n" if origin.starts_paragraph else lines


def _as_id(name: str) -> str:
    return normalize("NFC", re.sub(r"\s", "_", printable(name)))


@lru_cache(maxsize=8)
def _id_prefix(file: str) -> str:
    """The start of a file's sentence ids. They may hold no space or slash, so a checksum stands for the folders."""
    if file == STANDARD_STREAM:
        return ""
    name = _as_id(os.path.basename(file))
    return f"{name}-" if name == file else f"{name}-{zlib.crc32(os.fsencode(file)):08x}-"
