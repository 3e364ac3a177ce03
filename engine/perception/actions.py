"""What the pilot can do now. Each refusal is the game's own gate's, and each key the input registry's."""

from components.controls import Controls, Pause
from components.flight import Autopilot, Handling, Intent, Manoeuvre
from components.seat import Fleet
from components.sensors import Radar
from components.ship import Capability, Ship
from components.staging import Staging
from components.weapons import Weapons
from engine.core.wires import WIRES, key_label, keys_of
from engine.perception.facts import Action
from systems.combat.radar import radar_refusal
from systems.flight.courses import goto_refusal, orbit_refusal, stop_refusal
from systems.flight.docking import dock_refusal, joint_of, nearest_approach
from systems.physics.gravity import well_of
from systems.seats import Seat


def key_of(seat: Seat, wire: str) -> str:
    return key_label(keys_of(seat.sim, WIRES[wire])[0]) or wire


def controls_refusal(seat: Seat) -> str | None:
    if seat.outcome:
        return "the scenario is over"
    if seat.one(Controls).pause is not Pause.UNPAUSED:
        return "the game is paused"
    return "a scene has the controls" if seat.one(Fleet).suspended else None


def _unless(holds: object, refusal: str) -> str | None:
    return None if holds else refusal


def read_actions(seat: Seat, ship: int) -> tuple[Action, ...]:
    sim = seat.sim
    intent, radar, handling = sim.of(ship, Intent), sim.of(ship, Radar), sim.of(ship, Handling)
    course, joint = sim.of(ship, Autopilot).course, joint_of(sim, ship)
    blocked, emphasis = controls_refusal(seat), sim.one(Staging).emphasis

    def row(verb: str, wire: str, refusal: str | None, active: bool = False) -> Action:
        return Action(verb, wire, key_of(seat, wire), blocked or refusal, active, verb in emphasis)

    def flown(manoeuvre: Manoeuvre, wire: str, refusal: str | None) -> Action:
        # The key of the action that is engaged cancels it, whatever its gate now says.
        engaged = course is not None and course.action is manoeuvre
        return row(manoeuvre.upper(), wire, None if engaged else refusal, engaged)

    no_helm = _unless(handling.at_helm, "the other ship has the helm")
    no_drive = no_helm or _unless(handling.thrusters, "no thruster is left")
    no_jets = _unless(Capability.RCS not in sim.of(ship, Ship).withheld, "rcs is withheld") or no_helm
    no_weapon = _unless(sim.of(ship, Weapons).mounts, "the ship has no weapon")
    no_lock = _unless(radar.combat or (radar.travel and not intent.stance), "no lock to clear")
    no_dock = None if joint else dock_refusal(sim, ship, nearest_approach(sim, ship))
    return (
        row("DRIVE", "flight.main_drive", no_drive, intent.drive),
        row("RCS", "flight.rcs_modifier", no_jets, intent.rcs),
        flown(Manoeuvre.STOP, "flight.autopilot_stop", stop_refusal(sim, ship)),
        flown(Manoeuvre.GOTO, "flight.autopilot_goto", goto_refusal(sim, ship)),
        flown(Manoeuvre.ORBIT, "flight.autopilot_orbit", orbit_refusal(sim, ship, well_of(sim, ship))),
        row("CANCEL", "flight.autopilot_off", _unless(course, "the autopilot is off")),
        row("UNDOCK" if joint else "DOCK", "flight.dock", no_dock),
        row("HELM", "flight.dock_helm", _unless(joint, "not docked"), bool(joint) and handling.at_helm),
        row("RADAR", "targeting.radar_hold", radar_refusal(sim, ship), intent.radar),
        row("CLEAR", "targeting.radar_clear", radar_refusal(sim, ship) or no_lock),
        row("WEAPONS", "targeting.combat_stance", no_weapon, intent.stance),
        row("COMPONENT", "targeting.component_next", _unless(radar.fine_part is not None, "no fine lock")),
    )
