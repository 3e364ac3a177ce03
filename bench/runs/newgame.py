"""The New Game session: the agent starts at the main menu, and must make the world that it is told to."""

from engine.protocol.report import Json

SESSION = "new-game"
SCENARIO = "open_world"
MAX_WORLD_SEED = 2**32 - 1
DEFAULT_GOAL = "Create the world, explore it, and report what you found."


def briefing(world_seed: int, goal: str) -> str:
    """The goal as an agent reads it, since nothing else tells it the seed."""
    return (
        f"World seed: {world_seed}. At the main menu click `New Game Button`, click the right edge of "
        f"`World Seed Field`, send ten Backspace keys and the seed as text, "
        f"and click `Create World Button`.\n{goal}"
    )


def wrong_world(view: Json, world_seed: int) -> str | None:
    """What is being played in place of the world that was set, if anything is."""
    if view["game_state"] != "Playing":
        return None
    if view["scenario"] != SCENARIO or view["world_seed"] is None:
        return f"the scenario {view['scenario']} is playing, not a world made by New Game"
    if view["world_seed"] != world_seed:
        return f"the world's seed is {view['world_seed']}, not {world_seed}"
    return None
