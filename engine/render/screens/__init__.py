"""Draws a page of `engine.screens` over the picture, with the HUD's painter, type and colours."""

from math import atan

from components.screens import Screens
from engine.render.gpu import Size
from engine.render.hud.painter import Painter
from engine.render.scene import Camera
from engine.render.screens.canvas import Canvas, fitted
from engine.render.screens.charts import Chart
from engine.render.screens.widgets import draw_node
from engine.screens.page import Blip, Node, Page, Shot


def camera_for(shot: Shot, size: Size) -> Camera:
    """One that puts each point of the world where the page has it."""
    scale, _ = fitted(size)
    return Camera(shot.position, shot.rotation, size, 2.0 * atan(size[1] / 2 / (shot.focal * scale)))


class PagePainter:
    def __init__(self) -> None:
        self._painter = Painter()

    def draw(self, page: Page, screens: Screens, tick: int, size: Size) -> None:
        """Into the bound target."""
        canvas = Canvas(size, screens, tick)
        chart = Chart(canvas)
        for index, node in enumerate(page.nodes):
            canvas.in_front = index >= page.floor
            if isinstance(node, Node):
                draw_node(canvas, node)
            elif isinstance(node, Blip):
                chart.blip(node)
            else:
                chart.stroke(node)
        self._painter.draw(canvas.sheet, size)

    def release(self) -> None:
        self._painter.release()
