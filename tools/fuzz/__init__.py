"""Fuzzes everything that the product reads. Each target is a module with the three functions of `Target`.

Those in `parsers` only read, and take a fraction of a millisecond. The others go on to play what they read.
`python -m tools.fuzz` runs them under atheris, and `tests/fuzz` runs a short, seeded `sample` of the same.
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
PARSERS = {
    "parsers.content": ("content.ron.diagnosis", "content.decode"),
    "parsers.layout": ("content.ron",),
    "parsers.infix": ("content.decode", "systems.script.expressions", "systems.script.queries"),
    "parsers.lines": ("engine.fronts.channel.lines", "engine.protocol.until"),
    "parsers.orders": ("systems.orders", "components.complaints"),
    "parsers.requests": ("bench.requests",),
    "parsers.verbs": ("engine.fronts.text.verbs", "engine.fronts.text.arguments"),
    "parsers.saves": ("engine.core.saves",),
    "parsers.audits": ("bench.runs",),
    "parsers.suites": ("bench.tasks.suites", "bench.tasks.task"),
    "parsers.models": ("engine.render.imported",),
    "parsers.zips": ("content.archives", "content.files"),
    "parsers.cursor": ("engine.fronts.content_tools.lsp",),
    "parsers.viewer": ("bench.viewer",),
}
PLAYED = {
    "ron": ("content", "systems.script", "systems.lifecycle.spawn", "systems.lifecycle.shipyard"),
    "channel": ("engine.fronts.channel", "engine.core", "engine.screens", "systems.orders"),
    "requests": ("bench", "engine.fronts.channel"),
    "matches": ("bench.referee", "bench.runs", "systems.orders"),
    "economy": ("systems.orders", "systems.stations", "systems.jobs", "systems.cargo"),
    "verbs": ("engine.fronts.text", "engine.screens.shell", "engine.core.saves.slots"),
    "saves": ("engine.core.saves", "engine.fronts.text", "components.codec", "systems"),
    "audits": ("bench",),
    "editor": ("engine.fronts.content_tools",),
}
WATCHED = PARSERS | PLAYED


def target(name: str) -> Target:
    return cast(Target, import_module(f"tools.fuzz.{name}"))


def sample(name: str, inputs: int) -> set[bool]:
    """The verdicts on so many changed seeds, which are the same each time. It needs no atheris."""
    fuzzed, rng = target(name), Random(7)
    seeds = fuzzed.seeds()
    return {fuzzed.run(fuzzed.mutate(rng.choice(seeds), rng)) for _ in range(inputs)}
