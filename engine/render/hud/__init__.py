"""The HUD. It is drawn from a seat's perception and the camera alone, and knows nothing else of the game."""

from collections.abc import Callable

from engine.perception import Perception
from engine.render.gpu import Rect
from engine.render.hud.frame import UI_SIZE, Frame
from engine.render.hud.layout import lay_out
from engine.render.hud.painter import Painter
from engine.render.hud_memory import Memory
from engine.render.scene import Camera


class Hud:
    def __init__(self, *, rail: bool, helm: bool = True, units: tuple[float, float] = UI_SIZE) -> None:
        """With `rail`, it keeps clear of a film's action rail. Without `helm`, no aids to steering or aim."""
        self._rail, self.helm, self._units = rail, helm, units
        self._painter = Painter()

    def draw(
        self,
        seen: Perception,
        memory: Memory,
        camera: Camera,
        lag_s: float,
        draw_inset: Callable[[Camera, Rect, int], None],
    ) -> None:
        """Over the bound picture, which `camera` took `lag_s` before the perception's tick."""
        frame = Frame(camera, lag_s, rail=self._rail, units=self._units)
        lay_out(frame, seen, memory, helm=self.helm)
        self._painter.draw(frame.marks, camera.size)
        if frame.inset:
            draw_inset(*frame.inset)
        self._painter.draw(frame.panels, camera.size)

    def release(self) -> None:
        self._painter.release()
