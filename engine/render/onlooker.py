"""What a picture remembers from tick to tick. It needs no OpenGL, so it can be copied and pickled."""

from components.mission import Mission
from engine.core.game import Game
from engine.perception import Perception, perceive
from engine.render.builder import SceneBuilder
from engine.render.hud_memory import Memory
from engine.render.scene import Camera, Scene


class Onlooker:
    """Follows one game with a camera, its effects and the HUD's fades."""

    def __init__(self, *, piloted: bool = False) -> None:
        """`piloted` keeps the camera behind the aim, for someone who steers by the picture."""
        self.builder = SceneBuilder(piloted=piloted)
        self.hud_memory = Memory()
        self._read: tuple[Mission, Perception] | None = None
        self._inset: tuple[object, Scene] | None = None

    def advance(self, game: Game) -> None:
        """Takes in the tick that has just run: its events, and the camera's next step."""
        self.builder.advance(game.sim)
        self.readout(game)

    def follow_copy(self, game: Game) -> None:
        """Goes on with a copy of its game, which it would otherwise take for a new scenario."""
        mission = game.sim.one(Mission)
        self.builder.follow_copy(mission)
        if self._read is not None:
            self._read = mission, self._read[1]

    def readout(self, game: Game) -> Perception:
        """Read once for each tick of each scenario, however often that is drawn."""
        mission = game.sim.one(Mission)
        if self._read is None or self._read[0] is not mission or self._read[1].tick != game.tick:
            if self._read and self._read[0] is not mission:
                self._inset = None
            self._read = mission, perceive(game.sim, 0, hold_outcome=game.hold_outcome)
            self.hud_memory.advance(self._read[1])
        return self._read[1]

    def inset(self, game: Game, scene: Scene, camera: Camera, subject: int, every_ticks: int) -> Scene:
        """The scene as another camera sees it. While `subject` stays, one is kept for `every_ticks`."""
        shows = (subject, camera.size, every_ticks, game.tick // every_ticks)
        if self._inset is None or self._inset[0] != shows or every_ticks == 1:
            self._inset = shows, self.builder.seen_from(game.sim, scene, camera)
        return self._inset[1]
