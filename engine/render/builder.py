"""Reads a game into a seat's `Scene`. It remembers what only the eye needs, and never writes the state."""

from dataclasses import replace
from math import inf

from components import vec
from components.body import Body
from components.mission import Mission
from components.run import TICK_S
from components.ship import Hull
from components.vec import ZERO, Vec
from engine.perception import Perception, followed, perceive, spectate
from engine.render.cameras import Director
from engine.render.depict.draft import Draft
from engine.render.depict.effects import Effects
from engine.render.depict.heavens import Skies, depict_lights
from engine.render.depict.mining import depict_beams
from engine.render.depict.ordnance import depict_rounds, depict_torpedoes
from engine.render.depict.rocks import Rocks
from engine.render.depict.scenery import depict_dust, depict_markers, depict_planets
from engine.render.depict.ships import Hulls
from engine.render.scene import Camera, Scene
from systems.sim import Sim

CUT_M = 400.0
"""A camera that moves this much farther in a tick than it did in the last has made a cut."""
SHADOW_MARGIN_M = 20.0


class _Take:
    """Everything that lasts for one scenario."""

    def __init__(self, sim: Sim, camera: str, piloted: bool, earlier: "_Take | None" = None) -> None:
        """It keeps the models of an `earlier` take of the same scenario."""
        self.mission = sim.one(Mission)
        self.director = Director(camera, piloted)
        is_same = earlier is not None and earlier.mission is self.mission
        self.hulls: Hulls = earlier.hulls if earlier and is_same else Hulls()
        self.rocks: Rocks = earlier.rocks if earlier and is_same else Rocks()
        self.is_still = False
        self.effects = Effects(self.hulls)
        self.camera = self.last_camera = Camera()
        self.game_tick: int | None = None
        self.running = self.over = False
        self.time_s = self.frozen_s = 0.0
        self.eye_velocity = ZERO


class SceneBuilder:
    def __init__(self, seat: int, *, camera: str = "chase", piloted: bool = False) -> None:
        self._seat, self._camera, self._piloted = seat, camera, piloted
        self.spectating = False
        """Whether it shows the whole truth, whatever its camera."""
        self._skies = Skies()
        self._take: _Take | None = None

    def perceive(self, sim: Sim, *, hold_outcome: bool = False) -> Perception:
        """What the picture may show. With several seats, the cinematic camera is a spectator's."""
        if self.spectating or (self._camera == "cinematic" and sim.shared):
            return spectate(sim)
        return perceive(sim, followed(sim, self._seat), hold_outcome=hold_outcome)

    def advance(self, sim: Sim, *, over: bool = False) -> None:
        """Takes in the latest tick. Once the run is `over`, things play out as after an outcome."""
        sim.activate()
        switched = self._take is not None and self._take.mission is not sim.one(Mission)
        if self._take is None or switched:
            self._take = _Take(sim, self._camera, self._piloted)
        take = self._take
        first, take.running, take.game_tick = take.game_tick is None, sim.now != take.game_tick, sim.now
        take.last_camera = take.camera
        take.over = over or take.mission.outcome is not None
        if not (take.running or take.over):
            return
        take.time_s += TICK_S
        take.frozen_s = 0.0 if take.running else take.frozen_s + TICK_S
        seen = self.perceive(sim)
        take.hulls.advance(sim)
        if not switched:  # This tick's events happened in the scenario before.
            take.effects.advance(seen, take.running)
        take.camera = take.director.advance(seen, take.running)
        own = None if take.director.star in seen.unseen else sim.get(take.director.star, Body)
        take.eye_velocity = own.velocity if own else ZERO
        expected = vec.along(take.last_camera.position, take.eye_velocity, TICK_S)
        if first or vec.distance(take.camera.position, expected) > CUT_M:
            take.last_camera = take.camera

    def cut_to(self, sim: Sim) -> None:
        """Begins afresh at this tick, for a still, which also leaves out the terrain that fog hides."""
        self._take = _Take(sim, self._camera, self._piloted, self._take)
        self._take.is_still = True
        self._take.hulls.advance(sim, step_s=inf)
        self.advance(sim)

    def follow_copy(self, mission: Mission) -> None:
        """Takes this for the mission that it has followed so far."""
        if self._take is not None:
            self._take.mission = mission

    def prepare(self, sim: Sim) -> None:
        """Builds the model of every hull in the world, so that no frame has to wait for one."""
        for _, hull in sim.query(Hull):
            self._current(sim).hulls.art(sim, hull.design)

    def star(self, sim: Sim) -> int:
        """The ship that the camera moves with."""
        return self._current(sim).director.star

    def camera(self, sim: Sim, size: tuple[int, int], blend: float = 1.0) -> Camera:
        take = self._current(sim)
        latest = replace(take.camera, size=size)
        return take.last_camera.towards(latest, blend) if blend < 1.0 else latest

    def scene(
        self, sim: Sim, size: tuple[int, int], blend: float = 1.0, camera: Camera | None = None
    ) -> Scene:
        """The moment `blend` of the way from the tick before to the latest, by default from the director."""
        take, camera = self._current(sim), camera or self.camera(sim, size, blend)
        lag_s = (1.0 - blend) * TICK_S if take.running else 0.0
        seen = self.perceive(sim)
        draft = Draft(camera, take.time_s, seen.unseen)
        if take.running or not take.over:
            depict_dust(draft, take.eye_velocity)
        take.hulls.depict(sim, draft)
        scene = self._fill(seen, take, draft, lag_s)
        scene.shadowed = None if take.director.star in seen.unseen else _shadowed(sim, take.director.star)
        return scene

    def seen_from(self, sim: Sim, scene: Scene, camera: Camera) -> Scene:
        """The same moment for another camera, with no shadows and the flown ship out of the way."""
        take = self._current(sim)
        seen = self.perceive(sim)
        draft = Draft(camera, take.time_s, seen.unseen)
        # The copy fills the same lists.
        take.hulls.depict(sim, replace(draft, unseen=seen.unseen | {seen.seat.ship}))
        return self._fill(seen, take, draft, scene.lag_s)

    def _current(self, sim: Sim) -> _Take:
        sim.activate()
        if self._take is None or self._take.mission is not sim.one(Mission):
            self.advance(sim)
        assert self._take is not None
        return self._take

    def _fill(self, seen: Perception, take: _Take, draft: Draft, lag_s: float) -> Scene:
        sim = seen.seat.sim
        sky, sky_gain = self._skies.current(sim)
        suns = depict_lights(sim, draft)
        if take.is_still:
            draft.unseen |= seen.unsensed_terrain
        take.rocks.depict(sim, draft)
        depict_planets(sim, draft)
        depict_markers(sim, draft)
        depict_beams(sim, draft)
        depict_torpedoes(sim, draft)
        depict_rounds(seen, draft, take.eye_velocity, take.frozen_s)
        take.effects.depict(draft)
        scene = Scene(
            draft.camera,
            sky,
            suns,
            sky_gain,
            draft.bulbs,
            draft.props,
            draft.planets,
            draft.sprites(),
            draft.pebbles,
        )
        return scene.earlier(lag_s) if lag_s else scene


def _shadowed(sim: Sim, ship: int) -> tuple[Vec, float] | None:
    """The ship that the camera is on, with its partner while it is docked."""
    own = sim.get(ship, Body)
    if own is None:
        return None
    body = sim.mover(own)
    return body.position, body.radius_m + SHADOW_MARGIN_M
