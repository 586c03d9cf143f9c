"""A treebank that has been found: reading it, and what a report says of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nfc_cli.core.conllu.reading import parse_conllu
from nfc_cli.core.conllu.sentence import PARSER_COMMENT, Sentence
from nfc_cli.core.errors import InputError
from nfc_cli.core.files import read_lines
from nfc_cli.core.phrasing import listing
from nfc_cli.core.progress import SILENT, Note, Observer

if TYPE_CHECKING:
    from nfc_cli.core.treebank.treebank import Treebank

_SAMPLE_NOTE = "The sample is model-labelled: it shows the method, not facts of French."
_SKIPS_WARNED_OF = 5


@dataclass(frozen=True, kw_only=True)
class TreebankSummary:
    """What a report says of the treebank that it was made from."""

    name: str
    scheme: str
    sentences: int
    skipped: int = 0
    words: int
    sample: bool
    release: str | None
    licence: str | None
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TreebankFiles:
    """The files of one treebank. `notes` say why it is not quite the treebank that was asked for.

    `subfolder_files` lie below a published treebank's own files. Those that only repeat its sentences are passed over.
    """

    name: str
    files: tuple[str, ...]
    encoding: str = "utf-8"
    release: str | None = None
    licence: str | None = None
    sample: bool = False
    notes: tuple[str, ...] = ()
    subfolder_files: tuple[str, ...] = ()
    skip_invalid: bool = False
    observer: Observer = field(default=SILENT, compare=False)

    def sentences(self, skipped: list[InputError] | None = None, for_scoring: bool = False) -> Iterator[Sentence]:
        """The sentences as they are read. The errors of those that are skipped are added to `skipped`."""
        skipped = [] if skipped is None else skipped
        for note in self.notes:
            self.observer.warn(note)
        if self.sample:
            self.observer.note(_SAMPLE_NOTE)
        for_scoring = for_scoring and not self.subfolder_files  # copies are recognised by their `# text`
        seen: set[int] = set()
        empty: list[str] = []
        for file in self.files:
            empty.append(file)
            for sentence in self._read(file, skipped, for_scoring):
                if empty and empty[-1] == file:
                    empty.pop()
                if self.subfolder_files:
                    seen.add(_fingerprint(sentence))
                yield sentence
        yield from self._from_subfolders(seen, skipped)
        if len(empty) == len(self.files):
            problem = f"every sentence is invalid, as in {skipped[0]}" if skipped else "there are no sentences"
            raise InputError(f"{problem}; give a CoNLL-U treebank", self.files[0])
        if empty:
            self.observer.warn(f"{len(empty):,} file(s) have no sentences: {listing(empty)}")
        if skipped:
            self.observer.warn(f"skipped {len(skipped):,} invalid sentence(s)")

    def load(self) -> tuple[TreebankSummary, "Treebank"]:
        """Read the whole treebank for counting dependencies, and warn of whatever may distort the counts."""
        from nfc_cli.core.treebank.treebank import Treebank  # slow to import, and scoring does without

        self.observer.progress(0, None, f"reading {self.name}")
        skipped: list[InputError] = []
        treebank = Treebank(self.sentences(skipped))
        doubts = [*_parser_notes(treebank), *treebank.schemes.notes]
        if headless := treebank.headless:
            if headless == len(treebank.words):
                first = treebank.sentences[0]
                raise InputError("no word has a HEAD; rules need a treebank with dependencies", first.file, first.line)
            doubts.append(f"{headless:,} words have no HEAD and are left out.")
        for doubt in doubts:
            self.observer.warn(doubt, self.name)
        notes = [*self.notes, *[_SAMPLE_NOTE] * self.sample, *doubts]
        if skipped:
            first_error = str(skipped[0]).partition("; ")[0]
            notes.append(f"Skipped {len(skipped):,} invalid sentence(s), the first at {first_error}.")
        source = TreebankSummary(
            name=self.name,
            scheme=treebank.schemes.name,
            sentences=len(treebank.sentences),
            skipped=len(skipped),
            words=len(treebank.words),
            sample=self.sample,
            release=self.release,
            licence=self.licence,
            notes=tuple(notes),
        )
        return source, treebank

    def _read(self, file: str, skipped: list[InputError], for_scoring: bool = False) -> Iterator[Sentence]:
        def skip(error: InputError) -> None:
            skipped.append(error)
            self.observer.on_note(Note.from_error(error, is_warning=len(skipped) <= _SKIPS_WARNED_OF))

        return parse_conllu(read_lines(file, self.encoding), file, skip if self.skip_invalid else None, for_scoring)

    def _from_subfolders(self, seen: set[int], skipped: list[InputError]) -> Iterator[Sentence]:
        copies = []
        for file in self.subfolder_files:
            sentences = list(self._read(file, skipped))
            if 2 * sum(_fingerprint(sentence) in seen for sentence in sentences) > len(sentences):
                copies.append(file)
            else:
                yield from sentences
        if copies:
            problem = f"passed over {len(copies):,} file(s) in subfolders that repeat the treebank's sentences"
            self.observer.warn(f"{problem}: {', '.join(copies[:3])}{' ...' * (len(copies) > 3)}", self.name)


def _fingerprint(sentence: Sentence) -> int:
    """A hash of the sentence's characters, which is equal for a copy that is tokenised differently."""
    return hash(sentence.text.replace(" ", ""))


def _parser_notes(treebank: "Treebank") -> Iterator[str]:
    """Warnings that the treebank is a parser's output.

    UDPipe names itself as `generator`, in the first sentence only.
    """
    parsers = Counter(filter(None, (sentence.comments.get(PARSER_COMMENT) for sentence in treebank.sentences)))
    generator = treebank.sentences[0].comments.get("generator", "")
    caution = "so the counts include its errors, and it leans to the grammar of the treebank that it learnt from"
    if parsers:
        names = "; ".join(name[:80] for name, _ in parsers.most_common(3))
        share = f"{parsers.total():,} of the {len(treebank.sentences):,} sentences are"
        subject = "This is" if parsers.total() == len(treebank.sentences) else share
        yield f"{subject} a parser's output ({names}), {caution}."
    elif generator.startswith("UDPipe"):
        yield f"This is a parser's output (UDPipe), {caution}."
