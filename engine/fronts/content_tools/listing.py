"""`content list`: the merged catalog."""

from pathlib import Path

from components.text import printable
from content.catalog import load_catalog
from content.mods import mods_folder
from engine.fronts.content_tools.targets import origin, print_rows, print_warnings


def print_list(mods: list[Path]) -> None:
    catalog = load_catalog(None, mods)
    print_warnings(catalog.warnings)
    print_rows("Scenarios", ((s.id, origin(catalog, s), s.role, s.name) for s in catalog.scenarios.values()))
    print_rows(
        "Campaigns", ((c.id, origin(catalog, c), ", ".join(c.scenarios)) for c in catalog.campaigns.values())
    )
    print_rows("Ships", ((s.id, origin(catalog, s), s.name) for s in catalog.ships.values()))
    sections = catalog.sections.values()
    print_rows("Sections", ((s.id, origin(catalog, s), s.kind.spelling(), s.base.name) for s in sections))
    print_rows("Items", ((i.id, origin(catalog, i), i.category, i.name) for i in catalog.items.values()))
    print_rows("Stations", ((s.id, origin(catalog, s), s.name) for s in catalog.stations.values()))
    print_rows(
        "Start roles", ((r.id, origin(catalog, r), r.hull, r.name) for r in catalog.start_roles.values())
    )
    loaded = [(mod.id, "on", str(mod.path)) for mod in catalog.bundles[1:]]
    print_rows("Mods", loaded + [(mod.id, "switched off", str(mod.path)) for mod in catalog.switched_off])
    print(printable(f"To install a mod, put its folder or zip in {mods_folder()}"))
