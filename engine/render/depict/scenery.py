"""What is neither ship nor rock: planets, beacons, crates, and the dust that shows how the camera moves."""

from math import sin

import numpy as np

from components import vec
from components.body import Body
from components.scenery import Crate, Globe, Mark
from components.vec import UP, Vec
from engine.render.art.objects import beacon, crate
from engine.render.depict.draft import Draft, linear, shown
from engine.render.scene import AIR_DEPTH, Piece, Planet, Prop, Shape, Sprite, Terrain, turn
from systems.sim import Sim

MOTES = np.random.default_rng(1).random((150, 3))
MOTE_BOX_M = 640.0
MOTE_SPEEDS_MPS = (8.0, 90.0)
"""Dust begins to show at the first and is full at the second."""
MOTE_STREAK_S = 0.035


def depict_planets(sim: Sim, draft: Draft) -> None:
    for serial, body, globe in sim.query(Body, Globe):
        if serial not in draft.unseen and draft.visible_px(body.position, body.radius_m * (1.0 + AIR_DEPTH)):
            terrain = Terrain(globe.planet_type, globe.seed, globe.relief_m / body.radius_m, globe.sea_level)
            draft.planets.append(Planet(terrain, body.position, body.rotation, body.radius_m))


def depict_markers(sim: Sim, draft: Draft) -> None:
    """Neither a beacon nor a crate is solid, so each turns slowly on the spot."""
    for serial, body, mark in sim.query(Body, Mark):
        if serial in draft.unseen:
            continue
        colour, radius_m = linear(mark.colour), body.radius_m
        if draft.visible_px(body.position, radius_m):
            piece = Piece(beacon(colour), rotation=turn(UP, draft.time_s * 0.5), scale=radius_m)
            draft.props.append(Prop([piece], body.position, body.rotation, radius_m * 1.05))
        pulse = 0.75 + 0.25 * sin(draft.time_s * 3.0 + serial)
        draft.light(
            Shape.FLARE, body.position, vec.ZERO, shown(colour), radius_m * 2.6, gain=pulse, least_px=17.0
        )
    for serial, body, box in sim.query(Body, Crate):
        if serial in draft.unseen:
            continue
        if draft.visible_px(body.position, box.size_m):
            piece = Piece(
                crate(),
                rotation=turn(vec.unit((0.3, 1.0, 0.2)), draft.time_s * 0.3 + serial),
                scale=box.size_m,
            )
            draft.props.append(Prop([piece], body.position, body.rotation, box.size_m))
        draft.light(Shape.HAZE, body.position, vec.ZERO, (0.2, 0.13, 0.04), box.size_m * 1.3, least_px=5.0)


def depict_dust(draft: Draft, eye_velocity: Vec) -> None:
    """Motes at rest in the world, repeated in a box about the camera. Stars alone never show speed."""
    speed_mps = vec.length(eye_velocity)
    gain = float(np.interp(speed_mps, MOTE_SPEEDS_MPS, (0.0, 0.4)))
    if not gain:
        return
    offsets = ((MOTES - np.array(draft.camera.position) / MOTE_BOX_M) % 1.0 - 0.5) * MOTE_BOX_M
    near = np.interp(
        np.linalg.norm(offsets, axis=1) / MOTE_BOX_M, (0.03, 0.12, 0.3, 0.5), (0.0, 1.0, 0.8, 0.0)
    )
    sprites = np.zeros((len(MOTES), Sprite.COLUMNS))
    sprites[:, Sprite.HEAD] = offsets + draft.camera.position
    sprites[:, Sprite.TAIL] = vec.limit(vec.scale(eye_velocity, MOTE_STREAK_S), MOTE_BOX_M / 16)
    sprites[:, Sprite.COLOUR] = np.outer(near * gain, (0.7, 0.8, 1.0))
    sprites[:, Sprite.RADIUS_M :] = (0.05, 1.3, Shape.HAZE, 0.0)
    draft.tables.append(sprites[near > 0.0])
