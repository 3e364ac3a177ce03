"""Runs each AI pilot ten times a second: choose a target, set a course, pull triggers."""

from components.ai import Mind, Mode
from components.body import Body
from components.flight import Intent
from components.sensors import Radar, Slot
from components.ship import Hull, Ship
from components.vec import ZERO
from systems.ai.gunnery import triggers
from systems.ai.manoeuvres import fight
from systems.ai.routine import follow_routine
from systems.ai.targeting import choose_target
from systems.combat.locks import set_lock
from systems.ship.dice import has_secrets, own_beat
from systems.sim import Sim, System

THINK_TICKS = 6


class AiPilots(System):
    """A pilot fights its chosen target, or follows its routine, unless a script has the helm."""

    needs = Mind

    def process(self, sim: Sim) -> None:
        now, by_id = sim.now, has_secrets(sim)
        for serial, body, hull, ship, mind in sim.query(Body, Hull, Ship, Mind):
            # Pilots take turns, so that a fleet's thinking is spread over the ticks.
            beat = own_beat(sim, serial) if by_id else serial
            if (now + beat) % THINK_TICKS or ship.neutralized or hull.breaking_up:
                continue
            target = choose_target(sim, serial, body, ship, mind)
            if target != mind.target:
                mind.target, mind.circle = target, ZERO
            if not target or mind.mode is Mode.ROUTINE or mind.ordered:
                mind.mode = Mode.ENGAGE if target else Mode.ROUTINE
            set_lock(sim, serial, sim.of(serial, Radar), Slot.COMBAT, target)
            if target and not mind.ordered:
                fight(sim, serial, body, ship, mind, THINK_TICKS)
            elif not mind.ordered:
                follow_routine(sim, serial, body, mind)
            intent = sim.of(serial, Intent)
            intent.stance = bool(target)
            intent.held = triggers(sim, serial, body, mind, sim.exists) if target else []
            intent.pressed = list(intent.held)
