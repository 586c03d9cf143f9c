"""The model folder: finding, checking and writing it."""

import json
import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from nfc_cli.core.errors import ModelError, NfcError
from nfc_cli.core.files import PathName, declare_input
from nfc_cli.core.model.config import FORMAT_VERSION, ModelConfig
from nfc_cli.core.model.sharing import shareable
from nfc_cli.core.outputs import atomic_path
from nfc_cli.core.progress import SILENT, Observer
from nfc_cli.core.records import from_record

BUNDLED = Path(__file__).parents[2] / "models"
CONFIG = "config.json"
CHECKPOINT = "checkpoint.safetensors"
ENCODER_PARTS = {"tokenizer": "json", "encoder": "onnx", "embeddings": "safetensors", "peaks": "safetensors"}
HEAD_PARTS = {"constituents": "onnx", "spans": "onnx", "functions": "onnx"}
DEPENDENCY_PARTS = {"dependencies": "onnx", "lexicon": "zip", "lower_encoder": "zst"}
_OTHER_PARTS = {"weights": "safetensors", "segmenter": "onnx", "shortlist": "onnx"}
PARTS = ENCODER_PARTS | HEAD_PARTS | DEPENDENCY_PARTS | _OTHER_PARTS
_HUB = "hf:"
_MEND = "copy or train the model again"
_PIECE_BYTES = 1 << 16  # of a file, so that checking it takes no fresh memory
_RUNTIME_BYTES = 150_000_000  # Python, ONNX Runtime and a batch's charts
_BYTES_A_SUBWORD = 1_200  # in the tokenizer's tables


@dataclass(frozen=True, slots=True)
class Model:
    path: Path
    config: ModelConfig
    files: dict[str, str]  # each part's file name, which holds its checksum

    def file(self, part: str) -> Path:
        """The path of a part. Bundled models store a shared file once, so it may be in another bundled folder."""
        own = self.path / self.files[part]
        return own if own.exists() else next(BUNDLED.glob(f"*/{own.name}"), own)

    def read(self, part: str) -> bytes:
        return self.checked_file(part).read_bytes()

    def checked_file(self, part: str) -> Path:
        if _file_name(part, file_checksum(self.file(part))) != self.files[part]:
            raise ModelError(f"the file is damaged or cut short (wrong checksum); {_MEND}", self.file(part))
        return self.file(part)

    @property
    def fingerprint(self) -> str:
        """A checksum of all that affects the model's output, including a frozen encoder."""
        settings = {field.name: getattr(self.config, field.name) for field in fields(self.config)}
        del settings["about"], settings["dependencies"], settings["segmenter"]  # their files' names stand for these
        return f"{zlib.crc32(json.dumps([self.files, settings], sort_keys=True, default=asdict).encode()):08x}"

    @property
    def memory_bytes(self) -> int:
        """About the most that one process needs to parse ordinary text."""
        encoder = self.config.architecture.encoder
        width = encoder["hidden_size"]
        layers = encoder["num_hidden_layers"] * width * (4 * width + 3 * encoder["intermediate_size"])
        return _RUNTIME_BYTES + 2 * layers + encoder["vocab_size"] * (width + _BYTES_A_SUBWORD)


def open_model(name: PathName, observer: Observer = SILENT) -> Model:
    """A bundled model by name, a folder, or `hf:OWNER/NAME[@REVISION]` from the Hugging Face Hub."""
    name = os.fspath(name)
    model = _download(name, observer) if name.startswith(_HUB) else read_config(_locate(name))
    for part in model.files:
        if not model.file(part).is_file():
            raise ModelError(f"the file is missing; {_MEND}", model.file(part))
    for own in (model.path / CONFIG, model.path / CHECKPOINT, *map(model.file, model.files)):
        declare_input(own, rewritable=True)
    return model


def short_name(name: PathName) -> str:
    """A model's name without the folders above it, for output that may be shared."""
    name = os.fspath(name)
    return name if name.startswith(_HUB) else os.path.basename(os.path.abspath(name))


def bundled_models() -> dict[str, Model]:
    return {name: open_model(name) for name in _bundled_names()}


def read_config(path: Path) -> Model:
    """The model that a folder's configuration describes, whether or not its files are there."""
    file = path / CONFIG
    if not file.is_file():
        raise ModelError("the file is missing, so this is no model folder; name one made by `nfc train`", file)
    try:
        record = json.loads(file.read_text(encoding="utf-8-sig"))
        if not isinstance(record, dict) or not isinstance(record.get("format"), int):
            raise ValueError("it has no format version")
        version, files = record.pop("format"), record.pop("files", None)
        if version > FORMAT_VERSION:
            raise ModelError(f"the model has format version {version}, newer than this nfc reads; upgrade nfc", file)
        config = from_record(ModelConfig, record)
        if not isinstance(files, dict) or not _names_the_parts(files, config):
            raise ValueError("`files` does not name the model's files")
    except ValueError as error:
        raise ModelError(f"not an nfc model's configuration: {error}; {_MEND}", file) from None
    return Model(path, config, files)


def _names_the_parts(files: Mapping[str, object], config: ModelConfig) -> bool:
    needed = {"peaks"} if config.architecture.frozen else {"tokenizer", "encoder"}
    if config.labels or not config.dependencies:
        needed |= {"spans", "weights", "constituents"} if config.architecture.frozen else {"spans", "weights"}
    if config.dependencies:
        needed |= {"dependencies"}
    if config.lower_layers:
        needed |= {"encoder", "lower_encoder"}
    if config.segmenter:
        needed |= {"segmenter", "peaks"}
    if config.functions:
        needed |= {"constituents", "functions"}
    return needed <= files.keys() <= PARTS.keys() and all(
        re.fullmatch(rf"{part}-[0-9a-f]{{8}}\.{PARTS[part]}", str(name)) for part, name in files.items()
    )


def _bundled_names() -> list[str]:
    return sorted(file.parent.name for file in BUNDLED.glob(f"*/{CONFIG}"))


def _locate(name: str) -> Path:
    if name in _bundled_names():
        return BUNDLED / name
    if not os.path.isdir(name):
        known = ", ".join(_bundled_names())
        raise ModelError(f"no such model; name a model folder, hf:OWNER/NAME or one of: {known}", name)
    return Path(name)


def _download(name: str, observer: Observer) -> Model:
    from nfc_cli.core.model.hub import hub_folder

    advice = "check the name and the network, or copy the model's folder and name that"
    model = read_config(hub_folder(name.removeprefix(_HUB), [CONFIG], observer, advice))
    commit = model.path.name  # so that all the files are of one revision
    hub_folder(name.removeprefix(_HUB), list(model.files.values()), observer, advice, commit)
    return model


def write_model(path: Path, config: ModelConfig, parts: Mapping[str, bytes]) -> Model:
    """Replace the model in `path`. New parts get new names and the configuration goes last, so one is always whole."""
    earlier = read_config(path).files.values() if (path / CONFIG).exists() else ()
    path.mkdir(parents=True, exist_ok=True)
    model = Model(path, config, {part: _file_name(part, zlib.crc32(content)) for part, content in parts.items()})
    try:
        for part, content in parts.items():
            with atomic_path(path / model.files[part]) as temporary:
                temporary.write_bytes(content)
        write_config(model)
    except (NfcError, OSError):
        _remove(path, set(model.files.values()) - set(earlier))
        raise
    _remove(path, set(earlier) - set(model.files.values()))
    return model


def _remove(path: Path, names: set[str]) -> None:
    for name in names:
        (path / name).unlink(missing_ok=True)


def write_config(model: Model) -> None:
    record = {"format": FORMAT_VERSION, "files": model.files, **asdict(shareable(model.config))}
    with atomic_path(model.path / CONFIG) as temporary:
        temporary.write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def file_checksum(path: Path) -> int:
    checksum = 0
    with open(path, "rb") as file:
        while piece := file.read(_PIECE_BYTES):
            checksum = zlib.crc32(piece, checksum)
    return checksum


def _file_name(part: str, checksum: int) -> str:
    return f"{part}-{checksum:08x}.{PARTS[part]}"
