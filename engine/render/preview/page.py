"""A sheet to draw lines and labels on."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from engine.media.glyphs import cells, stock_font

Ink = tuple[int, int, int]
Point = tuple[float, float]
PAPER: Ink = (13, 17, 26)
RULE: Ink = (32, 40, 56)
DIM: Ink = (132, 146, 168)
BRIGHT: Ink = (228, 234, 244)
AMBER: Ink = (255, 190, 80)
LABEL_PX = 14
LABEL_BACKING = 205
MARGIN_PX = 24
FINE = 2
"""Lines are drawn this many times too large, because Pillow does not smooth them."""


def length_text(metres: float) -> str:
    return f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"


def round_length_m(at_most_m: float) -> float:
    """The longest 1, 2 or 5 times a power of ten that is no longer."""
    power = float(10.0 ** np.floor(np.log10(at_most_m)))
    return max(step * power for step in (1, 2, 5) if step * power <= at_most_m * 1.000001)


class Page:
    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._image = Image.new("RGB", (size[0] * FINE, size[1] * FINE), PAPER)
        self._pen = ImageDraw.Draw(self._image, "RGBA")
        self._texts: list[tuple[NDArray[np.uint8], Point, Ink]] = []
        self._taken: list[tuple[float, float, float, float]] = []

    def paste(self, pixels: NDArray[np.uint8], at: tuple[int, int]) -> None:
        """Lays on the page a picture that was drawn `FINE` times too large."""
        self._image.paste(Image.fromarray(pixels), (at[0] * FINE, at[1] * FINE))

    def line(self, points: list[Point], ink: Ink) -> None:
        self._pen.line([(x * FINE, y * FINE) for x, y in points], ink, FINE)

    def shape(self, points: list[Point], ink: Ink, opacity: float) -> None:
        corners = [(x * FINE, y * FINE) for x, y in points]
        self._pen.polygon(corners, (*ink, round(255 * opacity)))
        self.line([*points, points[0]], ink)

    def circle(self, centre: Point, radius_px: float, ink: Ink, opacity: float = 0.0) -> None:
        x, y = centre
        box = [(edge * FINE) for edge in (x - radius_px, y - radius_px, x + radius_px, y + radius_px)]
        self._pen.ellipse(box, (*ink, round(255 * opacity)), ink, FINE)

    def text(
        self, at: Point, text: str, ink: Ink = DIM, size_px: int = LABEL_PX, most_px: float = 1e9
    ) -> None:
        """From its top left corner. What would not fit is cut short."""
        font, shown = stock_font(size_px), cells(text)
        room = int(min(most_px, self.size[0] - at[0]) // font.advance_px)
        mask = font.line(shown if len(shown) <= room else shown[: max(room - 1, 0)] + "…")
        self._texts.append((mask, at, ink))
        self._taken.append((*at, at[0] + mask.shape[1], at[1] + mask.shape[0]))

    def label(self, point: Point, clear_px: float, text: str, ink: Ink, most_px: float) -> bool:
        """Writes beside a point, at the nearest place where no text is yet. False if there is none."""
        font = stock_font(LABEL_PX)
        width, height = min(font.width_px(text), most_px), font.height_px
        for rows in (0, -1, 1, -2, 2, -3, 3, -4, 4):
            for side in (1, -1):
                near, middle = point[0] + side * (clear_px + 6 + 4 * abs(rows)), point[1] + rows * height
                left, top = min(near, near + side * width), middle - height / 2
                free = 0 <= left <= self.size[0] - width and 0 <= top <= self.size[1] - height
                if free and all(
                    left >= c or left + width <= a or top >= d or top + height <= b
                    for a, b, c, d in self._taken
                ):
                    if rows:
                        self.line([point, (near, middle)], DIM)
                    backing = [
                        edge * FINE for edge in (left - 1, top + 1, left + width + 1, top + height - 1)
                    ]
                    self._pen.rectangle(backing, (*PAPER, LABEL_BACKING))
                    self.text((left, top), text, ink, most_px=most_px)
                    return True
        return False

    def scale_bar(self, at: Point, px_per_m: float, most_px: float) -> None:
        metres, (x, y) = round_length_m(most_px / px_per_m), at
        end = x + metres * px_per_m
        self.line([(x, y - 5), (x, y), (end, y), (end, y - 5)], BRIGHT)
        self.text((end + 8, y - 13), length_text(metres), BRIGHT)

    def pixels(self) -> NDArray[np.uint8]:
        image = self._image.reduce(FINE)
        for mask, (x, y), ink in self._texts:
            if mask.size:
                image.paste(ink, (round(x), round(y)), Image.fromarray(mask))
        return np.asarray(image)
