"""Turns a scenario's objects into entities."""

from components.body import Body, Free, Identity, Solid
from components.rng import name_seed
from components.scenery import Area, Colour, Crate, Globe, Lamp, Mark
from components.sensors import Signature
from components.trig import exponential, logarithm
from components.vec import FORWARD, Quat, Vec, arc, rotate, sub, unit
from components.world import NOBODY
from content.defs.node import Color, LinearRgba
from content.defs.objects import (
    TYPE_NAMES,
    Anchor,
    Asteroid,
    Beacon,
    Directional,
    Light,
    ObjectBase,
    ObjectKind,
    Planet,
    SalvageCrate,
)
from content.defs.ships import Spaceship
from content.defs.stations import StationObject
from systems.combat.sight import FAINT_SIGNATURE_M
from systems.lifecycle.shipyard import build_ship, build_station
from systems.physics.carving import rock_signature_m
from systems.physics.gravity import well_for
from systems.physics.rocks import new_rock, weigh_rock
from systems.sim import MOST_OBJECTS, Sim

BEACON_SIGNATURE_M = 400.0
PLANET_SIGNATURE_PER_M = 10.0


def _srgb(linear: float) -> float:
    return 12.92 * linear if linear <= 0.0031308 else 1.055 * exponential(logarithm(linear) / 2.4) - 0.055


def colour_of(color: Color) -> Colour:
    if isinstance(color, LinearRgba):
        return (_srgb(color.red), _srgb(color.green), _srgb(color.blue), color.alpha)
    return (color.red, color.green, color.blue, color.alpha)


def _signature(authored_m: float | None, default_m: float) -> Signature:
    return Signature(default_m) if authored_m is None else Signature(authored_m, authored=True)


def _rock_seed(base: ObjectBase, kind: Asteroid) -> int:
    return name_seed(base.id) if kind.seed is None else kind.seed


def extent_m(base: ObjectBase, kind: ObjectKind) -> float:
    """How far a rock or a planet would reach from its centre; zero for anything else."""
    if isinstance(kind, Asteroid):
        return new_rock(kind.kind, _rock_seed(base, kind), kind.radius)[1]
    return kind.surface_radius_m if isinstance(kind, Planet) else 0.0


def _asteroid(base: ObjectBase, kind: Asteroid, body: Body) -> list[object]:
    rock, body.radius_m = new_rock(kind.kind, _rock_seed(base, kind), kind.radius)
    rock.texture, rock.destroy_sound, rock.invulnerable = kind.texture, kind.destroy_sound, kind.invulnerable
    made = [rock, Solid(), _signature(kind.lock_signature, rock_signature_m(body.radius_m))]
    if kind.mass is not None:
        return made + well_for(kind.mass, body.radius_m)
    weigh_rock(body, rock)
    body.velocity = kind.initial_velocity
    return [*made, Free()]


def _light(kind: Light, body: Body) -> Lamp:
    source = kind.source
    if not isinstance(source, Directional):
        return Lamp(False, source.intensity, colour_of(source.color), source.range, source.shadows)
    if source.aim is not None:
        body.rotation = arc(FORWARD, unit(sub(source.aim, body.position), rotate(body.rotation, FORWARD)))
    return Lamp(True, source.illuminance, colour_of(source.color), shadows=source.shadows)


def _scenery(base: ObjectBase, kind: ObjectKind, body: Body) -> list[object]:
    match kind:
        case Asteroid():
            return _asteroid(base, kind, body)
        case Planet():
            radius_m = body.radius_m = kind.surface_radius_m
            globe = Globe(kind.planet_type.value, kind.seed, radius_m - kind.radius, kind.sea_level)
            signature = _signature(kind.lock_signature, PLANET_SIGNATURE_PER_M * radius_m)
            return [globe, Solid(), signature, *well_for(kind.mass, radius_m)]
        case Anchor():
            body.radius_m = kind.body_radius
            return [Signature(FAINT_SIGNATURE_M), *well_for(kind.mass, kind.body_radius)]
        case Beacon():
            body.radius_m = kind.radius
            made = [
                Mark(kind.label, colour_of(kind.color)),
                _signature(kind.lock_signature, BEACON_SIGNATURE_M),
            ]
            return made if kind.area_radius is None else [*made, Area(kind.area_radius)]
        case SalvageCrate():
            body.radius_m = kind.size
            return [
                Crate(kind.size, kind.pickup_sound),
                Area(kind.area_radius),
                Signature(BEACON_SIGNATURE_M),
            ]
        case Light():
            return [_light(kind, body)]
        case _:
            return []


def _has_room_for(sim: Sim, object_id: str) -> bool:
    if sim.find(object_id):
        sim.warn(f"{object_id!r} was not spawned: an object with that id is already in the world")
        return False
    if sim.population >= MOST_OBJECTS:
        sim.warn(f"an object was not spawned: a scene holds at most {MOST_OBJECTS}")
        return False
    return True


def spawn_object(sim: Sim, base: ObjectBase, kind: ObjectKind) -> int:
    """The new entity's serial, or `NOBODY` if it was refused."""
    if not _has_room_for(sim, base.id):
        return NOBODY
    body = Body(base.position, base.rotation)
    serial = sim.spawn(
        Identity(base.id, base.name, TYPE_NAMES[type(kind)]), body, *_scenery(base, kind, body)
    )
    if isinstance(kind, Spaceship):
        build_ship(sim, serial, kind)
    elif isinstance(kind, StationObject):
        build_station(sim, serial, kind)
    return serial


def spawn_area(sim: Sim, id: str, name: str, position: Vec, rotation: Quat, radius_m: float) -> int:
    if not _has_room_for(sim, id):
        return NOBODY
    return sim.spawn(Identity(id, name, "area"), Body(position, rotation), Area(radius_m))
