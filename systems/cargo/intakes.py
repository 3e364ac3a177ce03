"""The cargo intake: its door, taking canisters aboard, and putting out what was jettisoned."""

from math import fsum

from components.body import Body
from components.cargo import CANISTER_HALF_M, Canister, CargoGear, Intake, Outlet
from components.events import Cue
from components.run import TICK_S
from components.ship import Cargo
from components.vec import (
    FORWARD,
    TINY,
    Mat,
    Vec,
    along,
    compose,
    cross,
    dot,
    inverse,
    length,
    matrix,
    scale,
    sub,
    transpose,
    unrotate,
)
from content.defs import sections as kinds
from content.defs.events import Event
from systems.cargo.canisters import launch_canister, spot_is_free
from systems.cargo.doors import moved
from systems.cargo.faces import Face, face_of
from systems.physics.bodies import velocity_at
from systems.physics.contacts import AXES
from systems.ship.hold import room_refusal, stow
from systems.sim import Sim, System

EXIT_M = 4.4
"""From the face to the centre of a canister that leaves."""
EXIT_GAP_M = 0.5
"""However deep a pickup zone is, a canister that leaves starts this far beyond it."""


def _reach(axes: Mat, half: Vec, direction: Vec) -> float:
    return fsum(abs(dot(axis, direction)) * size for axis, size in zip(axes, half, strict=True))


def _meets_zone(door: kinds.CargoIntake, place: Vec, axes: Mat, step: Vec) -> bool:
    """Whether a canister touches the pickup zone from in front on its way. All is in the face's frame."""
    zone = (door.aperture_width / 2.0, door.aperture_height / 2.0, door.capture_gap / 2.0)
    offset, enter, leave = along(place, FORWARD, -zone[2]), 0.0, 1.0
    for way in (*AXES, *axes, *(cross(a, b) for a in AXES for b in axes)):
        if length(way) < 1e-6:
            continue
        reach = _reach(AXES, zone, way) + _reach(axes, CANISTER_HALF_M, way)
        apart, pace = dot(offset, way), dot(step, way)
        pace = pace if abs(pace) > TINY else TINY
        first, last = sorted(((-reach - apart) / pace, (reach - apart) / pace))
        enter, leave = max(enter, first), min(leave, last)
        if enter > leave:
            return False
    return dot(along(place, step, enter), FORWARD) > 0.0


def _take_in(sim: Sim, ship: int, intake: Intake, door: kinds.CargoIntake, face: Face) -> bool:
    """Takes what touches the zone in this tick and fits. True if the door should open for a canister."""
    drift, cargo = velocity_at(sim.of(ship, Body), face.centre), sim.of(ship, Cargo)
    corner_m = length((door.aperture_width / 2.0, door.aperture_height / 2.0, door.capture_gap))
    awaited = False
    for serial, body, canister in sim.query(Body, Canister):
        offset, step = sub(body.position, face.centre), scale(sub(body.velocity, drift), TICK_S)
        range_m = length(offset)
        awaited = awaited or (range_m <= door.detection_range and dot(offset, face.outward) > 0.0)
        if range_m > corner_m + body.radius_m + length(step) or room_refusal(
            sim.items, cargo, canister.stacks
        ):
            continue
        axes = transpose(matrix(compose(inverse(face.rotation), body.rotation)))
        if _meets_zone(door, unrotate(face.rotation, offset), axes, unrotate(face.rotation, step)):
            for item, count in canister.stacks.items():
                stow(cargo, item, count)
                sim.signal_about(Event.PICKED_UP, ship, canister=serial, item=item, count=count)
            sim.retire(serial)
            sim.notice(Cue.CANISTER_TAKEN, ship, intake.part)
    return awaited


def _put_out(sim: Sim, ship: int, intake: Intake, door: kinds.CargoIntake, face: Face) -> None:
    out_m = max(EXIT_M, door.capture_gap + CANISTER_HALF_M[2] + EXIT_GAP_M)
    spot = along(face.centre, face.outward, out_m)
    outlet = Outlet(spot, face.outward, velocity_at(sim.of(ship, Body), spot))
    if spot_is_free(sim, outlet):
        stacks = intake.queue.pop(0)
        serial = launch_canister(sim, stacks, outlet, face.rotation, door.eject_speed)
        for item, count in stacks.items():
            sim.signal_about(Event.JETTISONED, ship, canister=serial, item=item, count=count)
        sim.notice(Cue.CANISTER_EJECTED, ship, intake.part)


def _work(sim: Sim, ship: int, intake: Intake) -> None:
    blueprint = sim.blueprint_of(ship)
    door, face = blueprint.kind(intake.part, kinds.CargoIntake), face_of(sim, ship, intake.part)
    opening = _take_in(sim, ship, intake, door, face) or bool(intake.queue)
    if opening != intake.opening:
        intake.opening = opening
        sim.notice(Cue.INTAKE_DOOR, ship, intake.part)
    track = blueprint.design.sections[intake.part].base.track(kinds.Cue.INTAKE_DOOR)
    seconds = 0.0 if track is None else track.open_seconds if opening else track.close_seconds
    intake.door = moved(intake.door, opening, seconds)
    if intake.queue and intake.door == 1.0:
        _put_out(sim, ship, intake, door, face)


class Intakes(System):
    """Works the doors and takes canisters aboard. It runs before collisions, so that any speed will do."""

    needs = CargoGear

    def process(self, sim: Sim) -> None:
        for serial, gear in sim.query(CargoGear):
            for intake in gear.intakes:
                if intake.door or intake.queue or sim.query(Body, Canister):
                    _work(sim, serial, intake)
