"""The cameras. Each takes a step in every tick, from a perception alone, and none is state."""

from dataclasses import replace

from components import vec
from components.body import Body
from components.ship import Hull
from components.staging import Staging
from components.vec import FORWARD, UP, ZERO
from engine.perception import Perception
from engine.render.cameras.chase import SHIP_RADII, STANDOFF_M, Chase
from engine.render.cameras.cinematic import Cinematic
from engine.render.cameras.overhead import Overhead
from engine.render.scene import Camera, facing, mix_rotations
from systems.script.camera import camera_pose
from systems.sim import Sim


class Director:
    """Works one of the cameras, and hands the picture to the scenario when that asks for it."""

    def __init__(self, camera: str, piloted: bool) -> None:
        self._rig: Chase | Cinematic | Overhead = (
            Cinematic() if camera == "cinematic" else Overhead() if camera == "overhead" else Chase(piloted)
        )
        self._camera: Camera | None = None
        self.star = 0
        """The ship that the camera moves with."""

    def advance(self, seen: Perception, running: bool) -> Camera:
        """The camera for this tick. `running` is false while the world stands still."""
        sim = seen.seat.sim
        if shot := self._rig.advance(seen, running):
            self._camera, self.star = shot
        elif self._camera is None:
            self._camera = _overview(sim, seen.unseen)
        return _scripted(sim, self.star, self._camera)


def _overview(sim: Sim, unseen: frozenset[int]) -> Camera:
    """For a seat with no ship: the first hull, or else the first thing that has a size."""
    bodies = [body for serial, body, _ in sim.query(Body, Hull) if serial not in unseen] or [
        body for serial, body in sim.query(Body) if body.radius_m and serial not in unseen
    ]
    centre, radius_m = (bodies[0].position, bodies[0].radius_m) if bodies else (ZERO, 0.0)
    back = vec.unit((-0.5, 0.35, 1.0))
    return Camera(
        vec.along(centre, back, 1.5 * SHIP_RADII * radius_m + STANDOFF_M), facing(vec.scale(back, -1.0))
    )


def _scripted(sim: Sim, ship: int, chase: Camera) -> Camera:
    """The scenario's shot, if it has taken the camera."""
    own = sim.get(ship, Body)
    ahead_m = vec.distance(own.position, chase.position) if own else 100.0
    pose = camera_pose(
        sim, chase.position, vec.along(chase.position, vec.rotate(chase.rotation, FORWARD), ahead_m)
    )
    if pose is None:
        return chase
    first = sim.one(Staging).shots[0]
    levelled = min((sim.now - first.since_tick) / first.blend_ticks, 1.0) if first.blend_ticks else 1.0
    forward = vec.sub(pose[1], pose[0])
    rotation = mix_rotations(facing(forward, vec.rotate(chase.rotation, UP)), facing(forward), levelled)
    return replace(chase, position=pose[0], rotation=rotation)
