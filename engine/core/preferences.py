"""The user's settings and their file. No rule reads them, and they are no part of the state.

Bindings are kept in the file too, but a game copies them into its state, since they decide what a key does.
"""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta, Struct, field
from platformdirs import user_config_path

from components.text import printable
from content.errors import quote
from engine.core.bindings import binding_refusal
from engine.core.wires import WIRES
from engine.protocol.files import write_atomically

FILE_NAME = "settings.json"
MOST_FILE_BYTES = 1 << 16
AUTO = "auto"
GRAPHICS = ("low", "medium", "high", AUTO)
WINDOWS = ("windowed", "borderless")
BUSES = ("master", "music", "world", "interface")

Level = Annotated[float, Meta(ge=0.0, le=1.0)]


class Settings(Struct, forbid_unknown_fields=True):
    graphics: Literal["low", "medium", "high", "auto"] = "auto"
    window: Literal["windowed", "borderless"] = "windowed"
    master: Level = 1.0
    music: Level = 1.0
    world: Level = 1.0
    interface: Level = 1.0
    bindings: dict[str, str] = field(default_factory=dict)


def settings_path() -> Path:
    root = os.environ.get("NOVA_CONFIG_ROOT")
    return (Path(root) if root else user_config_path("voidhelm")) / FILE_NAME


def _read(path: Path) -> Settings:
    with path.open("rb") as file:
        data = file.read(MOST_FILE_BYTES + 1)
    if len(data) > MOST_FILE_BYTES:
        raise ValueError(f"it is longer than {MOST_FILE_BYTES} bytes")
    settings = msgspec.json.decode(data.decode("utf-8-sig"), type=Settings)
    for name, key in settings.bindings.items():
        if name not in WIRES:
            raise ValueError(f"there is no wire {quote(name)}")
        if refusal := binding_refusal(settings.bindings, WIRES[name], key or " "):
            raise ValueError(f"{name}: {refusal}")
    return settings


def _write(path: Path, settings: Settings) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


class Preferences:
    def __init__(self, path: Path | None = None) -> None:
        """With no path they start at their defaults and are never saved."""
        self.now = Settings()
        self.changed: set[str] = set()
        """The settings that have been set since the start."""
        self.trouble: str | None = None
        """Why the file could not be read or written, when that was last tried."""
        self._path = path

    @classmethod
    def of_user(cls) -> Self:
        preferences = cls(settings_path())
        preferences.now = preferences._on_disk() or preferences.now
        return preferences

    @property
    def preset(self) -> str | None:
        """None leaves the choice to the renderer."""
        return None if self.now.graphics == AUTO else self.now.graphics

    def shown(self, name: str) -> str:
        value = getattr(self.now, name)
        return f"{value:g}" if isinstance(value, float) else str(value)

    def change(self, name: str, value: object) -> None:
        """Saves only this one, so no flag of this run is kept, and no other game's change is lost."""
        setattr(self.now, name, value)
        self.changed.add(name)
        if self._path is None or (saved := self._on_disk()) is None:
            return
        setattr(saved, name, value)
        try:
            _write(self._path, saved)
        except OSError as error:
            self.trouble = printable(f"the settings cannot be saved in {self._path}: {error.strerror}")

    def _on_disk(self) -> Settings | None:
        self.trouble = None
        try:
            return _read(self._path) if self._path else None
        except FileNotFoundError:
            return Settings()
        except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.trouble = printable(
                f"{self._path} cannot be used ({cause}). It is left as it is, and no change is saved"
            )
            return None
