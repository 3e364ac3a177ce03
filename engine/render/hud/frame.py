"""One frame of the HUD while it is laid out: the screen, its two sheets and the room that is left."""

from engine.render.hud.labels import Labels
from engine.render.hud.lens import Lens
from engine.render.hud.sheet import Box, Sheet
from engine.render.scene import Camera

UI_SIZE = (1280.0, 720.0)
RAIL = Box(24.0, 20.0, 892.0, 194.0)
"""Where a film's action rail may lie in a picture 1280 wide. It scales with the width alone."""
MARGIN = 24.0
GAP = 8.0
PADDING = 12.0
TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT = "TopLeft", "TopRight", "BottomLeft", "BottomRight"


class Frame:
    def __init__(
        self, camera: Camera, lag_s: float, *, rail: bool, units: tuple[float, float] = UI_SIZE
    ) -> None:
        size = camera.size
        self.scale = min(size[0] / units[0], size[1] / units[1])
        self.screen = Box(0.0, 0.0, size[0] / self.scale, size[1] / self.scale)
        """At least `units`. A picture of another shape gives it more width or more height."""
        self.is_compact = units != UI_SIZE
        """It is an agent's, who has no keyboard, and there is no room for the row of keys."""
        self.safe = self.screen.grown(-MARGIN)
        self.rail = Box(*(edge * self.screen.width / UI_SIZE[0] for edge in RAIL)) if rail else None
        self.lag_s = lag_s
        self.lens = Lens(camera, self.screen, lag_s)
        self.marks = Sheet(self.scale)
        """What follows things in the world. It lies under the inset and the panels."""
        self.panels = Sheet(self.scale)
        self.furniture: list[Box] = [self.rail] if self.rail else []
        """The rail and the panels."""
        self._taken = list(self.furniture)
        self.labels = Labels(self.marks, self.screen, self._taken)
        self.inset: tuple[Camera, tuple[int, int, int, int], int] | None = None
        """A second view to draw between the two sheets: its camera, its pixels and its subject's number."""
        # Panels stack inwards from the corners. These are the heights at which the next ones go.
        below_rail = self.rail.bottom + 2 * GAP if self.rail else self.safe.top
        self._edges = {
            TOP_LEFT: below_rail,
            TOP_RIGHT: self.safe.top,
            BOTTOM_LEFT: self.safe.bottom,
            BOTTOM_RIGHT: self.safe.bottom,
        }

    def claim(self, box: Box) -> Box:
        """Keeps labels and edge arrows off a panel."""
        self.furniture.append(box)
        self._taken.append(box.grown(GAP / 2))
        return box

    def room(self, corner: str) -> float:
        """The height that is still free on that corner's side of the screen."""
        top, bottom = (TOP_LEFT, BOTTOM_LEFT) if corner.endswith("Left") else (TOP_RIGHT, BOTTOM_RIGHT)
        return self._edges[bottom] - self._edges[top]

    def stack(self, corner: str, width: float, height: float) -> Box:
        """Claims the next place for a panel."""
        downwards = corner.startswith("Top")
        left = self.safe.left if corner.endswith("Left") else self.safe.right - width
        top = self._edges[corner] - (0.0 if downwards else height)
        self._edges[corner] = top + height + GAP if downwards else top - GAP
        return self.claim(Box(left, top, left + width, top + height))
