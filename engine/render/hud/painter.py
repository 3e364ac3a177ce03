"""Draws a `Sheet` in one call. Each shape is a quad whose shader measures the distance to its edge."""

from itertools import chain

import numpy as np

from engine.render.gpu import Mesh, Program, Size, quad_indices
from engine.render.hud.atlas import Atlas
from engine.render.hud.sheet import Column, Form, Sheet

RIM_PX = 1.5
QUAD = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)

_VERTEX = """
uniform vec2 size;
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 outline;
layout(location = 2) in vec3 finish;
layout(location = 3) in vec4 tint;
out vec2 local;
flat out vec4 shape, ink;
flat out vec3 edge;
void main() {
    gl_Position = vec4((place.xy / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    local = place.zw;
    shape = outline;
    edge = finish;
    ink = tint;
}
"""
_FRAGMENT = f"""
uniform sampler2D glyphs;
in vec2 local;
flat in vec4 shape, ink;
flat in vec3 edge;
out vec4 colour;
void main() {{
    int form = int(edge.x);
    vec2 beyond = abs(local) - shape.xy + shape.z;
    float away = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    float slope = dot(vec2(local.x - shape.x, abs(local.y)), normalize(vec2(shape.y, 2.0 * shape.x)));
    away = form == {Form.STRIP} ? beyond.y : form == {Form.ARROW} ? max(slope, -local.x - shape.x) : away;
    away = shape.w > 0.0 ? max(away, -away - shape.w) : away;
    float cover = clamp(0.5 - away / edge.y, 0.0, 1.0);
    float rim = edge.z * clamp(1.0 - away / {RIM_PX + 0.5}, 0.0, 1.0);
    if (form == {Form.TEXT}) cover = texelFetch(glyphs, ivec2(local), 0).r;
    colour = vec4(ink.rgb * cover, cover + rim * (1.0 - cover)) * ink.a;
}}
"""


class Painter:
    def __init__(self) -> None:
        self._program = Program(_VERTEX, _FRAGMENT)
        self._mesh = Mesh([4, 4, 3, 4])
        self._atlas: Atlas | None = None

    def _atlas_for(self, scale: float) -> Atlas:
        if self._atlas is None or self._atlas.scale != scale:
            if self._atlas is not None:
                self._atlas.texture.release()
            self._atlas = Atlas(scale)
        return self._atlas

    def draw(self, sheet: Sheet, size: Size) -> None:
        """Into the bound target, which blends premultiplied colour."""
        if not sheet.rows:
            return
        atlas = self._atlas_for(sheet.scale)
        rows = np.fromiter(chain.from_iterable(sheet.rows), np.float32).reshape(-1, Column.COUNT)
        counts = np.ones(len(rows), np.intp)
        counts[rows[:, Column.FORM] == Form.TEXT] = [len(text) for _, text in sheet.texts]
        rows = rows.repeat(counts, axis=0)
        rows[:, 0] += (np.arange(len(rows)) - (counts.cumsum() - counts).repeat(counts)) * rows[
            :, Column.CORNER
        ]
        glyphs = rows[:, Column.FORM] == Form.TEXT
        margins = np.where(glyphs, 0.0, rows[:, Column.FEATHER] / 2 + (rows[:, Column.RIM] > 0.0) * RIM_PX)
        reach = rows[:, Column.HALF] + margins[:, None].astype(np.float32)
        reach[:, 0] = np.where(rows[:, Column.FORM] == Form.STRIP, rows[:, Column.HALF.start], reach[:, 0])
        local = reach[:, None, :] * QUAD
        axis = rows[:, None, Column.AXIS]
        across = axis[:, :, ::-1] * np.array([-1, 1], np.float32)

        vertices = np.empty((len(rows), 4, Column.COUNT), np.float32)
        vertices[:, :, :2] = rows[:, None, Column.CENTRE] + local[:, :, :1] * axis + local[:, :, 1:] * across
        if sheet.texts:
            corners = np.fromiter(chain.from_iterable(atlas.corners(sheet.texts)), np.float32).reshape(-1, 2)
            local[glyphs] += (corners + reach[glyphs])[:, None, :]
        vertices[:, :, 2:4] = local
        vertices[:, :, 4:] = rows[:, None, Column.HALF.start :]
        self._program.use(size=size, glyphs=atlas.texture)
        self._mesh.fill(vertices.reshape(-1, Column.COUNT), quad_indices(len(rows))).draw()

    def release(self) -> None:
        self._program.release()
        self._mesh.release()
        if self._atlas is not None:
            self._atlas.texture.release()
