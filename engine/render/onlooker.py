"""What a picture remembers from tick to tick. It needs no OpenGL, so it can be copied and pickled."""

from components.mission import Mission
from engine.core.errors import UserError
from engine.core.game import CoreGame
from engine.perception import Perception
from engine.protocol.filming import CAMERAS
from engine.render.builder import SceneBuilder
from engine.render.hud_memory import Memory


class Onlooker:
    """Follows one seat of one game with a camera, its effects and the HUD's fades."""

    def __init__(self, seat: int, *, camera: str = "chase", piloted: bool = False) -> None:
        """`piloted` keeps the camera behind the aim, for someone who steers by the picture."""
        if camera not in CAMERAS:
            raise UserError(f"there is no camera {camera!r}; choose one of {', '.join(CAMERAS)}")
        self.seat, self.camera, self.piloted = seat, camera, piloted
        self.builder = SceneBuilder(seat, camera=camera, piloted=piloted)
        self.hud_memory = Memory()
        self._read: tuple[Mission, int] | None = None
        """The scenario and the tick that the HUD's memory last took in."""
        self._seen: Perception | None = None

    def __getstate__(self) -> dict[str, object]:
        """A perception reads its world, which a copy does not share."""
        return vars(self) | {"_seen": None}

    def advance(self, game: CoreGame, *, over: bool = False) -> None:
        """Takes in the tick that has just run: its events, and the camera's next step.

        Once the run is `over` the world stands still, and what has begun plays out as after an outcome.
        """
        self.builder.advance(game.sim, over=over)
        self.perception(game, over=over)

    def cut_to(self, game: CoreGame) -> None:
        """Takes in this tick as if it were the first, for a still."""
        self.builder.cut_to(game.sim)
        self.hud_memory, self._read = Memory(), None

    def follow_copy(self, game: CoreGame) -> None:
        """Goes on with a copy of its game, which it would otherwise take for a new scenario."""
        mission = game.sim.one(Mission)
        self.builder.follow_copy(mission)
        if self._read is not None:
            self._read = mission, self._read[1]

    def perception(self, game: CoreGame, *, over: bool = False) -> Perception:
        """One for each tick of each scenario, however often that is drawn."""
        mission, read = game.sim.one(Mission), self._read
        is_new = read is None or read[0] is not mission or read[1] != game.tick
        if is_new or self._seen is None:
            self._seen = self.builder.perceive(game.sim, hold_outcome=game.hold_outcome)
        if is_new:
            self._read = mission, game.tick
            self.hud_memory.advance(self._seen, over=over)
        return self._seen
