"""A ship or a station from five sides, with its working sections numbered."""

from math import atan

import numpy as np
from numpy.typing import NDArray

from components import vec
from components.body import Body
from components.ship import Hull
from components.vec import IDENTITY, UP, ZERO, Vec
from components.weapons import Weapons
from content.catalog import Catalog
from content.defs import sections as kinds
from content.defs.objects import ObjectBase
from content.defs.ships import DesignSource, Spaceship, Unpiloted
from engine.render.depict.draft import Draft
from engine.render.depict.heavens import DEFAULT_SUNS
from engine.render.depict.ships import Hulls
from engine.render.gpu import Rect
from engine.render.picture import upright_rgb
from engine.render.presets import PRESETS, Preset
from engine.render.preview.page import AMBER, BRIGHT, FINE, MARGIN_PX, PAPER, RULE, Page
from engine.render.renderer import Renderer, Viewport
from engine.render.scene import Camera, Scene, Sky, Sun, Surface, facing
from systems.lifecycle.spawn import spawn_object
from systems.sim import Sim

SIZE = (1680, 1000)
STUDIO = Preset("studio", samples=1, shadow_px=PRESETS["high"].shadow_px, bloom=False, map_px=1)
BACKDROP = Sky(faces=np.full((6, 1, 3), PAPER, np.uint8))
KEY_LIGHT_TOWARDS, FILL_LIGHT_TOWARDS = vec.unit((-0.5, 0.6, 0.6)), vec.unit((0.5, -0.5, 0.7))
"""In the camera's frame."""
LEGEND_LEFT_PX, LEGEND_ROW_PX, LEGEND_ROWS = 1290, 20, 44
PORTRAIT_RADII, PLAN_RADII = 4.0, 60.0
"""How far off the camera stands. From the second there is no perspective to speak of."""
PORTRAIT_PX = 540.0
"""What the diagonal of the ship's box spans in a portrait."""
# Each view's name, the way to the camera, which way is up, and its place on the sheet.
PORTRAITS: tuple[tuple[str, Vec, Vec, Rect], ...] = (
    ("port bow", (-0.7, 0.5, -0.7), UP, (0, 80, 640, 440)),
    ("starboard quarter, from below", (0.8, -0.35, 0.65), UP, (640, 80, 630, 440)),
)
PLANS: tuple[tuple[str, Vec, Vec, Rect], ...] = (
    ("from above, bow left", UP, (1.0, 0.0, 0.0), (0, 520, 480, 480)),
    ("from port, bow left", (-1.0, 0.0, 0.0), UP, (480, 520, 480, 480)),
    ("from ahead", (0.0, 0.0, -1.0), UP, (960, 520, 310, 480)),
)


class _Studio:
    """The ship alone at the origin, with its guns raised."""

    def __init__(self, catalog: Catalog, design: DesignSource) -> None:
        self._sim = sim = Sim(catalog)
        ship = spawn_object(sim, ObjectBase("ship", "", ZERO, IDENTITY), Spaceship(design, Unpiloted()))
        for turret in sim.of(ship, Weapons).turrets:
            turret.raised, turret.pitch = 1.0, 0.2
        self.blueprint = sim.blueprint(sim.of(ship, Hull).design)
        self._body = sim.of(ship, Body)
        self._hulls = Hulls()
        self._hulls.advance(sim)
        self._frame([self.blueprint.low, self.blueprint.high])
        if corners := self._model_corners():
            self._frame([self.blueprint.low, self.blueprint.high, *corners])
            # The camera's distance and the hull's level of detail both go by this.
            self._body.radius_m = max(self._body.radius_m, vec.length(self.extent) / 2)
        self.renderer = Renderer(STUDIO)

    def _frame(self, points: list[Vec]) -> None:
        low, high = np.min(points, axis=0).tolist(), np.max(points, axis=0).tolist()
        self.middle, self.extent = vec.scale(vec.add(low, high), 0.5), vec.sub(high, low)

    def _model_corners(self) -> list[Vec]:
        """The lowest and the highest corner of each of a mod's models, which may reach past its collider."""
        _, side, up, rect = PORTRAITS[0]
        draft = Draft(self.camera(side, up, rect, PORTRAIT_RADII, PORTRAIT_PX / vec.length(self.extent)), 0.0)
        self._hulls.depict(self._sim, draft)
        corners: list[Vec] = []
        for piece in draft.props[0].pieces:
            if piece.model.surface is Surface.MODELLED and piece.model.points.size:
                points = np.array(vec.matrix(piece.rotation)) @ piece.model.points
                at = vec.add(self._body.position, piece.offset)
                corners += [vec.add(at, each.tolist()) for each in (points.min(axis=1), points.max(axis=1))]
        return corners

    def camera(self, side: Vec, up: Vec, rect: Rect, radii: float, px_per_m: float) -> Camera:
        distance_m = radii * self._body.radius_m
        eye, fov_rad = (
            vec.along(self.middle, vec.unit(side), distance_m),
            2 * atan(rect[3] / 2 / px_per_m / distance_m),
        )
        return Camera(eye, facing(vec.scale(side, -1.0), up), (rect[2] * FINE, rect[3] * FINE), fov_rad)

    def shoot(self, camera: Camera) -> NDArray[np.uint8]:
        draft = Draft(camera, 0.0)
        self._hulls.depict(self._sim, draft)
        sun = Sun(vec.rotate(camera.rotation, KEY_LIGHT_TOWARDS), DEFAULT_SUNS[0].colour)
        fill = Sun(vec.rotate(camera.rotation, FILL_LIGHT_TOWARDS), (0.4, 0.42, 0.5))
        scene = Scene(camera, BACKDROP, [sun, fill], props=draft.props, sprites=draft.sprites())
        scene.shadowed = (self._body.position, 1.01 * draft.props[0].radius_m)
        viewport = Viewport(camera.size, STUDIO)
        self.renderer.draw(scene, viewport)
        pixels = upright_rgb(viewport.target.read())
        viewport.release()
        return pixels


def ship_sheet(catalog: Catalog, ship_id: str, title: str, design: DesignSource) -> NDArray[np.uint8]:
    studio, page = _Studio(catalog, design), Page(SIZE)
    sections = studio.blueprint.design.sections
    width_m, height_m, length_m = studio.extent
    page.text((MARGIN_PX, 14), title or ship_id, BRIGHT, 26)
    figures = f"{width_m:.0f} x {height_m:.0f} x {length_m:.0f} m overall, {len(sections)} sections"
    page.text((MARGIN_PX, 52), f"{ship_id}: {figures}, {studio.blueprint.built_health:.0f} HP")
    working = [n for n, section in enumerate(sections) if not isinstance(section.kind, kinds.Hull)]
    listed = working[:LEGEND_ROWS]
    for row, number in enumerate(listed):
        top = 92 + row * LEGEND_ROW_PX
        page.text((LEGEND_LEFT_PX, top), f"{row + 1:2}", AMBER)
        page.text((LEGEND_LEFT_PX + 28, top), sections[number].id, BRIGHT, most_px=250)
        page.text((LEGEND_LEFT_PX + 285, top), sections[number].kind.spelling())
    if len(working) > len(listed):
        page.text(
            (LEGEND_LEFT_PX, 92 + LEGEND_ROWS * LEGEND_ROW_PX), f"and {len(working) - len(listed)} more"
        )

    plan_px_per_m = min(420 / max(studio.extent), 270 / width_m)
    for view in (*PORTRAITS, *PLANS):
        name, side, up, rect = view
        plan = view in PLANS
        px_per_m = plan_px_per_m if plan else PORTRAIT_PX / vec.length(studio.extent)
        camera = studio.camera(side, up, rect, PLAN_RADII if plan else PORTRAIT_RADII, px_per_m)
        left, top, width, height = rect
        page.paste(studio.shoot(camera), (left, top))
        page.line([(left, top), (left + width - 1, top), (left + width - 1, top + height)], RULE)
        page.text((left + MARGIN_PX, top + 12), name)
        for row, number in enumerate(listed if view in PLANS[:2] else []):
            x, y = camera.project(studio.blueprint.parts[number].centre) or (0.0, 0.0)
            spot = (left + x / FINE, top + y / FINE)
            page.circle(spot, 2.5, AMBER, 1.0)
            page.label(spot, -1.0, str(row + 1), AMBER, 30.0)
    page.scale_bar((MARGIN_PX, SIZE[1] - MARGIN_PX), plan_px_per_m, 200.0)
    studio.renderer.release()
    return page.pixels()
