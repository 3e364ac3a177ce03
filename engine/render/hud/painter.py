"""Draws a `Sheet` in one call. Each shape is a quad whose shader measures the distance to its edge."""

from itertools import starmap
from struct import Struct

import numpy as np

from engine.render.gpu import Mesh, Program, Size
from engine.render.hud.atlas import Atlas
from engine.render.hud.sheet import Column, Form, Sheet
from engine.render.passes.common import QUAD_CORNER

RIM_PX = 1.5
_ROW = Struct(f"{Column.COUNT}f12x")
"""A sheet's row, with room for a glyph's cell."""

_VERTEX = f"""
uniform vec2 size;
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 outline;
layout(location = 2) in vec3 finish;
layout(location = 3) in vec4 tint;
// Of a glyph: its corner in the atlas, and how many come before it in its line.
layout(location = 4) in vec3 cell;
out vec2 local;
flat out vec4 shape, ink;
flat out vec3 edge;
{QUAD_CORNER}
void main() {{
    bool glyph = int(finish.x) == {Form.TEXT};
    vec2 margin = vec2(glyph ? 0.0 : finish.y / 2.0 + (finish.z > 0.0 ? {RIM_PX} : 0.0));
    if (int(finish.x) == {Form.STRIP}) margin.x = 0.0;
    local = (outline.xy + margin) * (quad_corner() * 2.0 - 1.0);
    vec2 at = place.xy + local.x * place.zw + local.y * vec2(-place.w, place.z);
    at.x += cell.z * outline.z;
    gl_Position = vec4((at / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    if (glyph) local += cell.xy + outline.xy;
    shape = outline;
    edge = finish;
    ink = tint;
}}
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
        self._mesh = Mesh([4, 4, 3, 4, 3])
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
        rows = np.frombuffer(b"".join(starmap(_ROW.pack, sheet.rows)), np.float32).reshape(
            len(sheet.rows), -1
        )
        is_text, quads = rows[:, Column.FORM] == Form.TEXT, np.ones(len(rows), np.intp)
        quads[is_text] = [len(text) for _, text in sheet.texts]
        rows = rows.repeat(quads, axis=0)
        rows[is_text.repeat(quads), Column.COUNT :] = atlas.cells(sheet.texts)
        self._program.use(size=size, glyphs=atlas.texture)
        self._mesh.fill_quads(rows.repeat(4, axis=0)).draw()

    def release(self) -> None:
        self._program.release()
        self._mesh.release()
        if self._atlas is not None:
            self._atlas.texture.release()
