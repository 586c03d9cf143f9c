"""The model folder: finding, checking and writing it."""

import json
import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from nfc_cli.core.errors import ModelError, first_line
from nfc_cli.core.files import PathName, atomic_path
from nfc_cli.core.model.config import FORMAT_VERSION, ModelConfig
from nfc_cli.core.records import from_record

BUNDLED = Path(__file__).parents[2] / "models"
CONFIG = "config.json"
CHECKPOINT = "checkpoint.safetensors"
PARTS = {"tokenizer": "json", "encoder": "onnx", "spans": "onnx", "weights": "safetensors"}
_PART_FILE = re.compile(r"(tokenizer|encoder|spans|weights)-([0-9a-f]{8})\.(json|onnx|safetensors)")
_MEND = "copy or train the model again"


@dataclass(frozen=True, slots=True)
class Model:
    path: Path
    config: ModelConfig
    files: dict[str, str]  # each part's file name, which holds its checksum

    def file(self, part: str) -> Path:
        return self.path / self.files[part]

    def read(self, part: str) -> bytes:
        content = self.file(part).read_bytes()
        if _file_name(part, content) != self.files[part]:
            raise ModelError(f"the file is damaged or cut short (wrong checksum); {_MEND}", self.file(part))
        return content


def open_model(name: PathName) -> Model:
    """A bundled model by name, a folder, or `hf:OWNER/NAME` from the Hugging Face Hub."""
    path = _locate(os.fspath(name))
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
        if not isinstance(files, dict) or not all(_PART_FILE.fullmatch(str(files.get(part))) for part in PARTS):
            raise ValueError("`files` does not name the model's files")
        model = Model(path, from_record(ModelConfig, record), files)
    except ValueError as error:
        raise ModelError(f"not an nfc model's configuration: {error}; {_MEND}", file) from None
    for part in PARTS:
        if not model.file(part).is_file():
            raise ModelError(f"the file is missing; {_MEND}", model.file(part))
    return model


def _locate(name: str) -> Path:
    if name.startswith("hf:"):
        return _download(name)
    bundled = sorted(folder.parent.name for folder in BUNDLED.glob(f"*/{CONFIG}"))
    if name in bundled:
        return BUNDLED / name
    if not os.path.isdir(name):
        raise ModelError(f"no such model; name a model folder, hf:OWNER/NAME or one of: {', '.join(bundled)}", name)
    return Path(name)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    wanted = [CONFIG, *(f"{part}-*.{suffix}" for part, suffix in PARTS.items())]
    try:
        return Path(snapshot_download(name.removeprefix("hf:"), allow_patterns=wanted))
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot be downloaded: {first_line(error)}", name) from None


def write_model(path: Path, config: ModelConfig, parts: Mapping[str, bytes]) -> Model:
    """Replace the model in `path`. New parts get new names and the configuration goes last, so one is always whole."""
    path.mkdir(parents=True, exist_ok=True)
    model = Model(path, config, {part: _file_name(part, parts[part]) for part in PARTS})
    for part in PARTS:
        with atomic_path(model.file(part)) as temporary:
            temporary.write_bytes(parts[part])
    write_config(model)
    for file in path.iterdir():
        if _PART_FILE.fullmatch(file.name) and file.name not in model.files.values():
            file.unlink()
    return model


def write_config(model: Model) -> None:
    record = {"format": FORMAT_VERSION, "files": model.files, **asdict(model.config)}
    with atomic_path(model.path / CONFIG) as temporary:
        temporary.write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def _file_name(part: str, content: bytes) -> str:
    return f"{part}-{zlib.crc32(content):08x}.{PARTS[part]}"
