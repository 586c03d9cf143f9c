"""Fetches a treebank into the cache, whole or not at all."""

import gzip
import lzma
import os
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO, cast

from nfc_cli.core.errors import NfcError
from nfc_cli.core.files import uncompressed_name
from nfc_cli.core.grammar.catalogue import RELEASE, TreebankName
from nfc_cli.core.grammar.settings import Progress

URL_VARIABLE = "NFC_TREEBANK_URL"
TIMEOUT_SECONDS = (5, 15)  # to connect, and between two pieces of the answer
MAX_UNPACKED_BYTES = 2 * 1024**3
_ARCHIVE_ERRORS = (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError)
_SUD_URL = "https://grew.fr/download/SUD_{release}/{name}.tgz"
_UD_URL = "https://github.com/UniversalDependencies/{name}/archive/refs/tags/r{release}.tar.gz"


class DownloadError(NfcError):
    """A treebank could not be fetched."""


def address(name: TreebankName) -> str:
    template = os.environ.get(URL_VARIABLE) or (_UD_URL if name.scheme == "UD" else _SUD_URL)
    if "{name}" not in template and not template.endswith((".tgz", ".tar.gz")):
        template = template.rstrip("/") + "/{name}.tgz"
    return template.replace("{name}", str(name)).replace("{release}", name.release or RELEASE)


def cached_folder(name: TreebankName, progress: Progress) -> Path:
    """The treebank's folder in the cache, downloaded first if it is not there."""
    import pooch
    import requests

    folder = Path(pooch.os_cache("nfc"), "treebanks", f"{name}-{name.release or RELEASE}")
    if folder.is_dir():
        return folder
    url = address(name)
    fetch = pooch.HTTPDownloader(progressbar=_Bar(progress, f"downloading {name}"), timeout=TIMEOUT_SECONDS)
    try:
        with tempfile.TemporaryFile() as archive:
            fetch(url, archive, None)
            archive.seek(0)
            _install(archive, folder)
    except requests.HTTPError as error:
        problem = f"the server answered {str(error).partition(' for url')[0]}"
    except (requests.ConnectionError, requests.Timeout):
        problem = "no connection"
    except (requests.exceptions.ChunkedEncodingError, *_ARCHIVE_ERRORS):
        problem = "the archive is cut short or damaged"
    except (requests.RequestException, ValueError) as error:
        problem = str(error)
    else:
        return folder
    raise DownloadError(f"{name} could not be downloaded from {url} ({problem})")


def _install(archive: IO[bytes], folder: Path) -> None:
    with tarfile.open(fileobj=archive) as contents:
        members = _wanted_members(contents)
        while contents.fileobj and contents.fileobj.read(1 << 20):
            pass  # gzip checks its checksum only at the very end, which tar stops short of
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch:
            (unpacked := Path(scratch, folder.name)).mkdir()
            for member in members:
                with open(unpacked / PurePosixPath(member.name).name, "wb") as file:
                    shutil.copyfileobj(cast(IO[bytes], contents.extractfile(member)), file)
                    file.flush()
                    os.fsync(file.fileno())
            try:
                unpacked.rename(folder)
            except OSError:
                if not folder.is_dir():  # else another run has just fetched it too
                    raise


def _wanted_members(contents: tarfile.TarFile) -> list[tarfile.TarInfo]:
    """The topmost CoNLL-U files, with their README and licence. Deeper ones repeat the same sentences."""
    paths = {member: PurePosixPath(member.name) for member in contents}
    if any(path.is_absolute() or ".." in path.parts or "\\" in path.name for path in paths.values()):
        raise ValueError("the archive names files outside its own folder")
    files = {member: path for member, path in paths.items() if member.isfile() and not path.name.startswith(".")}
    treebank = [member for member, path in files.items() if uncompressed_name(path).suffix == ".conllu"]
    if not treebank:
        raise ValueError("the archive holds no .conllu file")
    top = min((files[member].parent for member in treebank), key=lambda parent: len(parent.parts))
    papers = [member for member, path in files.items() if path.name.startswith(("README", "LICENSE"))]
    wanted = [member for member in treebank + papers if files[member].parent == top]
    if sum(member.size for member in wanted) > MAX_UNPACKED_BYTES:
        raise ValueError(f"the archive holds more than {MAX_UNPACKED_BYTES:,} bytes")
    return wanted


class _Bar:
    """Passes on what pooch tells a progress bar."""

    def __init__(self, progress: Progress, status: str) -> None:
        self.progress, self.status, self.done, self.total = progress, status, 0, 0

    def update(self, size: int) -> None:
        self.done += size
        self.progress(self.done, self.total or None, self.status)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """pooch calls this at the end; the caller's bar lives on."""
