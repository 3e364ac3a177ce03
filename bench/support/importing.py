"""Imports a user's module by its name or its file."""

import sys
import traceback
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

_files: dict[Path, ModuleType] = {}


def import_users(module: str) -> ModuleType:
    """Imports `my.module` or `path/to/file.py`, once. Its folder, or the working one, is searched first."""
    if not module.endswith(".py"):
        _search(Path.cwd())
        return import_module(module)
    file = Path(module).expanduser().resolve()
    if file not in _files:
        _search(file.parent)
        spec = spec_from_file_location(file.stem, file)
        assert spec and spec.loader
        loaded = module_from_spec(spec)
        sys.modules.setdefault(file.stem, loaded)
        spec.loader.exec_module(loaded)
        _files[file] = loaded
    return _files[file]


def describe_fault(error: BaseException) -> str:
    """An exception in one line, with the last place in a user's own code that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = str(Path(__file__).parents[1])
    theirs = [
        at for at in frames if not at.filename.startswith((ours, "<")) and "importlib" not in at.filename
    ]
    where = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{where}"


def _search(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
