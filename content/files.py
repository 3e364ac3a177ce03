"""Where a bundle's files are read from, and the paths that it may name."""

import os
from pathlib import Path, PureWindowsPath

from content.ron.parser import read_source
from content.source import Source

CONTENT_SUFFIX = ".content.ron"
ZIP_SUFFIX = ".zip"


def stays_inside(relative: str) -> bool:
    """Whether a path, as written, names something under its folder on every system."""
    path = PureWindowsPath(relative)
    return bool(path.parts) and not path.anchor and ".." not in path.parts and "\0" not in relative


def is_file(path: Path) -> bool:
    """As `Path.is_file`, but False where that raises for a name that the system refuses."""
    return os.path.isfile(path)  # noqa: PTH113


class Files:
    """The disk. A zip stands in for it, and so does an editor with text that is not yet saved."""

    def has(self, path: Path) -> bool:
        return is_file(path)

    def source(self, path: Path) -> Source:
        """Reads a file. Raises `ContentError` if it cannot be read."""
        return read_source(path)

    def on_disk(self, path: Path) -> Path:
        """Where another library can open a file that is here, and finds its neighbours beside it."""
        return path


DISK = Files()
