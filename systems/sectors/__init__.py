"""The open world: what a seed puts in each sector of space, and the streaming of those round the player."""

from systems.sectors.streaming import start_world

__all__ = ["start_world"]
