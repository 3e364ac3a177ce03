"""What the pilot knows and can do now. `read_out` reads a world into the plain data of `facts`."""

from components.controls import Controls, Pause
from components.run import Clock
from engine.perception.actions import key_of, read_actions
from engine.perception.cargo import read_freight
from engine.perception.contacts import read_contacts
from engine.perception.facts import Readout, Vessel
from engine.perception.helm import read_break_off, read_course, read_docked, read_flight, read_ports
from engine.perception.mission import read_mission
from engine.perception.targeting import read_targeting
from engine.perception.weapons import read_armament
from systems.sim import Sim


def _read_vessel(sim: Sim) -> Vessel:
    contacts = read_contacts(sim)
    return Vessel(
        flight=read_flight(sim, contacts),
        course=read_course(sim),
        broke_off=read_break_off(sim),
        contacts=tuple(sorted(contacts.values(), key=lambda contact: contact.range_m)),
        targeting=read_targeting(sim, contacts),
        armament=read_armament(sim, contacts),
        ports=read_ports(sim),
        docked=read_docked(sim),
        freight=read_freight(sim),
        actions=read_actions(sim),
    )


def read_out(sim: Sim, *, hold_outcome: bool = False) -> Readout:
    """Changes nothing. `hold_outcome` is the game's: with it, no key leads on from an outcome."""
    controls = sim.one(Controls)
    resume_keys = {
        Pause.PAUSED: "Esc",
        Pause.INTERFACE: key_of(sim, "system.interface_toggle"),
        Pause.COMMANDS: "Esc",
    }
    return Readout(
        tick=sim.one(Clock).tick,
        hidden=controls.hud_hidden,
        resume_key=resume_keys.get(controls.pause),
        mission=read_mission(sim, hold_outcome),
        vessel=_read_vessel(sim) if sim.player else None,
    )
