"""Reads one bundle: the base content, a mod, its zip, or a loose file. It reads only inside its folder."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from components.constants import MANIFEST_SUFFIX
from content.decode.decoder import decode
from content.decode.reader import Reader
from content.defs.bundle import Manifest
from content.defs.economy import PriceTable
from content.defs.items import Item
from content.defs.node import Node
from content.defs.scenario import ContentItem
from content.errors import ContentError, Finding, quote, suggest
from content.files import CONTENT_SUFFIX, DISK, ZIP_SUFFIX, Files, stays_inside
from content.ron.parser import parse
from content.source import Source

BASE_ID = "base"
BASE_FOLDER = Path(__file__).resolve().parent / "base"
# A loose file's name must not enter its definitions, or a renamed copy would hash differently.
LOOSE_ID = "."
MOST_CONTENT_FILES = 256
LARGEST_BUNDLE_CHARACTERS = 16 * 1024 * 1024


@dataclass
class Bundle:
    """What could be read of a bundle. `faults` holds its warnings too, and errors that have no place."""

    id: str
    path: Path  # of its manifest or its only file
    manifest: Manifest | None = None
    items: list[ContentItem] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    faults: list[Finding | str] = field(default_factory=list)
    lost_names: set[str] = field(default_factory=set)
    files: Files = DISK
    contents: list[Path] = field(default_factory=list)  # its content files

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def dependencies(self) -> tuple[str, ...]:
        return self.manifest.meta.dependencies if self.manifest else ()

    @property
    def errors(self) -> list[Finding | str]:
        return [fault for fault in self.faults if isinstance(fault, str) or fault.level == "error"]

    @property
    def listed(self) -> list[str]:
        """Each path that its manifest names, as it is written."""
        return (
            [relative for _, _, each in _listings(self.manifest) for relative in each]
            if self.manifest
            else []
        )

    def asset(self, relative: str) -> Path | None:
        """A file inside its folder, if there is one, where another library can open it."""
        path = inside(self.folder, relative)
        if path is None or not self.files.has(path):
            return None
        return self.files.on_disk(path)

    def read(self, file: Path | Source, annotation: Any) -> Any:
        """One file as that type, or `None`. Whatever is wrong with it joins `faults`."""
        try:
            reader = Reader(self.files.source(file) if isinstance(file, Path) else file, self.id)
            self.sources.append(reader.source)
            value = decode(reader, parse(reader.source), annotation)
        except ContentError as error:
            self.faults += error.args
            if error.findings:
                self.lost_names.update(re.findall(r'id: *"([^"\n]*)"', error.findings[0].at.source.text))
            return None
        self.faults += reader.findings
        self.lost_names |= reader.lost_names
        return value


def inside(folder: Path, relative: str) -> Path | None:
    """The path under the folder, or `None` if it leads out, by its spelling or through a link."""
    if not stays_inside(relative):
        return None
    path = folder / relative
    return path if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)) else None


def manifests_in(folder: Path) -> list[Path]:
    # Archives made on macOS hold a hidden `._name` twin of every file.
    return sorted(path for path in folder.glob(f"*{MANIFEST_SUFFIX}") if not path.name.startswith("."))


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ZIP_SUFFIX and not os.path.isdir(path)  # noqa: PTH112


def open_bundle(path: Path, loose_id: str = LOOSE_ID, files: Files = DISK) -> Bundle:
    """The bundle at a mod's folder, zip or manifest; or at a content file, which then goes by `loose_id`."""
    if os.path.isdir(path):  # noqa: PTH112
        manifests = manifests_in(path)
        if len(manifests) != 1:
            found = f"it has {len(manifests)}" if manifests else "to use one content file, name the file"
            fault = f"{path}: a mod's folder needs exactly one `<mod id>{MANIFEST_SUFFIX}`; {found}"
            return Bundle(path.name, path / "?", faults=[fault])
        path = manifests[0]
        if inside(path.parent, path.name) is None:
            return Bundle(path.parent.name, path, faults=[f"{path}: links outside the mod's folder"])
    elif is_zip(path):
        from content.archives import open_archive

        try:
            files = archive = open_archive(path)
            path = archive.manifest
        except ContentError as error:
            return Bundle(path.stem, path, faults=list(error.args))
    if path.name.endswith(MANIFEST_SUFFIX):
        bundle = Bundle(path.name.removesuffix(MANIFEST_SUFFIX), path, files=files)
        bundle.manifest = bundle.read(path, Manifest)
        bundle.contents = _content_files(bundle, bundle.manifest) if bundle.manifest else []
    else:
        bundle = Bundle(loose_id, path, files=files, contents=[path])
    for file in bundle.contents:
        bundle.items += bundle.read(file, tuple[ContentItem, ...]) or ()
        if sum(len(source.text) for source in bundle.sources) > LARGEST_BUNDLE_CHARACTERS:
            bundle.faults.append(
                f"{path}: a mod may hold at most {LARGEST_BUNDLE_CHARACTERS >> 20} MiB of content"
            )
            break
    drop_repeats(bundle)
    return bundle


def _listings(manifest: Manifest) -> list[tuple[Node, str, tuple[str, ...]]]:
    """Each field that names files: whose it is, its name, and the paths."""
    meta = manifest.meta
    return [
        (manifest, "content", manifest.content),
        (manifest, "resources", manifest.resources),
        (meta, "icon", () if meta.icon is None else (meta.icon,)),
        (meta, "screenshots", meta.screenshots),
    ]


def _content_files(bundle: Bundle, manifest: Manifest) -> list[Path]:
    """Checks every path of the manifest, and returns the content files that may be read."""
    if len(manifest.content) > MOST_CONTENT_FILES:
        message = f"a mod may list at most {MOST_CONTENT_FILES} content files"
        bundle.faults.append(Finding("error", "limit", manifest.where("content"), message))
        return []
    if manifest.new_game_scenario is not None and bundle.id != BASE_ID:
        message = "`new_game_scenario` is ignored outside the base bundle"
        bundle.faults.append(Finding("warning", "new-game", manifest.where("new_game_scenario"), message))
    files: list[Path] = []
    for owner, name, relatives in _listings(manifest):
        for relative in dict.fromkeys(relatives):
            path = inside(bundle.folder, relative)
            if path is not None and bundle.files.has(path):
                files += [path] if name == "content" else []
                continue
            at = owner.where(name).of_string(relative)
            if path is None:
                message = f"{quote(relative)} leads outside the mod's folder"
                bundle.faults.append(Finding("error", "outside-folder", at, message, "copy the file into it"))
            elif name == "content":
                hint = suggest(relative, (file.name for file in bundle.folder.glob(f"*{CONTENT_SUFFIX}")))
                bundle.faults.append(Finding("error", "missing-file", at, f"no file {quote(relative)}", hint))
            else:
                bundle.faults.append(Finding("warning", "missing-file", at, f"no file {quote(relative)}"))
    return files


def drop_repeats(bundle: Bundle) -> None:
    firsts: dict[tuple[type, str], ContentItem] = {}
    for item in bundle.items:
        first = firsts.setdefault((type(item), item.id), item)
        if first is not item and isinstance(item, Item | PriceTable):
            what = f"the item {quote(item.id)}" if isinstance(item, Item) else "a `PriceTable`"
            message = f"a mod may define {what} only once"
            bundle.faults.append(
                Finding("error", "repeated-item", item.at, message, f"the first is at {first.at}")
            )
        elif first is not item:
            message = f"this second `{item.spelling()}` called {quote(item.id)} is ignored"
            bundle.faults.append(
                Finding("warning", "repeated-item", item.at, message, f"the first is at {first.at}")
            )
    bundle.items = list(firsts.values())
