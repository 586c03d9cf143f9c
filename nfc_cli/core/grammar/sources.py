"""Finds a treebank's files: those given, a folder of treebanks, the cache, a download, or the sample."""

import difflib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nfc_cli.core.errors import InputError, NfcError
from nfc_cli.core.files import STANDARD_STREAM, PathName, expand_folders
from nfc_cli.core.grammar.catalogue import CATALOGUE, RELEASE, TreebankName, find_language, split_name
from nfc_cli.core.grammar.conllu import CONLLU_SUFFIXES, read_conllu
from nfc_cli.core.grammar.download import URL_VARIABLE, DownloadError, cached_folder
from nfc_cli.core.grammar.results import Source
from nfc_cli.core.grammar.settings import Progress, no_progress
from nfc_cli.core.grammar.treebank import Treebank

DIRECTORY_VARIABLE = "NFC_TREEBANK_DIR"
_SAMPLED = "SUD_French-GSD"
_LICENCE_LINE = re.compile(r"^License: *(\S.{0,60}?)\s*$", re.MULTILINE)
_RELEASE_FOLDER = re.compile(r"treebanks-v(\d+\.\d+)")


@dataclass(frozen=True, slots=True)
class Location:
    """A treebank that has been found but not read."""

    name: str
    files: tuple[str, ...]
    encoding: str = "utf-8"
    release: str | None = None
    licence: str | None = None
    sample: bool = False
    notes: tuple[str, ...] = ()

    def load(self, progress: Progress = no_progress) -> tuple[Source, Treebank]:
        progress(0, None, f"reading {self.name}")
        treebank = Treebank(sentence for file in self.files for sentence in read_conllu(file, self.encoding))
        if not treebank.words:
            raise InputError("there are no sentences; give a CoNLL-U treebank", self.files[0])
        headless = sum(word.head is None for word in treebank.words)
        if headless == len(treebank.words):
            first = treebank.sentences[0]
            raise InputError("no word has a HEAD; rules need a treebank with dependencies", first.file, first.line)
        source = Source(
            name=self.name,
            scheme=treebank.scheme,
            sentences=len(treebank.sentences),
            words=len(treebank.words),
            sample=self.sample,
            release=self.release,
            licence=self.licence,
            notes=(*self.notes, *([f"{headless:,} words have no HEAD and are left out."] if headless else [])),
        )
        return source, treebank


SAMPLE = Location(
    "French sample",
    (str(Path(__file__).with_name("fr_sample.conllu")),),
    licence="MIT",
    sample=True,
    notes=("The sample is model-labelled: it shows the method, not facts of French.",),
)


@dataclass(frozen=True, slots=True)
class Finder:
    directory: PathName | None = None
    encoding: str = "utf-8"
    progress: Progress = no_progress

    def main(
        self, paths: Sequence[PathName], language: str | None, treebank: str | None, *, or_sample: bool = False
    ) -> Location:
        """The files if there are any, else the named treebank. `or_sample` lets the sample stand in for French."""
        if paths or not (language or treebank):
            return self._given(paths)
        return self._named(language, treebank, or_sample)

    def other(self, name: PathName) -> Location:
        """A file or folder, or else a treebank or a language."""
        text = os.fspath(name)
        if not os.path.exists(text):
            if find_language(text):
                return self._named(text, None)
            if split_name(text) or (self.directory and Path(self.directory, text).is_dir()):
                return self._named(None, text)
        # Files in different folders often share a name, such as test.conllu.
        return self._given([text]) if os.path.isdir(text) else Location(text, (text,), self.encoding)

    def _given(self, paths: Sequence[PathName]) -> Location:
        files = tuple(file for path in paths for file in _files_of(path)) or (STANDARD_STREAM,)
        parents = {Path(file).absolute().parent for file in files}
        if len(paths) == 1 and os.path.isdir(paths[0]):
            return self._folder(Path(os.path.abspath(paths[0])), files)
        name = "<stdin>" if files[0] == STANDARD_STREAM else Path(files[0]).name
        if len(files) > 1 and len(parents) == 1 and split_name(min(parents).name):
            return self._folder(min(parents), files)
        return Location(name + (f" and {len(files) - 1} more" if len(files) > 1 else ""), files, self.encoding)

    def _named(self, language: str | None, treebank: str | None, or_sample: bool = False) -> Location:
        folders = self._folders()
        if treebank in folders:
            return self._folder(folders[treebank])
        wanted = _wanted_name(language, treebank, list(folders))
        if nearby := _same_language(wanted, list(folders)):
            location = self._folder(folders[nearby[0]])
            if nearby[0] == str(wanted):
                return location
            choices = f" --treebank can pick {', '.join(nearby[1:])}." if nearby[1:] else ""
            return replace(location, notes=(f"{self.directory} has no {wanted}, so {nearby[0]} is used.{choices}",))
        try:
            folder = cached_folder(wanted, self.progress)
        except DownloadError as error:
            ways = f"unpack it under a folder given as --treebank-dir, or set {URL_VARIABLE} to a mirror"
            if or_sample and str(wanted) == _SAMPLED:
                notice = f"{error}, so the sample stands in. To use the real one, run this again online; or {ways}."
                return replace(SAMPLE, notes=(notice, *SAMPLE.notes))
            sample = "; --sample runs on a small French sample" if wanted.language == "French" else ""
            raise DownloadError(f"{error}; give its CoNLL-U files, {ways}{sample}") from None
        return replace(self._folder(folder), name=str(wanted), encoding="utf-8", release=wanted.release or RELEASE)

    def _folders(self) -> dict[str, Path]:
        if self.directory is None:
            return {}
        return {path.name: path for path in sorted(Path(self.directory).iterdir()) if path.is_dir()}

    def _folder(self, folder: Path, files: tuple[str, ...] = ()) -> Location:
        name = split_name(folder.name)
        dated = _RELEASE_FOLDER.search(folder.absolute().parent.name)
        release = (name and name.release) or (dated[1] if dated else None)
        readmes = (path.read_text("utf-8", "replace") for path in sorted(folder.glob("README*")) if path.is_file())
        stated = _LICENCE_LINE.search("\n".join(readmes))
        licence = stated[1] if stated else name.licence if name else None
        return Location(folder.name, files or _files_of(folder), self.encoding, release, licence)


def _files_of(path: PathName) -> tuple[str, ...]:
    """Below a published treebank's own files lie only copies of them, as in not-to-release/."""
    files = expand_folders([path], CONLLU_SUFFIXES)
    topmost = [file for file in files if Path(file).parent == Path(path)]
    return tuple(topmost if topmost and split_name(Path(os.path.abspath(path)).name) else files)


def _wanted_name(language: str | None, treebank: str | None, folders: list[str]) -> TreebankName:
    scheme = (treebank or "SUD").upper()
    if scheme not in ("SUD", "UD"):
        if name := split_name(treebank or ""):
            return name
        raise NfcError(
            f"{treebank!r} is not a treebank's name; write it as UD_French-GSD, or give --lang with UD or SUD"
        )
    if language is None:
        raise NfcError(f"--treebank {treebank} names only a scheme; add --lang")
    if known := find_language(language):
        return TreebankName(scheme, known.name, known.corpus)
    for name in filter(None, map(split_name, folders)):
        if name.language.lower() == language.lower().replace(" ", "_"):
            return name
    close = difflib.get_close_matches(language.title(), [known.name for known in CATALOGUE], 1, 0.75)
    codes = " ".join(sorted(known.codes.split()[0] for known in CATALOGUE))
    advice = f"did you mean {close[0]}?" if close else f"use one of {codes}, or name any treebank with --treebank"
    raise NfcError(f"the catalogue has no language {language!r}; {advice}")


def _same_language(wanted: TreebankName, folders: list[str]) -> list[str]:
    """The folders of the wanted language: the same corpus first, then the same scheme, then by name."""
    names = {folder: name for folder in folders if (name := split_name(folder)) and name.language == wanted.language}
    return sorted(names, key=lambda f: (names[f].corpus != wanted.corpus, names[f].scheme != wanted.scheme, f))
