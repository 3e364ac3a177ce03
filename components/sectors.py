"""The open world's seed, and which part of that endless world is loaded."""

from dataclasses import field

from components.registry import component, scene_state

Sector = tuple[int, int, int]
"""A cube of space. Sector (0, 0, 0) is centred on the origin."""


@scene_state("open_world")
class OpenWorld:
    seed: int | None = None
    """None outside a world session."""
    centres: list[Sector] = field(default_factory=list)
    """The middle of each seat's live block, by seat. Blocks may overlap."""
    arriving: list[Sector] = field(default_factory=list)
    """The blocks' sectors that are not yet whole, in the order of loading."""
    placed: int = 0
    """How many members of the first of those are in place."""
    leaving: list[int] = field(default_factory=list)
    """What was found outside every block and has yet to be removed."""


@component("native")
class Native:
    """The seed put this in the world, and no scenario did."""
