"""The mining beam: deploying, what a pulse needs and cuts, and how the ore leaves the rock."""

from math import ceil, fsum, sqrt
from typing import NamedTuple

import numpy as np

from components.body import Body
from components.cargo import CANISTER_HALF_M, CargoGear, Emitter, Outlet, Spoil
from components.constants import SPOIL_MPS
from components.events import Cue, Cut
from components.flight import Intent
from components.refusals import Reason, Refusal
from components.run import TICK_S
from components.scenery import Rock
from components.sensors import Radar
from components.ship import Hull
from components.vec import (
    STARBOARD,
    Vec,
    add,
    along,
    arc,
    clamp,
    cross,
    distance,
    length,
    perpendicular,
    rotate,
    scale,
    sub,
    unit,
    unrotate,
)
from content.defs import sections as kinds
from content.defs.events import Event
from content.defs.objects import ORE_BY_ASTEROID_KIND
from systems.cargo.canisters import launch_canister, spot_is_free
from systems.cargo.doors import moved
from systems.cargo.faces import Face, face_of
from systems.cargo.jettison import pack
from systems.flight.courses import NO_TRAVEL_LOCK
from systems.hulls.measure import column, gap_m
from systems.physics.bodies import velocity_at
from systems.physics.carving import scoop_rock
from systems.physics.rocks import MARCH_M, VOXEL_M, first_solid_on, set_voxels, solid_points, voxels_at
from systems.sim import Sim, System

OFF_CUT_M = 10.0
FASTEST_SPOIL_MPS = 4.5
"""Just under the speed at which a canister would hurt the ship that it drifts into."""
CANISTER_RADIUS_M = length(CANISTER_HALF_M)
_SLANT = sqrt(0.5)
RING = [(a * k, b * k) for a, b, k in ((1, 0, 1.0), (0, 1, 1.0), (1, 1, _SLANT), (1, -1, _SLANT))]
"""Four unit directions at right angles to the beam, 45° apart. With their opposites they ring it."""


class BeamAim(NamedTuple):
    """What a beam would cut now."""

    face: Face
    rock: int
    range_m: float | None
    """From the face to where its axis meets the locked rock, if that is within reach."""
    refusal: Refusal | None
    """Why a pulse would fail, or None if it would not."""


def _range_to_rock(body: Body, rock: Rock, start: Vec, way: Vec, reach_m: float) -> float | None:
    path = unrotate(body.rotation, sub(start, body.position)), unrotate(body.rotation, scale(way, reach_m))
    share = first_solid_on(rock, body.radius_m, *path)
    return None if share is None else share * reach_m


def sight_beam(sim: Sim, ship: int, part: int) -> BeamAim:
    """What a beam would cut now, or why it cannot. Nothing but the locked rock stops a beam."""
    face, lock = face_of(sim, ship, part), sim.of(ship, Radar).travel
    if lock is None:
        return BeamAim(face, 0, None, NO_TRAVEL_LOCK)
    body, rock = sim.of(lock.target, Body), sim.get(lock.target, Rock)
    if rock is None:
        return BeamAim(face, 0, None, Refusal(Reason.WRONG_TARGET, "the travel lock is not an asteroid"))
    reach_m = sim.blueprint_of(ship).kind(part, kinds.Mining).reach
    range_m, refusal = _range_to_rock(body, rock, face.centre, face.outward, reach_m), None
    if ORE_BY_ASTEROID_KIND[rock.kind] is None:
        refusal = Refusal(Reason.WRONG_TARGET, "the rock has no ore")
    elif rock.invulnerable:
        refusal = Refusal(Reason.WRONG_TARGET, "the rock cannot be cut")
    elif range_m is None:
        inward = unit(sub(add(body.position, rotate(body.rotation, rock.heart)), face.centre))
        is_near = _range_to_rock(body, rock, face.centre, inward, reach_m) is not None
        refusal = (
            Refusal(Reason.NOT_FACING, "the beam misses the rock")
            if is_near
            else Refusal(Reason.TOO_FAR, "the rock is out of reach")
        )
    return BeamAim(face, lock.target, range_m, refusal)


def _outlet(rock: Rock, cut: Vec, back: Vec, range_m: float) -> Outlet:
    """Where ore leaves, back along the beam: just off the cut, or at the mouth of a bore too tight for it."""
    across = perpendicular(back)
    up = cross(back, across)
    ring = [along(scale(across, a * side), up, b * side) for a, b in RING for side in (-1.0, 1.0)]
    outs_m = OFF_CUT_M + MARCH_M * np.arange(max(ceil((range_m - OFF_CUT_M) / MARCH_M), 1))
    line = column(cut) + column(back) * outs_m
    probes = line[:, :, None] + (np.array(ring).T * CANISTER_RADIUS_M)[:, None, :]
    tight = np.flatnonzero(solid_points(rock, probes.reshape(3, -1)).reshape(len(outs_m), -1).any(axis=1))
    out_m = float(outs_m[tight[-1]]) + CANISTER_RADIUS_M if tight.size else OFF_CUT_M
    return Outlet(along(cut, back, out_m), back)


def _in_world(body: Body, on_rock: Outlet) -> Outlet:
    spot = add(body.position, rotate(body.rotation, on_rock.spot))
    return Outlet(spot, rotate(body.rotation, on_rock.outward), velocity_at(body, spot))


def _spoil_of(sim: Sim, rock: int, on_rock: Outlet) -> Spoil:
    """Finds or makes the record of a rock's cut ore. A rock's waiting ore all leaves by its latest cut."""
    in_world = _in_world(sim.of(rock, Body), on_rock)
    spoil = next((each for _, each in sim.query(Spoil) if each.rock == rock), None)
    if spoil is None:
        sim.spawn(spoil := Spoil(rock, on_rock, in_world))
    spoil.on_rock, spoil.in_world = on_rock, in_world
    return spoil


def _spoil_speed_mps(sim: Sim, ship: int) -> float:
    """Ore leaves faster the more pulses cut it, or the canisters' pace would waste a better beam."""
    beams = (
        sim.blueprint_of(ship).kind(each.part, kinds.Mining)
        for each in sim.of(ship, CargoGear).emitters
        if each.held
    )
    return clamp(
        SPOIL_MPS * fsum(1.0 / beam.pulse_interval_seconds for beam in beams), SPOIL_MPS, FASTEST_SPOIL_MPS
    )


def _pulse(sim: Sim, ship: int, part: int, beam: kinds.Mining) -> None:
    face, serial, range_m, refusal = sight_beam(sim, ship, part)
    if refusal or range_m is None:
        return
    body, rock = sim.of(serial, Body), sim.of(serial, Rock)
    point = along(face.centre, face.outward, range_m)
    sim.notice(Cue.BEAM_PULSE, ship, part)
    sim.events.append(Cut(ship, part, point, velocity_at(body, point), scale(face.outward, -1.0)))
    cut = unrotate(body.rotation, sub(point, body.position))
    if not rock.slots.size:
        # The first pulse only breaks the ground: it stores the spot as it is, and the rock is then touched.
        set_voxels(rock, voxels_at(column(cut)), True)
        return
    ore, count = (
        ORE_BY_ASTEROID_KIND[rock.kind],
        scoop_rock(sim, serial, cut, beam.carve_radius_cells * VOXEL_M),
    )
    if ore and count:
        back = unrotate(body.rotation, scale(face.outward, -1.0))
        spoil = _spoil_of(sim, serial, _outlet(rock, cut, back, range_m))
        spoil.speed_mps = _spoil_speed_mps(sim, ship)
        pack(sim.items, spoil.queue, ore, count)
        sim.signal_about(Event.MINED, serial, ship, item=ore, count=count)


def _work(sim: Sim, ship: int, emitter: Emitter, held: bool) -> None:
    blueprint = sim.blueprint_of(ship)
    if held != emitter.held:
        emitter.held = held
        sim.notice(Cue.BEAM_DEPLOY if held else Cue.BEAM_STOW, ship, emitter.part)
    base = blueprint.design.sections[emitter.part].base
    # These tracks are open when the beam is stowed.
    tracks = [track for cue in (kinds.Cue.STOW_DOORS, kinds.Cue.STOW_LIFT) if (track := base.track(cue))]
    seconds = fsum(max(track.close_seconds if held else track.open_seconds, 0.0) for track in tracks)
    emitter.deployed = moved(emitter.deployed, held, seconds)
    # The pause runs on when the key comes up, or tapping it would mine faster than holding it.
    emitter.cooldown_s = max(emitter.cooldown_s - TICK_S, 0.0)
    if emitter.deployed == 1.0 and not emitter.cooldown_s:
        beam = blueprint.kind(emitter.part, kinds.Mining)
        emitter.cooldown_s = beam.pulse_interval_seconds
        _pulse(sim, ship, emitter.part, beam)


class MiningBeams(System):
    """Deploys each beam whose trigger is held, and then cuts with it in pulses."""

    needs = CargoGear

    def process(self, sim: Sim) -> None:
        for serial, gear, intent in sim.query(CargoGear, Intent):
            for emitter in gear.emitters:
                held = emitter.part in intent.held
                if held or emitter.deployed or emitter.cooldown_s:
                    _work(sim, serial, emitter, held)


def _hull_is_at(sim: Sim, spot: Vec) -> bool:
    return any(
        distance(body.position, spot) < body.radius_m + CANISTER_RADIUS_M
        and gap_m(body, hull, sim.blueprint(hull.design), spot) < CANISTER_RADIUS_M
        for _, body, hull in sim.query(Body, Hull)
    )


class SpoilHeaps(System):
    """Sends cut ore out in canisters, long side first, even after its rock is gone."""

    needs = Spoil

    def process(self, sim: Sim) -> None:
        for serial, spoil in sim.query(Spoil):
            if rock := sim.get(spoil.rock, Body):
                spoil.in_world = _in_world(rock, spoil.on_rock)
            else:
                spoil.in_world.spot = along(spoil.in_world.spot, spoil.in_world.velocity, TICK_S)
            outlet = spoil.in_world
            if spot_is_free(sim, outlet) and not _hull_is_at(sim, outlet.spot):
                launch_canister(
                    sim, spoil.queue.pop(0), outlet, arc(STARBOARD, outlet.outward), spoil.speed_mps
                )
                if not spoil.queue:
                    sim.despawn(serial)
