"""pyproject.toml declares the libraries that the package imports, and installs no others by default."""

import ast
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
MODULES = {"markdown-it-py": "markdown_it", "dask": "distributed", "scikit-learn": "sklearn"}
NEWER_STANDARD_MODULES = {"compression"}  # from Python 3.14, in place of backports.zstd


def modules_of(requirements):
    names = (re.match(r"[\w-]+", requirement)[0] for requirement in requirements)
    return {MODULES.get(name, name.replace("-", "_")) for name in names}


def imported():
    names = set()
    for file in ROOT.glob("nfc_cli/**/*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - {*sys.stdlib_module_names, *NEWER_STANDARD_MODULES, "nfc_cli"}


def test_what_is_imported_is_what_is_declared():
    extras = (each for name, extra in PROJECT["optional-dependencies"].items() if name != "dev" for each in extra)
    assert imported() == modules_of([*PROJECT["dependencies"], *extras])
