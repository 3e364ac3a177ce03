"""Draws the action rail: a header and up to six lines on a dark panel, as layers to lay over a frame."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.film.timeline import Timeline
from bench.runs.rows import LANE_COLOURS
from engine.media.glyphs import Coverage, Font
from engine.media.png import Image
from engine.protocol.filming import SEAT_COLOURS

Colour = tuple[int, int, int]

# Pixels at this width. Everything scales with the frame's.
DESIGN_WIDTH_PX = 1280
LEFT_PX, TOP_PX = 24, 20
HEADER_PX, HEADER_TEXT_PX = 24, 14
LINE_PX, LINE_TEXT_PX = 22, 16
PADDING_PX = 9

PANEL: Colour = (0x08, 0x0A, 0x0C)
PANEL_OPACITY = 0.66
HEADER_OPACITY = 0.86
RULE_OPACITY = 0.4
ROW_OPACITY = (1.0, 0.72, 0.56, 0.44, 0.35, 0.28)


def _seat_colour(seat: int) -> Colour:
    red, green, blue, _ = (round(255 * channel) for channel in SEAT_COLOURS[seat])
    return red, green, blue


class Layer(NamedTuple):
    """Something to lay over a frame.

    A pixel becomes (pixel * keep + add) / 256. Never changed once made, so any thread may paint it.
    """

    left: int
    top: int
    keep: NDArray[np.uint16]
    add: NDArray[np.uint16]

    def paint(self, image: Image) -> None:
        rows, columns, _ = self.keep.shape
        under = image[self.top : self.top + rows, self.left : self.left + columns]
        rows, columns, _ = under.shape
        mixed = under * self.keep[:rows, :columns]
        mixed += self.add[:rows, :columns]
        mixed >>= 8
        under[:] = mixed


class _Canvas:
    def __init__(self, height: int, width: int, channels: int, opacity: float) -> None:
        self._keep = np.full((height, width, channels), round((1 - opacity) * 256), np.uint16)
        self._add = np.empty((height, width, channels), np.uint16)
        panel = [round(opacity * 256 * c) + 128 for c in (*PANEL, 0)[:channels]]
        self._add[:] = np.tile(np.array(panel, np.uint16), (width, 1))

    def ink(self, left: int, top: int, coverage: Coverage, colour: Colour, opacity: float) -> None:
        """Draws a coverage mask in a colour. Whatever falls outside the canvas is cut off."""
        height, width, _ = self._keep.shape
        coverage = coverage[max(0, -top) : max(0, height - top), : max(0, width - left)]
        rows, columns = np.nonzero(coverage)
        alpha = (coverage[rows, columns] * (opacity / 255))[:, None]
        at = rows + max(0, top), columns + left, slice(3)
        self._keep[at] = self._keep[at] * (1 - alpha)
        self._add[at] = self._add[at] * (1 - alpha) + (np.array(colour) * 256 + 128) * alpha

    def spread(self, coverage: Coverage, left: int, top: int) -> Layer:
        """For a canvas that is one row, with a pixel for each coverage: the layer that this mask picks."""
        return Layer(left, top, self._keep[0].take(coverage, axis=0), self._add[0].take(coverage, axis=0))

    def layer(self, left: int, top: int) -> Layer:
        return Layer(left, top, self._keep, self._add)


class Rail:
    """Draws the rail for each frame.

    As wide as the movie's longest line needs, so that it hides no more than it must and never jumps.
    Rails that share a frame take its top corners in turn, in the order of their seats.
    """

    def __init__(self, timeline: Timeline, frame_width_px: int, font: Path | None, channels: int = 3) -> None:
        """`channels` is 4 for pictures in RGBA."""
        self._timeline, self._channels = timeline, channels
        self._scale = frame_width_px / DESIGN_WIDTH_PX
        self._header_font = Font(self._px(HEADER_TEXT_PX), font)
        self._line_font = Font(self._px(LINE_TEXT_PX), font)
        text_px = max(
            timeline.widest_columns * self._line_font.advance_px,
            self._header_font.width_px(timeline.header(timeline.frames - 1)),
        )
        story, margin_px = timeline.story, self._px(LEFT_PX)
        room_px = frame_width_px // (2 if story.shared else 1) - 2 * margin_px
        self._width_px = max(1, min(text_px + 2 * self._px(PADDING_PX), room_px))
        pair, is_right = divmod(story.seat or 0, 2) if story.shared else (0, 0)
        pitch_px = self._px(HEADER_PX + story.most_lines * LINE_PX + 3 * PADDING_PX)
        self._left_px = frame_width_px - margin_px - self._width_px if is_right else margin_px
        self._top_px = self._px(TOP_PX) + pair * pitch_px
        self._colours = LANE_COLOURS | ({} if story.seat is None else {"act": _seat_colour(story.seat)})
        # The header changes with every frame, so its pixels are looked up and not blended.
        self._header_shades = {lane: _Canvas(1, 256, channels, HEADER_OPACITY) for lane in ("act", "cheat")}
        for lane, shades in self._header_shades.items():
            shades.ink(0, 0, np.arange(256, dtype=np.uint8)[None], self._colours[lane], 1.0)
        self._rows = timeline.rows(0)
        self._panel = self._draw_panel(0)

    def layers(self, frame: int) -> tuple[Layer, Layer]:
        if (rows := self._timeline.rows(frame)) != self._rows:
            self._rows, self._panel = rows, self._draw_panel(frame)
        return self._draw_header(frame), self._panel

    def _px(self, design_px: int) -> int:
        return max(1, round(design_px * self._scale))

    def _draw_header(self, frame: int) -> Layer:
        font, height, rule = self._header_font, self._px(HEADER_PX), self._px(1)
        lane = "cheat" if self._timeline.is_cheated(frame) else "act"
        left, top = self._px(PADDING_PX), max(0, (height - font.height_px) // 2)
        coverage = np.zeros((height, self._width_px), np.uint8)
        text = font.line(self._timeline.header(frame))[: height - top, : max(0, self._width_px - left)]
        coverage[top : top + text.shape[0], left : left + text.shape[1]] = text
        coverage[-rule:] = round(255 * RULE_OPACITY)
        return self._header_shades[lane].spread(coverage, self._left_px, self._top_px)

    def _draw_panel(self, frame: int) -> Layer:
        font, pitch, padding = self._line_font, self._px(LINE_PX), self._px(PADDING_PX)
        lines = self._timeline.lines(frame)
        height = len(lines) * pitch + 2 * padding if lines else 0
        canvas = _Canvas(height, self._width_px, self._channels, PANEL_OPACITY)
        for number, line in enumerate(lines):
            top = padding + number * pitch + (pitch - font.height_px) // 2
            canvas.ink(padding, top, font.line(line.text), self._colours[line.lane], ROW_OPACITY[line.age])
        return canvas.layer(self._left_px, self._top_px + self._px(HEADER_PX))
