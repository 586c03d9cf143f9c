"""Reading text and writing it atomically. `-` is stdin or stdout."""

import io
import lzma
import os
import re
import shutil
import sys
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal, TextIO

from nfc_cli.core.errors import InputError

PathName = str | os.PathLike[str]

STANDARD_STREAM = "-"
COMPRESSION_SUFFIXES = (".gz", ".xz", ".bz2")
MAX_LINE_LENGTH = 1_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")


class OverlongLine(str):
    """An empty stand-in for a line that was skipped for its `length`, which counts the line end too."""

    length: int


def read_lines(
    path: PathName, encoding: str = "utf-8", *, keep_ends: bool = False, skip_overlong: bool = False
) -> Iterator[str]:
    """Yield the lines of a text file as they arrive. Only LF ends a line; a BOM is dropped.

    A line past MAX_LINE_LENGTH is never held in memory: it is an error, or an OverlongLine with `skip_overlong`.
    """
    number = 0
    try:
        # Undecodable bytes become surrogates, so that the error can name their line.
        with io.TextIOWrapper(open_bytes(path), encoding, "surrogateescape", newline="\n") as stream:
            while line := stream.readline(MAX_LINE_LENGTH + 2):
                number += 1
                if number == 1:
                    line = line.removeprefix("\ufeff")
                    if "\0" in line:
                        raise UnicodeError
                if not line.isascii() and _UNDECODED.search(line):
                    raise UnicodeError
                text = line.removesuffix("\n").removesuffix("\r")
                if len(text) <= MAX_LINE_LENGTH:
                    yield line if keep_ends else text
                elif skip_overlong:
                    yield _skip_line(stream, line)
                else:
                    raise InputError(f"the line is longer than {MAX_LINE_LENGTH:,} characters; split it", path, number)
    except UnicodeError:
        advice = "name its encoding with --encoding (utf-16 or latin-1, for example)"
        raise InputError(f"this is not {encoding} text; {advice}", path, max(number, 1)) from None
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"the compressed file is damaged or cut short ({error})", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None


def open_bytes(path: PathName, mode: Literal["rb", "wb"] = "rb") -> BinaryIO:
    """A file, compressed if its name says so, or stdin."""
    if path == STANDARD_STREAM:
        return open(0, "rb", closefd=False)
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


def expand_folders(paths: Iterable[PathName], suffixes: Collection[str]) -> list[str]:
    """Replace each folder by the files below it that have one of `suffixes`, in name order. No paths means stdin."""
    files = []
    for path in map(os.fsdecode, paths):
        if not os.path.isdir(path):
            files.append(path)
            continue
        found = sorted(
            str(file)
            for file in Path(path).rglob("*")
            if uncompressed_name(file).suffix.lower() in suffixes
            and file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        )
        if not found:
            raise InputError(f"the folder holds no {', '.join(suffixes)} file; name the files themselves", path)
        files += found
    return files or [STANDARD_STREAM]


@contextmanager
def atomic_path(path: PathName) -> Iterator[Path]:
    """Yield a temporary name, with the same suffix, that replaces `path` only if the block succeeds."""
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        yield Path(path)  # a device or a pipe must not be replaced
        return
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".partial-{os.getpid()}-{target.name}")
    try:
        temporary.touch()
        yield temporary
        with open(temporary, "rb+") as written:
            os.fsync(written.fileno())
        if target.is_file():
            shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = os.fspath(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def open_output(path: PathName | None) -> Iterator[TextIO]:
    """UTF-8 text to stdout, or atomically to a file, which is compressed if its name says so."""
    if path is None or path == STANDARD_STREAM:
        yield sys.stdout
        sys.stdout.flush()
        return
    with (
        atomic_path(path) as temporary,
        io.TextIOWrapper(open_bytes(temporary, "wb"), "utf-8", "replace", newline="\n") as stream,
    ):
        yield stream
