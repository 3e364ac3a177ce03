"""Finds an arena by its name. An arena is a scenario whose role is `Arena`."""

from content.catalog import Catalog
from content.defs.scenario import Role, Scenario
from content.errors import ContentError, quote

ID_PREFIX = "arena_"


def arena_names(catalog: Catalog) -> list[str]:
    ids = [id for id in catalog.scenarios if id.startswith(ID_PREFIX)]
    return [id.removeprefix(ID_PREFIX) for id in ids if catalog.scenarios[id].role is Role.ARENA]


def find_arena(catalog: Catalog, name: str) -> Scenario:
    """The arena of that name. Raises `ContentError` if there is none."""
    scenario = catalog.scenarios.get(ID_PREFIX + name)
    if scenario is None or scenario.role is not Role.ARENA:
        raise ContentError(f"unknown arena {quote(name)}: the arenas are {', '.join(arena_names(catalog))}")
    return scenario
