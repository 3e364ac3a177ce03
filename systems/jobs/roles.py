"""Start roles: the ship that one starts in, and how far its goal has come."""

from dataclasses import dataclass
from itertools import cycle

from components.jobs import Career, Errand
from components.mission import Mission
from components.seat import Crew
from components.sectors import OpenWorld
from components.stations import Holdings
from components.vec import IDENTITY, ZERO
from content.defs import economy
from content.defs import sections as kinds
from content.defs.economy import StartRole
from content.defs.objects import ObjectBase
from content.defs.ships import DesignPrototype, Player, Spaceship
from systems.lifecycle.spawn import spawn_object
from systems.seats import Seat
from systems.sim import Sim
from systems.stations.reshaping import USUAL_KEYS

BEAM_KEYS = ("KeyV", "KeyB", "KeyN", "KeyC")


@dataclass(frozen=True, slots=True)
class GoalProgress:
    what: str
    """What is counted, in words."""
    count: int
    needed: int
    stations_owned: int


def role_of(sim: Sim) -> StartRole | None:
    """The role that was chosen in New Game, while its content is loaded."""
    role = sim.one(OpenWorld).role
    return None if role is None else sim.catalog.start_roles.get(role)


def spawn_role(sim: Sim, id: str, role: StartRole) -> int:
    """Spawns the role's ship at the origin, with its kit and the usual keys. `NOBODY` if it was refused."""
    base = ObjectBase(id, sim.catalog.ships[role.hull].name or role.name, ZERO, IDENTITY)
    kind = Spaceship(DesignPrototype(role.hull), Player(), inventory=role.kit.stock, credits=role.kit.credits)
    if ship := spawn_object(sim, base, kind):
        keys, beam_keys = sim.of(ship, Crew).keys, cycle(BEAM_KEYS)
        for part in keys:
            section = type(sim.blueprint_of(ship).design.sections[part].kind)
            keys[part] = [next(beam_keys) if section is kinds.Mining else USUAL_KEYS[section]]
    return ship


def goal_progress(seat: Seat) -> GoalProgress | None:
    role, career = role_of(seat.sim), seat.one(Career)
    if role is None or (kind := role.goal.kind) is None:
        return None

    def jobs(errand: Errand) -> int:
        return career.handed_in.get(errand.value, 0)

    counts: dict[type, tuple[str, int]] = {
        economy.OreDeliveries: ("Procure jobs for raw goods", career.ore_deliveries),
        economy.Recoveries: ("Recover jobs", jobs(Errand.RECOVER)),
        economy.Patrols: ("Distress and Escort jobs", jobs(Errand.DISTRESS) + jobs(Errand.ESCORT)),
        economy.KillList: ("Neutralize jobs", jobs(Errand.NEUTRALIZE)),
        economy.StationNetwork: ("stations paying for a Procure or Escort", len(career.paid_by)),
        economy.Outlaw: ("hulls of an enemy of your own making", career.outlaw_kills),
    }
    return GoalProgress(*counts[type(kind)], kind.count, len(seat.one(Holdings).owned_cr))


def note_goal(seat: Seat) -> None:
    """Records the time of play at which the goal is first met. That ends nothing."""
    career = seat.one(Career)
    progress = goal_progress(seat) if career.goal_tick is None else None
    if progress and progress.stations_owned and progress.count >= progress.needed:
        career.goal_tick = seat.sim.one(Mission).elapsed_ticks
