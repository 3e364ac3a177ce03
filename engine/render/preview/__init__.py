"""`content preview`: a labelled picture of a catalog ship from several sides, or a map of a scenario."""

from pathlib import Path

from content.catalog import Catalog
from engine.media.png import write_png
from engine.render.context import open_headless
from engine.render.preview.chart import scenario_chart


def write_preview(catalog: Catalog, target_id: str, out: Path) -> None:
    """The id is that of a scenario or else of a ship. Only a ship needs OpenGL."""
    if target_id in catalog.scenarios:
        write_png(out, scenario_chart(catalog, target_id))
        return
    open_headless()
    from engine.render.preview.ship import ship_sheet

    write_png(out, ship_sheet(catalog, target_id))
