"""`content preview`: a labelled picture of a catalog ship from several sides, or a map of a scenario."""

from content.catalog import Catalog
from engine.media.png import Image
from engine.render.context import open_headless
from engine.render.preview.chart import scenario_chart


def preview_of(catalog: Catalog, target_id: str) -> Image:
    """Draws a scenario's map, or else a ship, by its id. Only a ship needs OpenGL."""
    if target_id in catalog.scenarios:
        return scenario_chart(catalog, target_id)
    open_headless()
    from engine.render.preview.ship import ship_sheet

    return ship_sheet(catalog, target_id)
