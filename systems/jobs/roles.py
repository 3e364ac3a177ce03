"""Start roles: the ship that one starts in, and how far its goal has come."""

from dataclasses import dataclass

from components.jobs import Career, Errand
from components.mission import Mission
from components.sectors import OpenWorld
from components.stations import Holdings
from content.defs import economy
from content.defs import sections as kinds
from content.defs.economy import StartRole
from content.defs.ships import Button, DesignPrototype, Keyboard, Mouse, Player, Spaceship
from content.design import ResolvedDesign
from systems.seats import Seat
from systems.sim import Sim

BEAM_KEYS = ("KeyV", "KeyB", "KeyN", "KeyC")
BUTTONS: dict[type, Button] = {
    kinds.Turret: Mouse("Left"),
    kinds.Railgun: Keyboard("KeyR"),
    kinds.Torpedo: Keyboard("KeyF"),
}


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


def _buttons(design: ResolvedDesign) -> dict[str, tuple[Button, ...]]:
    beams = [section.id for section in design.sections if isinstance(section.kind, kinds.Mining)]
    weapons = {each.id: (BUTTONS[type(each.kind)],) for each in design.sections if type(each.kind) in BUTTONS}
    return weapons | {id: (Keyboard(key),) for id, key in zip(beams, BEAM_KEYS, strict=False)}


def ship_for(sim: Sim, role: StartRole) -> Spaceship:
    pilot = Player(_buttons(sim.catalog.ship_design(role.hull)))
    return Spaceship(DesignPrototype(role.hull), pilot, inventory=role.kit.stock, credits=role.kit.credits)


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
