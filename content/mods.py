"""Which mods load, and in what order."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from platformdirs import user_data_path

from content.bundles import (
    BASE_FOLDER,
    BASE_ID,
    Bundle,
    inside,
    is_zip,
    manifests_in,
    open_bundle,
)
from content.defs.bundle import ModList
from content.errors import ContentError, Finding, quote, suggest
from content.files import CONTENT_SUFFIX, DISK, Files, stays_inside
from content.item_rules import check_items

MOD_LIST = "mods.catalog.ron"


def mods_folder() -> Path:
    """Where installed mods live, one folder or zip each."""
    return user_data_path("voidhelm", appauthor=False) / "mods"


def installed_mods() -> list[Bundle]:
    """The mods that the mod list names, in its order; with no list, every one, in order of name."""
    folder = mods_folder()
    if not os.path.exists(folder / MOD_LIST):  # noqa: PTH110
        return [
            open_bundle(path) for path in sorted(folder.glob("[!.]*")) if is_zip(path) or manifests_in(path)
        ]
    listing = Bundle(MOD_LIST, folder / MOD_LIST)
    mod_list: ModList | None = listing.read(listing.path, ModList)
    bundles = []
    for entry in mod_list.mods if mod_list else ():
        if entry.base:
            continue
        path = folder / entry.bundle
        if stays_inside(entry.bundle) and inside(path.parent, path.name):
            bundles.append(open_bundle(path, entry.id))
        else:
            message = f"{quote(entry.bundle)} leads outside the mods folder"
            bundles.append(
                Bundle(entry.id, path, faults=[Finding("error", "outside-folder", entry.at, message)])
            )
    return [listing, *bundles] if listing.faults else bundles


def named_mods(paths: Sequence[Path], files: Files = DISK) -> list[Bundle]:
    """The mods that a user asked for by path. One that is not there is a mistake, not a broken mod."""
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110
            raise ContentError(f"{path}: no such mod folder or file")
    return [open_bundle(path, path.name.removesuffix(CONTENT_SUFFIX), files) for path in paths]


def is_base(bundle: Bundle) -> bool:
    return bundle.manifest is not None and bundle.folder.resolve() == BASE_FOLDER


def load_order(mods: Sequence[Bundle], spared: Bundle | None = None) -> tuple[list[Bundle], list[Bundle]]:
    """The mods that load, each after its dependencies, and those that are switched off, with the reason.

    Of two mods with one id the later stands, so a working copy hides the installed one. `spared` loads
    whatever is wrong with it.
    """
    latest = {mod.id: mod for mod in mods}
    by_id = {mod.id: mod for mod in mods if latest[mod.id] is mod}
    for mod in by_id.values():
        if mod.id == BASE_ID:
            mod.faults.append(f"{mod.path}: the mod id `{BASE_ID}` is the game's own; rename the file")
    sound: list[Bundle] = []
    readable = _loadable(by_id.values())
    for mod in [*readable.values(), *([spared] if spared and spared.id not in readable else [])]:
        if not _unmet(mod, {each.id: each for each in sound}):
            check_items(mod, sound)
            sound += [] if mod.errors else [mod]
    loaded = _loadable(by_id.values())
    off = [mod for mod in by_id.values() if mod.id not in loaded]
    for mod in off:
        for name in _unmet(mod, loaded):
            assert mod.manifest is not None
            at = mod.manifest.meta.where("dependencies").of_string(name)
            state = "is switched off, or needs this one in turn" if name in by_id else "is not installed"
            hint = "" if name in by_id else suggest(name, by_id, "install it, or name its folder with --mod")
            mod.faults.append(
                Finding("error", "missing-dependency", at, f"the mod {quote(name)} {state}", hint)
            )
    kept = [mod for mod in off if mod is spared]
    return [*loaded.values(), *kept], [mod for mod in off if mod is not spared]


def _loadable(mods: Iterable[Bundle]) -> dict[str, Bundle]:
    """Those with no error whose dependencies load, by id, each after its dependencies."""
    loaded: dict[str, Bundle] = {}
    waiting = [mod for mod in mods if not mod.errors]
    while ready := next((mod for mod in waiting if not _unmet(mod, loaded)), None):
        loaded[ready.id] = ready
        waiting = [mod for mod in waiting if mod is not ready]
    return loaded


def _unmet(mod: Bundle, loaded: dict[str, Bundle]) -> list[str]:
    return [name for name in mod.dependencies if name != BASE_ID and name not in loaded]
