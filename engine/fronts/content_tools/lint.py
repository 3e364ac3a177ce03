"""`content lint`: every finding for some files and mods, for a person or an editor."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from components.constants import MANIFEST_SUFFIX
from components.text import counted, printable
from content.bundles import Bundle, is_zip, manifests_in
from content.catalog import Catalog, gather
from content.defs.bundle import Manifest, ModList
from content.errors import ContentError, Finding
from content.files import CONTENT_SUFFIX, DISK, Files, is_file
from content.lint import check_bundle
from content.mods import MOD_LIST
from engine.fronts.content_tools.assets import check_assets

Fault = Finding | str
# How many folders above a content file its mod's manifest is looked for.
_FOLDERS_UP = 3


def lint(paths: list[Path], mods: list[Path], *, as_json: bool) -> int:
    targets = list(dict.fromkeys(target for path in paths for target in targets_of(path)))
    manifests = [target for target in targets if target.name.endswith(MANIFEST_SUFFIX)]
    # Mods that are linted together may depend on each other, and then give the same finding twice.
    faults = {str(fault): fault for target in targets for fault in checked(target, mods, manifests).faults}
    records = [_record(fault) for fault in faults.values()]
    errors = sum(record["level"] == "error" for record in records)
    if as_json:
        print(json.dumps(records, indent=2))
    else:
        for fault in faults.values():
            print(ContentError(fault))
        print(f"{counted(errors, 'error')}, {counted(len(records) - errors, 'warning')}")
    return 1 if errors else 0


def targets_of(path: Path) -> list[Path]:
    """The manifests and loose files that a path stands for. A mod's file stands for its mod."""
    if not os.path.isdir(path):  # noqa: PTH112
        return [manifest_listing(path) or path]
    if manifests := manifests_in(path):
        return [path] if len(manifests) > 1 or manifests[0].is_symlink() else manifests
    inner = [
        each
        for each in sorted(path.glob("[!.]*"))
        if each.name.endswith(CONTENT_SUFFIX) or is_zip(each) or manifests_in(each)
    ]
    return [target for each in inner for target in targets_of(each)] or [path]


def manifest_listing(file: Path, files: Files = DISK) -> Path | None:
    for levels in range(_FOLDERS_UP if is_file(file) else 0):
        for path in manifests_in(Path(os.path.normpath(file.parent / ("../" * levels)))):
            manifest: Manifest | None = Bundle("", path, files=files).read(path, Manifest)
            listed = [path.parent / relative for relative in manifest.content] if manifest else []
            if any(is_file(each) and each.samefile(file) for each in listed):
                return path
    return None


def neighbours_of(folder: Path) -> list[Path]:
    """The manifests of the mods beside this one, among which a modder keeps its dependencies."""
    own = Path(os.path.realpath(folder))
    return [
        manifest
        for each in sorted(own.parent.glob("[!.]*"))
        if each != own
        for manifest in manifests_in(each)
    ]


class Checked(NamedTuple):
    faults: list[Fault]
    catalog: Catalog | None = None
    bundle: Bundle | None = None


def checked(target: Path, mods: list[Path], manifests: list[Path], files: Files = DISK) -> Checked:
    """Lints one mod or loose file. Those of `manifests` on which it depends are loaded before it."""
    if target.name == MOD_LIST:
        listing = Bundle(MOD_LIST, target, files=files)
        listing.read(target, ModList)
        return Checked(listing.faults)
    try:
        catalog, bundle = gather(target, [*_needed(target, manifests), *mods], installed=True, files=files)
    except ContentError as error:
        return Checked(list(error.args))
    assert bundle is not None
    faults = [*bundle.faults, *check_bundle(catalog, bundle), *check_assets(catalog, bundle)]
    for mod in catalog.switched_off:
        if mod.id in bundle.dependencies or any(mod.path.is_relative_to(path) for path in mods):
            faults += mod.errors
    own = {source.name: order for order, source in enumerate(bundle.sources)}
    faults.sort(key=lambda f: (-1, 0) if isinstance(f, str) else (own.get(f.at.file, len(own)), f.at.offset))
    return Checked(faults, catalog, bundle)


def _needed(target: Path, manifests: list[Path]) -> list[Path]:
    """Those of the other mods being linted on which this one depends, directly or not."""
    by_id = {path.name.removesuffix(MANIFEST_SUFFIX): path for path in manifests if path != target}
    found = [target] if target in manifests else []
    for path in found:
        manifest: Manifest | None = Bundle("", path).read(path, Manifest)
        found += [
            by_id.pop(name) for name in (manifest.meta.dependencies if manifest else ()) if name in by_id
        ]
    return found[1:]


def _record(fault: Fault) -> dict[str, object]:
    if isinstance(fault, str):
        place: dict[str, object] = {"file": None, "line": None, "column": None}
        return place | {"level": "error", "rule": "unreadable", "message": printable(fault), "hint": ""}
    place = {"file": fault.at.file, "line": fault.at.line, "column": fault.at.column}
    return place | {"level": fault.level, "rule": fault.rule, "message": fault.message, "hint": fault.hint}
