"""The open world's seed, and which part of that endless world is loaded."""

from components.registry import scene_state


@scene_state
class OpenWorld:
    seed: int | None = None
    """None outside a world session."""
