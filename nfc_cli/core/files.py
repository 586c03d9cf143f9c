"""Reading files. `-` is stdin. Writing them is the job of outputs.py."""

import codecs
import io
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal, TextIO, cast

from nfc_cli.core.errors import InputError
from nfc_cli.core.guard import STANDARD_STREAM, PathName, declare_input

COMPRESSION_SUFFIXES = (".gz", ".xz", ".bz2")
MAX_LINE_LENGTH = 1_000_000
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)
_OPENING_BYTES = 8192
_READ_AHEAD = 16_384  # characters
_UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){2}|(?:\0[^\0]){2}")
# Files that are given as text by mistake: how each opens, what it is, and its usual suffix.
_NOT_TEXT = (
    (rb"%PDF-\d", "a PDF file", ".pdf"),
    (rb"\{\\rtf1", "an RTF document", ".rtf"),
    (rb"PAR1\x15", "a Parquet file", ".parquet"),
    (rb"PK\x03\x04.*word/", "a Word document (.docx)", ".docx"),
    (rb"PK\x03\x04.*xl/", "an Excel workbook (.xlsx)", ".xlsx"),
    (rb"PK\x03\x04.*ppt/", "a PowerPoint file", ".pptx"),
    (rb"PK\x03\x04.*opendocument\.text", "an OpenDocument text (.odt)", ".odt"),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument spreadsheet (.ods)", ".ods"),
    (rb"PK\x03\x04.*epub\+zip", "an EPUB book", ".epub"),
    (rb"PK\x03\x04", "a ZIP archive", ".zip"),
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted Word or Excel file (.doc, .xls)", ".doc"),
    (rb"\x1f\x8b\x08", "compressed with gzip", ".gz"),
    (rb"\xfd7zXZ", "compressed with xz", ".xz"),
    (rb"BZh\d1AY&SY", "compressed with bzip2", ".bz2"),
    (rb"\x28\xb5\x2f\xfd", "compressed with Zstandard", ".zst"),
    (rb".{257}ustar[\0 ][0 ]", "a tar archive", ".tar"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "an image", ".png"),
    (rb"ARROW1\0|\xff{4}", "an Arrow file", ".arrow"),
    (rb"SQLite format 3\0", "an SQLite database", ".sqlite"),
)


class NotTextError(InputError):
    """The file is `kind`, such as "a PDF file", whose usual suffix is `suffix`."""

    kind = suffix = ""


class OverlongLine(str):
    """An empty stand-in for a line that was skipped for its `length`, which counts the line end too."""

    length: int


def read_lines(
    path: PathName,
    encoding: str = "utf-8",
    *,
    keep_ends: bool = False,
    skip_overlong: bool = False,
    max_length: int = MAX_LINE_LENGTH,
    preview: Callable[[str], None] | None = None,
) -> Iterator[str]:
    """Yield the lines of a text file as they arrive. Only LF ends a line, unless the file opens with CRs and no LF.

    A BOM is dropped from the start of each line, since `cat` leaves them there (with `keep_ends`, from the first only).
    A line past `max_length` is never held in memory: it is an error, or an OverlongLine with `skip_overlong`.
    `preview` first gets as much of the file's start as can be had without waiting for more.
    """
    number = 0
    # Text that is called Latin-1 nearly always comes from Windows, which has quotes and dashes where Latin-1 has none.
    codec = {"iso8859-1": "cp1252"}.get(name := codecs.lookup(encoding).name, name)
    try:
        with reading(path) as raw:
            opening = cast(io.BufferedReader, raw).peek(_OPENING_BYTES)
            _refuse_other_than_text(opening, path, encoding)
            if preview:
                preview(opening.decode(codec, "replace").rpartition("\n")[0])
            # Python's universal newlines would end a line at a stray CR, and so put outputs out of step with inputs.
            newline = None if b"\r" in opening and b"\n" not in opening else "\n"
            # Undecodable bytes become surrogates, so that the error can name their line.
            stream = io.TextIOWrapper(raw, codec, "surrogateescape", newline=newline)
            # Many lines at a time are quicker than one, but a pipe's next lines must not be waited for.
            ahead = _READ_AHEAD if raw.seekable() and not keep_ends else 0
            while part := stream.read(ahead) + stream.readline(max_length + 2):
                if ahead and len(part) <= max_length and _is_plain(part):
                    lines = part.removesuffix("\n").split("\n")
                    number += len(lines)
                    yield from lines
                    continue
                for line in io.StringIO(part, newline="\n") if ahead else [part]:
                    number += 1
                    if not line.isascii():
                        if number == 1 or not keep_ends:
                            line = line.removeprefix("\ufeff")
                        line.encode()  # raises UnicodeError at a surrogate
                    text = line.removesuffix("\n").removesuffix("\r")
                    if len(text) <= max_length:
                        yield line if keep_ends else text
                    elif skip_overlong:
                        yield _skip_line(stream, line)
                    else:
                        raise InputError(long_line(max_length), path, number)
    except UnicodeError:
        likely = "cp1252, as Windows and Excel save Western languages" if "utf-8" in codec else "utf-8"
        advice = f"name its encoding with --encoding (for example {likely})"
        raise InputError(f"this is not {encoding} text; {advice}", path, max(number, 1)) from None


def _is_plain(text: str) -> bool:
    """Whether the text has no CR, BOM or undecodable byte, so that its lines need no look one by one."""
    try:
        text.encode("utf-16")  # the quickest way to find a surrogate
    except UnicodeError:
        return False
    return "\r" not in text and "\ufeff" not in text


def long_line(max_length: int = MAX_LINE_LENGTH) -> str:
    """The message for a line that is past the limit."""
    return f"the line is longer than {max_length:,} characters; split it"


@contextmanager
def reading(path: PathName) -> Iterator[BinaryIO]:
    """Open an input as bytes. Within the block, a failure to open or read it is an InputError."""
    try:
        with open_bytes(path) as stream:
            yield stream
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"the compressed file is damaged or cut short ({error})", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None


def other_than_text(opening: bytes) -> tuple[str, str] | None:
    """The kind of binary file that opens with these bytes, and its usual suffix. None if it may be text."""
    return next(((kind, suffix) for start, kind, suffix in _NOT_TEXT if re.match(start, opening, re.DOTALL)), None)


def _refuse_other_than_text(opening: bytes, path: PathName, encoding: str) -> None:
    if found := other_than_text(opening):
        kind, suffix = found
        advice = "unpack it" if suffix in (".zip", ".tar", ".zst") else "save its text as a .txt file"
        if suffix in COMPRESSION_SUFFIXES:
            advice = f"unpack it, or end its name in {suffix}"
        error = NotTextError(f"this is {kind}, not plain text; {advice}", path)
        error.kind, error.suffix = kind, suffix
        raise error
    if _UTF_16.match(opening) and len(" ".encode(encoding).removeprefix(codecs.BOM_UTF8)) == 1:
        raise InputError(f"this is not {encoding} text; if it is UTF-16, add --encoding utf-16", path, 1)


def open_bytes(path: PathName) -> BinaryIO:
    """Declare an input to the guard, and open it: stdin, or a file, which is compressed if its name says so."""
    declare_input(path)
    return open(0, "rb", closefd=False) if path == STANDARD_STREAM else open_file(path, "rb")


def open_file(path: PathName, mode: Literal["rb", "wb"]) -> BinaryIO:
    """Open a file, which is compressed if its name says so."""
    if not os.fspath(path).endswith(COMPRESSION_SUFFIXES):
        return open(path, mode)
    from xopen import xopen  # slow to import

    return xopen(path, mode, threads=0)


def _skip_line(stream: TextIO, piece: str) -> OverlongLine:
    skipped = OverlongLine()
    skipped.length = len(piece)
    while not piece.endswith("\n") and (piece := stream.readline(MAX_LINE_LENGTH)):
        skipped.length += len(piece)
    return skipped


def uncompressed_name(path: PathName) -> Path:
    """`a.trees.xz` gives `a.trees`."""
    path = Path(path)
    return path.with_suffix("") if path.suffix in COMPRESSION_SUFFIXES else path
