"""`content preview`: a labelled picture of a ship or station from several sides, or a scenario's map."""

from content.catalog import Catalog
from content.defs.ships import DesignPrototype
from engine.media.png import Image
from engine.render.context import open_headless
from engine.render.preview.chart import scenario_chart


def preview_of(catalog: Catalog, target_id: str) -> Image:
    """Draws a scenario's map, or else a ship or a station, by its id. A map needs no OpenGL."""
    if target_id in catalog.scenarios:
        return scenario_chart(catalog, target_id)
    open_headless()
    from engine.render.preview.ship import ship_sheet

    if target_id in catalog.ships:
        return ship_sheet(catalog, target_id, catalog.ships[target_id].name, DesignPrototype(target_id))
    station = catalog.stations[target_id]
    return ship_sheet(catalog, target_id, station.name, station.design.hull)
