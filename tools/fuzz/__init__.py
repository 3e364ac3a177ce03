"""Fuzzes everything that the product parses. Each target is a module with the three functions of `Target`.

`python -m tools.fuzz` runs them under atheris, and `tests/fuzz` runs a short, seeded sample of the same.
"""

from importlib import import_module
from random import Random
from typing import Protocol, cast


class Target(Protocol):
    def seeds(self) -> list[bytes]:
        """Valid inputs."""

    def mutate(self, data: bytes, rng: Random) -> bytes:
        """A change that mostly keeps the input's form, so that it gets past the first checks."""

    def run(self, data: bytes) -> bool:
        """Whether the product took all of the input. Any exception is a finding."""


# Each target, with the code whose branches guide it. Watching the physics too would only slow it down.
WATCHED = {
    "ron": ("content", "systems.script", "systems.lifecycle.spawn", "systems.lifecycle.shipyard"),
    "infix": ("content.decode", "content.lint", "systems.script"),
    "channel": ("engine.fronts.channel", "engine.core", "engine.screens"),
    "requests": ("bench", "engine.fronts.channel"),
    "verbs": ("engine.fronts.text", "engine.screens.shell", "engine.core.saves.slots"),
    "saves": ("engine.core.saves", "engine.fronts.text", "components.codec", "systems"),
    "audits": ("bench",),
}


def target(name: str) -> Target:
    return cast(Target, import_module(f"tools.fuzz.{name}"))
