"""The files that gather content into mods."""

from __future__ import annotations

from content.defs.node import Key, Node


class BundleMeta(Node, frozen=True):
    """What a mod says about itself."""

    name: str = ""
    description: str = ""
    author: str = ""
    version: str = ""
    dependencies: tuple[str, ...] = ()  # Ids of the mods that must load first.
    icon: str | None = None  # A path.
    screenshots: tuple[str, ...] = ()  # Paths.


class Manifest(Node, frozen=True):
    """The whole of `<mod id>.bundle.ron`. Paths are relative to its folder, and may not leave it."""

    content: tuple[str, ...]  # Content files, in load order.
    resources: tuple[str, ...] = ()  # The files that `self://` may name.
    meta: BundleMeta = BundleMeta()
    new_game_scenario: str | None = None  # What New Game starts. Only the base bundle may set it.


class ModEntry(Node, frozen=True):
    """One installed mod."""

    id: Key
    bundle: str  # The path of its manifest.
    base: bool = False  # Marks the game's own content, which is built in, so the entry is skipped.


class ModList(Node, frozen=True):
    """The whole of `mods.catalog.ron`, which chooses and orders the installed mods."""

    mods: tuple[ModEntry, ...]  # In load order.
