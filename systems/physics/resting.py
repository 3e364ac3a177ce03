"""A body that has come to rest on the ground sleeps, and costs nothing until it is disturbed."""

from components.body import Body, Free
from components.flight import Helm
from components.scenery import Crumbling
from components.vec import ZERO, length
from components.world import NOBODY
from systems.physics.bodies import halt
from systems.sim import Sim

CALM_MPS = 1.0
CALM_RAD_S = 0.02
CALM_TICKS = 45


def is_settled(sim: Sim, serial: int) -> bool:
    """Whether a body is immovable, or asleep and still."""
    body = sim.get(serial, Body)
    if body is None or not body.mass:
        return body is not None
    return bool(sim.of(body.carrier or serial, Free).bed) and body.velocity == ZERO and body.spin == ZERO


def stays_asleep(sim: Sim, body: Body, free: Free) -> bool:
    """Whether a sleeping body sleeps on. Any push wakes it, as does any change to the ground under it."""
    if (
        body.velocity == ZERO
        and body.spin == ZERO
        and is_settled(sim, free.bed)
        and not sim.get(free.bed, Crumbling)
    ):
        return True
    free.bed, free.calm_ticks = NOBODY, 0
    return False


def note_contact(sim: Sim, serial: int, ground: int) -> None:
    """Records a resolved contact of this tick, by which a body may fall asleep on the ground."""
    body = sim.of(serial, Body)
    free = sim.get(body.carrier or serial, Free)
    if free is None or not free.well or free.bed or not is_settled(sim, ground):
        return
    calm = length(body.velocity) < CALM_MPS and length(body.spin) < CALM_RAD_S
    free.calm_ticks = free.calm_ticks + 1 if calm else 0
    if free.calm_ticks >= CALM_TICKS:
        free.bed = ground
        halt(sim, serial)
        if helm := sim.get(serial, Helm):
            helm.aim = helm.command = body.rotation
