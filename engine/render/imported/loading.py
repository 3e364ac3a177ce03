"""Finds the file that a reference names, and reads it once for each catalog."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from content.bundles import BASE_ID, Bundle
from content.catalog import Catalog, split_ref
from content.errors import quote
from engine.render.imported.gltf import Node, read_model
from engine.render.imported.pictures import Unusable, read_sky, read_texture
from engine.render.scene import Texels
from systems.sim import Sim

T = TypeVar("T")
Opener = Callable[[Catalog, str], T]

_read: WeakKeyDictionary[Catalog, dict[tuple[object, str], Any]] = WeakKeyDictionary()
"""By opener and reference: what it gave, or why it gave nothing."""


def is_own(ref: str | None) -> bool:
    """Whether it names a mod's file. What the base names is drawn by code."""
    return bool(ref) and split_ref(ref or "")[0] != BASE_ID


def open_model(catalog: Catalog, ref: str) -> Node:
    bundle_id, relative = split_ref(ref)
    label = re.fullmatch(r"(?:Scene([0-9]{1,4}))?", ref.partition("#")[2])
    if label is None:
        raise Unusable("only a whole scene is drawn: end the path in `#Scene0`")
    path = _path(catalog, ref)
    bundle = next(bundle for bundle in catalog.bundles if bundle.id == bundle_id)
    return read_model(path, int(label[1] or 0), partial(_beside, bundle, posixpath.dirname(relative)))


def open_texture(catalog: Catalog, ref: str) -> Texels:
    return read_texture(_path(catalog, ref))


def open_sky(catalog: Catalog, ref: str) -> Texels:
    return read_sky(_path(catalog, ref))


def fetch(sim: Sim, opener: Opener[T], ref: str | None, what: str) -> T | None:
    """What a mod's file holds, read once.

    None if the stock art stands: for the base's references, and with a warning for an unusable file.
    """
    if ref is None or not is_own(ref):
        return None
    known = _read.setdefault(sim.catalog, {})
    if (opener, ref) not in known:
        try:
            known[opener, ref] = opener(sim.catalog, ref)
        except Unusable as reason:
            known[opener, ref] = str(reason)
    found: T | str = known[opener, ref]
    if isinstance(found, str):
        sim.warn(f"the {what} {quote(split_ref(ref)[1])} is replaced by the stock one: {found}")
        return None
    return found


def _path(catalog: Catalog, ref: str) -> Path:
    if (path := catalog.asset_path(ref)) is None:
        raise Unusable("there is no such file in its mod")
    return path


def _beside(bundle: Bundle, folder: str, name: str) -> Path:
    """Only what the manifest lists goes into a zip or a run's directory, so only that may be named."""
    relative = posixpath.normpath(posixpath.join(folder, name))
    path = bundle.asset(relative) if relative in map(posixpath.normpath, bundle.listed) else None
    if path is None:
        raise Unusable(
            f"it names {quote(name)}, which is not a file among its mod's `resources`: "
            "list that there, or export a `.glb`"
        )
    return path
