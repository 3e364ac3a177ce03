"""Keeps the sectors round the player loaded."""

from components.sectors import OpenWorld
from systems.script.runner import start_scenario
from systems.sim import Sim


def start_world(sim: Sim, world_seed: int) -> None:
    """Drops whatever was playing. On return the world stands complete round the player."""
    scenario = sim.catalog.new_game_scenario
    assert scenario is not None
    start_scenario(sim, scenario)
    sim.one(OpenWorld).seed = world_seed
