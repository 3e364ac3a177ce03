"""What the sensor camera has before it, as plain data: models, planets and specks, each with its segment."""

from enum import IntEnum
from functools import lru_cache
from math import radians
from typing import NamedTuple

import numpy as np

from components import vec
from components.body import Body
from components.cargo import Canister
from components.mission import Mission
from components.scenery import Crate, Globe, Mark
from components.ship import Hull, Ship, Side
from components.vec import ZERO, Quat, Vec
from components.weapons import Missile
from engine.perception import perceive
from engine.render.art.distant import without_slivers
from engine.render.art.hulls import HullArt, hull_art
from engine.render.art.objects import TORPEDO_HALF_M, beacon, crate, torpedo
from engine.render.depict.draft import Draft, linear
from engine.render.depict.ordnance import MOTOR
from engine.render.depict.rocks import Rocks
from engine.render.depict.ships import SLIVER_M2
from engine.render.scene import Camera, Floats, Model, Pebble, Rgb
from systems.hulls.measure import to_world
from systems.seats import Seat
from systems.ship.sides import allegiance

FOV_RAD = radians(90.0)
SPECK_WITHIN_PX = 1.5
"""A thing with a smaller radius might fall between the pixels, so its centre is drawn as one."""
COARSE_WITHIN_PX = 8.0
"""A hull with a smaller radius is drawn without its slivers."""
HULL_GREY: Rgb = (0.6, 0.6, 0.6)


class Segment(IntEnum):
    """The values of the segmentation."""

    NOTHING = 0
    ALLY = 1
    HOSTILE = 2
    NEUTRAL = 3
    WRECK = 4
    CARGO = 5
    ROCK = 6
    PLANET = 7
    BEACON = 8
    TORPEDO = 9
    ROUND = 10


SIDES = {Side.PLAYER: Segment.ALLY, Side.ENEMY: Segment.HOSTILE}


class Solid(NamedTuple):
    model: Model
    position: Vec
    rotation: Quat
    scale: float
    segment: Segment


class Shot(NamedTuple):
    camera: Camera
    solids: list[Solid]
    planets: list[tuple[Body, Globe]]
    specks: Floats
    """A row for each: its place from the camera in the world's axes, its colour, and its segment."""


@lru_cache(maxsize=64)
def _hull_model(art: HullArt, lost: tuple[int, ...], is_far: bool) -> Model:
    hp = [0.0 if part in lost else full for part, full in enumerate(art.full_hp)]
    model = art.damaged(hp) if lost else art.intact
    return without_slivers(model, SLIVER_M2) if is_far else model


class Framer:
    """Reads a game into a `Shot`. It keeps the rocks' models, which changes only the cost."""

    def __init__(self) -> None:
        self._rocks = Rocks()
        self._mission: Mission | None = None

    def frame(self, seat: Seat, size: tuple[int, int]) -> Shot | None:
        """From the origin of the flown hull, which is left out, along its nose. None if there is none."""
        sim, own = seat.sim, seat.ship
        if not own:
            return None
        body, seen = sim.of(own, Body), perceive(sim, seat.number)
        camera = Camera(to_world(body, sim.of(own, Hull), ZERO), body.rotation, size, FOV_RAD)
        solids, specks, hidden = self._rocks_in(seat, camera), [], seen.unseen | {own}

        def span_px(serial: int, body: Body, radius_m: float, colour: Rgb, segment: Segment) -> float:
            """The thing's radius in the picture, or 0 if it needs no model."""
            if serial in hidden or not camera.sees(body.position, radius_m):
                return 0.0
            if (span := camera.span_px(body.position, radius_m)) < SPECK_WITHIN_PX:
                specks.append((*vec.sub(body.position, camera.position), *colour, segment))
            return span if span > SPECK_WITHIN_PX / 3.0 else 0.0

        for serial, body, hull in sim.query(Body, Hull):
            segment = _segment_of(seat, serial)
            if span := span_px(serial, body, body.radius_m, HULL_GREY, segment):
                lost = tuple(part for part, hp in enumerate(hull.hp) if hp <= 0.0)
                model = _hull_model(hull_art(sim.blueprint(hull.design)), lost, span < COARSE_WITHIN_PX)
                solids.append(Solid(model, to_world(body, hull, ZERO), body.rotation, 1.0, segment))
        for serial, body, mark in sim.query(Body, Mark):
            if span_px(serial, body, body.radius_m, colour := linear(mark.colour), Segment.BEACON):
                solids.append(
                    Solid(beacon(colour), body.position, body.rotation, body.radius_m, Segment.BEACON)
                )
        for serial, body, box in sim.query(Body, Crate):
            if span_px(serial, body, box.size_m, HULL_GREY, Segment.CARGO):
                solids.append(Solid(crate(), body.position, body.rotation, box.size_m, Segment.CARGO))
        for serial, body, _ in sim.query(Body, Missile):
            if span_px(serial, body, TORPEDO_HALF_M, MOTOR, Segment.TORPEDO):
                solids.append(Solid(torpedo(MOTOR), body.position, body.rotation, 1.0, Segment.TORPEDO))
        table = np.empty((len(specks) + seen.rounds.shape[1], 7))
        table[: len(specks)] = np.reshape(specks, (-1, 7))
        table[len(specks) :, :3] = seen.rounds[:3].T - camera.position
        table[len(specks) :, 3:] = (*MOTOR, Segment.ROUND)
        planets = [row[1:] for row in sim.query(Body, Globe) if camera.sees(row[1].position, row[1].radius_m)]
        return Shot(camera, solids, planets, table)

    def _rocks_in(self, seat: Seat, camera: Camera) -> list[Solid]:
        if (mission := seat.sim.one(Mission)) is not self._mission:
            self._rocks, self._mission = Rocks(), mission
        self._rocks.depict(seat.sim, draft := Draft(camera, 0.0))
        solids = [
            Solid(each.pieces[0].model, each.position, each.rotation, 1.0, Segment.ROCK)
            for each in draft.props
        ]
        for model, row in zip(draft.pebbles.models, draft.pebbles.table.tolist(), strict=True):
            place = tuple(row[Pebble.POSITION]), tuple(row[Pebble.ROTATION]), row[Pebble.SCALE]
            solids.append(Solid(model, *place, Segment.ROCK))
        return solids


def _segment_of(seat: Seat, hull: int) -> Segment:
    if ship := seat.sim.get(hull, Ship):
        side = allegiance(seat, ship.side)
        return SIDES.get(side, Segment.NEUTRAL) if side else Segment.NEUTRAL
    return Segment.CARGO if seat.sim.get(hull, Canister) else Segment.WRECK
