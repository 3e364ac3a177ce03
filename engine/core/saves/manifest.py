"""The content that a save stands on: its scenario, and the ships, stations, sections and items that it uses.

A user's own definitions must be the same when it is loaded. Those of the base content travel inside it, so
that it still opens after a release has changed them. Content that it does not use may come and go.
"""

from dataclasses import dataclass, field
from enum import Enum
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

from msgspec import UNSET, Struct, msgpack, structs

from components.cargo import CANISTER_DESIGN
from components.sectors import Memory
from components.ship import Hull
from components.stations import Holdings
from components.text import printable
from components.weapons import Missile
from content.bundles import BASE_ID, LOOSE_ID
from content.catalog import Catalog, written_designs
from content.defs.actions import Objective
from content.defs.items import Item
from content.defs.node import Node
from content.defs.scenario import Budget, Scenario
from content.defs.sections import Section
from content.defs.ships import DesignPrototype, DesignSource, Ship
from content.defs.stations import Station, StationPrototype
from content.errors import quote
from content.item_rules import own_items
from content.lint import check_catalog_station, check_ship, check_start
from content.refits import base_key, changes_of
from content.shelf import Shelved, ShelvedBundle, Table
from engine.core.saves.envelope import SaveError
from systems.sim import Sim

Kind = Literal["scenario", "ship", "station", "section", "item"]
KINDS: dict[Kind, type] = {
    "scenario": Scenario,
    "ship": Ship,
    "station": Station,
    "section": Section,
    "item": Item,
}
MOST_NAMED = 5
UNSAVED_FIELDS = ("build", "advancement", "draw_weight")
"""No saved state rests on these, so a save outlasts a change to them."""


class Used(Struct, frozen=True):
    kind: Kind
    id: str
    stock: str | None = None
    """The RON of an item of the base content."""
    digest: str | None = None
    """Of any other item."""
    bundle: str = BASE_ID


class ContentManifest(Struct, frozen=True):
    scenario: str
    items: list[Used]
    designs: dict[str, int | str]
    """What each design key of the state means: the scenario's nth spawned design, or a catalog ship."""
    stations: dict[str, str] = {}
    """The same for the keys that mean a catalog station's hull."""


@dataclass
class _Carried(ShelvedBundle):
    """Base items as the release that wrote a save had them."""


@dataclass
class _Known:
    """What has been worked out about one catalog."""

    items: dict[tuple[Kind, str], Used] = field(default_factory=dict)
    spawned: dict[str, list[DesignSource]] = field(default_factory=dict)
    scripted: dict[str, set[tuple[Kind, str]]] = field(default_factory=dict)


_known: WeakKeyDictionary[Catalog, _Known] = WeakKeyDictionary()


def _table(catalog: Catalog, kind: Kind) -> Table[Any]:
    tables: dict[Kind, Table[Any]] = {
        "scenario": catalog.scenarios,
        "ship": catalog.ships,
        "station": catalog.stations,
        "section": catalog.sections,
        "item": catalog.items,
    }
    return tables[kind]


def _plain(value: object) -> object:
    """A definition without the fields left at their defaults, so that a field added later changes nothing."""
    if isinstance(value, Node):
        fields = value.__struct_fields__
        defaults = dict(zip(reversed(fields), reversed(value.__struct_defaults__), strict=False))
        # An objective's terms are read by no rule, so a save outlasts a change to them.
        ruled: Node = (
            Objective(value.id, value.message, value.seat) if isinstance(value, Objective) else value
        )
        if isinstance(value, Scenario):  # Nor are these.
            ruled = structs.replace(value, goal=None, budget=Budget(), points=None, pilot=None)
        given = structs.asdict(ruled).items()
        written = {
            name: _plain(each)
            for name, each in given
            if each != {} and name not in UNSAVED_FIELDS and (name not in defaults or each != defaults[name])
        }
        return [value.spelling(), sorted(written.items())]
    if isinstance(value, dict):
        return [[_plain(key), _plain(each)] for key, each in value.items()]
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.value if isinstance(value, Enum) else None if value is UNSET else value


def _digest(item: Node) -> str:
    return blake2b(msgpack.encode(_plain(item)), digest_size=16).hexdigest()


def used_item(catalog: Catalog, kind: Kind, id: str) -> Used:
    """How a save records one definition."""
    items = _known.setdefault(catalog, _Known()).items
    if (kind, id) not in items:
        table = _table(catalog, kind)
        if (text := table.stock_text(id)) is not None:
            items[kind, id] = Used(kind, id, stock=text)
        else:
            bundle = catalog.bundle_of(table[id])
            items[kind, id] = Used(kind, id, None, _digest(table[id]), bundle.id if bundle else LOOSE_ID)
    return items[kind, id]


def _spawned(catalog: Catalog, scenario: str) -> list[DesignSource]:
    spawned = _known.setdefault(catalog, _Known()).spawned
    if scenario not in spawned:
        spawned[scenario] = list(written_designs(catalog.scenarios[scenario]))
    return spawned[scenario]


def _source(catalog: Catalog, scenario: str, meaning: int | str) -> DesignSource:
    return DesignPrototype(meaning) if isinstance(meaning, str) else _spawned(catalog, scenario)[meaning]


def _scripted(catalog: Catalog, scenario: str) -> set[tuple[Kind, str]]:
    """The catalog stations that the scenario can place."""
    scripted = _known.setdefault(catalog, _Known()).scripted
    if scenario not in scripted:
        nodes = catalog.scenarios[scenario].walk()
        scripted[scenario] = {("station", node.id) for node in nodes if isinstance(node, StationPrototype)}
    return scripted[scenario]


def _own_items(catalog: Catalog, state: bytes) -> set[tuple[Kind, str]]:
    """The items from mods and loose files whose ids stand anywhere in the encoded state."""
    ids = (item.id for bundle in catalog.bundles[1:] for item in own_items(bundle))
    return {("item", id) for id in ids if msgpack.encode(id) in state}


def manifest_of(sim: Sim, scenario: str, state: bytes) -> ContentManifest:
    catalog = sim.catalog
    designs: dict[str, int | str] = {
        catalog.design_key(source): number for number, source in enumerate(_spawned(catalog, scenario))
    }
    in_play = [hull.design for _, hull in sim.query(Hull)] + [each.design for _, each in sim.query(Missile)]
    in_play += [each.design for sector in sim.one(Memory).frozen.values() for each in sector if each.design]
    in_play += [
        each.design for _, kept in sim.query(Holdings) for row in kept.parked.values() for each in row
    ]
    stations: dict[str, str] = {}
    for key in sorted({*map(base_key, in_play)} - {*designs, CANISTER_DESIGN}):
        source = catalog.design_source(key)
        if isinstance(source, DesignPrototype) and not source.section_patches:
            designs[key] = source.id
        elif station := next(
            (id for id, each in catalog.stations.items() if each.design.hull == source), None
        ):
            stations[key] = station
        else:
            designs[key] = _spawned(catalog, scenario).index(source)
    names: set[tuple[Kind, str]] = {("scenario", scenario), *_scripted(catalog, scenario)}
    names |= {("station", id) for id in stations.values()} | _own_items(catalog, state)
    names |= {("section", each.prototype) for key in {*in_play} for each in changes_of(key) if each.prototype}
    for key in (*designs, *stations):
        if isinstance(source := catalog.design_source(key), DesignPrototype):
            names.add(("ship", source.id))
        names.update(("section", each.prototype) for each in catalog.design(key).sections if each.prototype)
    return ContentManifest(
        scenario, [used_item(catalog, kind, id) for kind, id in sorted(names)], designs, stations
    )


def _origin(used: Used) -> str:
    if used.stock is not None:
        return "the base content"
    return "a scenario file" if used.bundle == LOOSE_ID else f"the mod {quote(used.bundle)}"


def _difference(catalog: Catalog, then: Used) -> str | None:
    table, what = _table(catalog, then.kind), f"the {then.kind} {quote(then.id)}"
    if then.id not in table:
        return None if then.stock is not None else f"{what}, from {_origin(then)}, is not loaded"
    now = used_item(catalog, then.kind, then.id)
    if then.stock is not None and now.stock is not None:
        return None
    if then.digest is not None and then.digest == (now.digest or _digest(table[then.id])):
        return None
    if _origin(now) == _origin(then):
        return f"{what}, from {_origin(then)}, has changed"
    return f"{what} was from {_origin(then)} and is now from {_origin(now)}"


def _is_current(catalog: Catalog, then: Used) -> bool:
    return (
        then.id in _table(catalog, then.kind) and used_item(catalog, then.kind, then.id).stock == then.stock
    )


def catalog_for(manifest: ContentManifest, catalog: Catalog) -> Catalog:
    """The catalog in which the save goes on. Raises `SaveError`, naming what differs, if there is none."""
    if any(isinstance(bundle, _Carried) for bundle in catalog.bundles):
        catalog = Catalog([each for each in catalog.bundles if not isinstance(each, _Carried)])
    if differences := [text for used in manifest.items if (text := _difference(catalog, used))]:
        more = len(differences) - MOST_NAMED
        listed = "; ".join(differences[:MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")
        raise SaveError(printable(f"it is from other content: {listed}"))
    base, *others = catalog.bundles
    carried = _Carried(BASE_ID, base.path)
    for used in manifest.items:
        if used.stock is not None and used.kind != "item" and not _is_current(catalog, used):
            where = Path(f"saved {used.kind} {printable(used.id)}")
            carried.shelf.append(Shelved(carried, KINDS[used.kind], used.id, where, used.stock))
    if carried.shelf:
        catalog = Catalog([base, carried, *others], catalog.switched_off)
        # What a save carries is content like any other, and is held to the same limits.
        check_start(catalog, manifest.scenario)
        for ship in (entry.id for entry in carried.shelf if entry.kind is Ship):
            check_ship(catalog, ship)
        for station in (entry.id for entry in carried.shelf if entry.kind is Station):
            check_catalog_station(catalog, station)
    sources = {key: _source(catalog, manifest.scenario, meaning) for key, meaning in manifest.designs.items()}
    sources |= {key: catalog.stations[id].design.hull for key, id in manifest.stations.items()}
    if any(catalog.design_key(source) != key for key, source in sources.items()):
        # The running game shares the catalog, and must not learn keys from a save that may yet be refused.
        catalog = Catalog(catalog.bundles, catalog.switched_off)
        for key, source in sources.items():
            catalog.know_design(key, source)
    return catalog
