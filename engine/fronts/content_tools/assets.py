"""Opens each model, picture and sound that a mod names, so that a bad one is found before it is filmed."""

from collections.abc import Iterator
from pathlib import Path

from content.bundles import BASE_ID, Bundle
from content.catalog import Catalog, split_ref
from content.defs.node import Mark
from content.errors import Finding, quote
from content.lint.values import marked_fields

UNREAD = ("_effect",)
"""The endings of the fields whose files nothing opens."""

_good_files: set[tuple[object, ...]] = set()
"""Those that have opened, so that an editor does not wait for them at each keystroke."""


def check_assets(catalog: Catalog, bundle: Bundle) -> Iterator[Finding]:
    """Yields a warning for each file that cannot be used.

    A file that is missing is for the other checks to name.
    """
    opened: set[tuple[str, str]] = set()
    for node in (node for item in bundle.items for node in item.walk()):
        for name, mark in marked_fields(type(node)):
            ref = getattr(node, name) if mark is Mark.ASSET else None
            if not isinstance(ref, str) or split_ref(ref)[0] == BASE_ID or name.endswith(UNREAD):
                continue
            kind = _kind(name)
            if (kind, ref) not in opened and (path := catalog.asset_path(ref)):
                opened.add((kind, ref))
                if fault := _fault(catalog, kind, ref, path):
                    message = f"the {kind} {quote(split_ref(ref)[1])} cannot be used: {fault}"
                    yield Finding("warning", "bad-asset", node.where(name), message)


def _kind(field: str) -> str:
    if field.endswith("sound"):
        return "sound"
    return "model" if field.endswith("mesh") else "sky" if field == "cubemap" else "picture"


def _fault(catalog: Catalog, kind: str, ref: str, path: Path) -> str | None:
    from engine.audio.library import Unplayable, decode
    from engine.render.imported import loading
    from engine.render.imported.pictures import Unusable

    stat = path.stat()
    stamp = kind, ref, path.absolute(), stat.st_mtime_ns, stat.st_size
    try:
        if stamp in _good_files:
            return None
        if kind == "sound":
            decode(path)
        else:
            openers = {"model": loading.open_model, "sky": loading.open_sky, "picture": loading.open_texture}
            openers[kind](catalog, ref)
    except (Unplayable, Unusable) as reason:
        return str(reason)
    # A `.gltf` stands on other files too.
    if path.suffix.lower() != ".gltf":
        _good_files.add(stamp)
    return None
