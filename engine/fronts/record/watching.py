"""Follows a game for a film: takes in every tick, and draws or mixes those that the film shows."""

from typing import TYPE_CHECKING

from engine.audio.hearing import Ear
from engine.audio.soundscape import Soundscape
from engine.core.game import CoreGame
from engine.fronts.record.soundtrack import Mixed
from engine.protocol.filming import Recording
from engine.render.context import open_headless
from engine.render.onlooker import Onlooker

if TYPE_CHECKING:
    from engine.render.picture import Picture


class Watcher:
    """What it shows and hears of a tick depends on the ticks that it took in, not on which were drawn."""

    def __init__(self, recording: Recording, *, listens: bool) -> None:
        self.tick = 0
        """The last that it took in, counted from the film's own start."""
        self._recording, self._listens = recording, listens
        self._onlooker = Onlooker(recording.seat, camera=recording.camera)
        self._soundscape: Soundscape | None = None
        self._screenshots: list[str] = []

    def open_picture(self) -> "Picture":
        """Starts OpenGL, and returns the picture that draws what this sees."""
        open_headless(self._recording.gpu)
        # Only now: importing it loads OpenGL, whose absence `open_headless` explains.
        from engine.render.picture import Picture

        return Picture(self._recording.size, self._recording.graphics, onlooker=self._onlooker)

    def take_tick(self, game: CoreGame) -> bool:
        """Takes in the tick that has just run, and says whether it is a frame of the film."""
        self.tick += 1
        clip = self._recording.clip
        self._onlooker.advance(game)
        self._listen(game)
        if self.tick >= clip.from_tick:
            self._screenshots += game.sim.screenshots
        elif self._listens:
            # What began before a clip has rung out by as much as in the whole film.
            self.mix()
        return clip.shows(self.tick)

    def take_aftermath(self, game: CoreGame) -> None:
        """Lets a frame's time pass once the run is over. The world stands still, and effects play out."""
        game.stand_still()
        self._onlooker.advance(game, over=True)
        self._listen(game)

    def mix(self) -> Mixed:
        """The sound of this frame. In a time-lapse, all that began since the last one, at its own pitch."""
        assert self._soundscape is not None
        return Mixed(*self._soundscape.mixer.mix())

    def pop_screenshots(self) -> list[str]:
        """The names of those that the scenario has asked for since the last call."""
        names, self._screenshots = self._screenshots, []
        return names

    def _listen(self, game: CoreGame) -> None:
        if self._listens:
            self._soundscape = self._soundscape or Soundscape(game, self._recording.seat)
            camera = self._onlooker.builder.camera(game.sim, self._recording.size)
            self._soundscape.advance(Ear(camera.position, camera.rotation))


def describe(picture: "Picture") -> str:
    """The line that a recording starts with."""
    width, height = picture.size
    return f"recording {width}x{height}, {picture.preset.name}, on {picture.renderer_name}"
