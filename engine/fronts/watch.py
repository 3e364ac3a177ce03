"""Waits for a mod's files to be saved, for `--watch`."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event

from content.bundles import is_zip, manifests_in, open_bundle
from content.errors import ContentError

QUIET_MS = 20
"""An editor saves in several steps. They count as one once this long has passed with no other."""
LONGEST_BURST_MS = 500
FIRST_LOOK_MS = 50
_OWN_ASSET = re.compile(r'"self://([^"#\n]+)')


def _files(paths: Sequence[Path]) -> set[Path]:
    """What these files and mods are read from, whether or not each is there."""
    files = set(paths)
    for path in (path for path in paths if not is_zip(path)):
        is_shelf = os.path.isdir(path) and not manifests_in(path)  # noqa: PTH112
        inner = [each for each in path.glob("[!.]*") if manifests_in(each)] if is_shelf else []
        for bundle in map(open_bundle, (path, *inner)):
            assets = [name for source in bundle.sources for name in _OWN_ASSET.findall(source.text)]
            names = (name for name in (*bundle.listed, *assets) if "\0" not in name)
            files |= {bundle.path, *(bundle.folder / name for name in names)}
    return {Path(os.path.realpath(file)) for file in files}


def _folders(files: set[Path]) -> set[Path]:
    """A file is watched through its folder, since most editors save by putting a new file in its place."""
    return {next(filter(os.path.isdir, (file, *file.parents))) for file in files}


def saves(paths: Sequence[Path], stop: Event | None = None) -> Iterator[None]:
    """Yields as soon as it is watching, and then whenever a file of these mods or loose files has changed."""
    from watchfiles import watch

    while not (stop and stop.is_set()):
        files = _files(paths)
        folders, is_first = _folders(files), True
        try:
            for changes in watch(
                *folders,
                watch_filter=None,
                debounce=LONGEST_BURST_MS,
                step=QUIET_MS,
                stop_event=stop,
                rust_timeout=FIRST_LOOK_MS,
                yield_on_timeout=True,
                recursive=False,
            ):
                changed = {Path(name) for _, name in changes}
                if not (is_first or any(_bears_on(path, files) for path in changed)):
                    continue
                files, is_first = _files(paths), False
                if _folders(files) != folders or changed & folders:
                    break
                yield
        except FileNotFoundError:
            continue  # A folder went while it was being listed.
        except OSError as error:
            raise ContentError(f"cannot watch for changes: {error}") from None


def _bears_on(changed: Path, files: set[Path]) -> bool:
    """One of the files or a folder above one; or new content in a folder that was named."""
    is_content = changed.suffix == ".ron" and not changed.name.startswith(".")
    return (is_content and changed.parent in files) or any(file.is_relative_to(changed) for file in files)
