"""What a save is of and how far it has got, which decides whether another may replace it."""

from msgspec import Struct

from components.mission import Mission
from components.sectors import OpenWorld
from engine.core.saves.manifest import used_item
from systems.seats import seats
from systems.sim import Sim


class Summary(Struct, frozen=True):
    scenario: str
    scenario_digest: str | None
    """None for a base scenario. Two files may give one id to different scenarios."""
    world_seed: int | None
    elapsed_ticks: int
    has_ship: bool

    def is_same_game(self, other: "Summary") -> bool:
        """Whether both are of one scenario and one world."""
        mine = (self.scenario, self.scenario_digest, self.world_seed)
        return mine == (other.scenario, other.scenario_digest, other.world_seed)

    def supersedes(self, other: "Summary") -> bool:
        """Whether this is the same game, at least as far on, and has not lost the ship since."""
        as_far = self.elapsed_ticks >= other.elapsed_ticks
        return self.is_same_game(other) and as_far and self.has_ship >= other.has_ship


def summary_of(sim: Sim) -> Summary:
    """The summary of the scenario that is being played."""
    mission = sim.one(Mission)
    assert mission.scenario is not None
    digest = used_item(sim.catalog, "scenario", mission.scenario).digest
    return Summary(
        mission.scenario,
        digest,
        sim.one(OpenWorld).seed,
        mission.elapsed_ticks,
        any(seat.ship for seat in seats(sim)),
    )
