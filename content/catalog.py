"""The merged content of the base bundle, the mods and a loose file."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

from msgspec import msgpack

from components.text import printable
from content.bundles import BASE_ID, Bundle, open_bundle
from content.defs.actions import NextScenario, Outcome, OutcomeKind
from content.defs.economy import PRICE_TABLE_ID, PriceTable, StartRole, TradeProfile
from content.defs.items import Item
from content.defs.node import Node
from content.defs.scenario import Campaign, Scenario, Style
from content.defs.sections import Section
from content.defs.ships import DesignPrototype, DesignSource, Ship, Spaceship
from content.defs.stations import Station, StationDesign, StationPrototype, StationSource
from content.design import Resolution, ResolvedDesign, resolve
from content.errors import ContentError, quote
from content.files import DISK, Files
from content.mods import installed_mods, is_base, load_order, named_mods
from content.shelf import Table, shelved_base

MOST_DESIGNS_INHERITED = 256


class Catalog:
    """Every definition by id. A later bundle's item has replaced an earlier one's, whole."""

    def __init__(
        self, bundles: Sequence[Bundle], switched_off: Sequence[Bundle] = (), chosen: Bundle | None = None
    ) -> None:
        self.bundles = list(bundles)
        self.switched_off = list(switched_off)
        self.scenarios = Table(Scenario, bundles)
        self.ships = Table(Ship, bundles)
        self.sections = Table(Section, bundles)
        self.items = Table(Item, bundles)
        self.stations = Table(Station, bundles)
        self.start_roles = Table(StartRole, bundles)
        self.price_tables = Table(PriceTable, bundles)
        self.trade_profiles = Table(TradeProfile, bundles)
        self.campaigns = Table(Campaign, bundles)
        self.styles = Table(Style, bundles)
        firsts = (item for item in (chosen.items if chosen else ()) if isinstance(item, Scenario))
        self.default_scenario: Scenario | None = next(firsts, None)
        self._sources: dict[str, DesignSource] = {}
        self._resolutions: dict[str, Resolution] = {}
        self._winnable: dict[str, bool] = {}
        self.compiled: dict[str, Any] = {}
        """What the rules have made of each design, by its key. Every game of this content shares it."""

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the bundles and the keys of designs. The rest is worked out again."""
        kept = {"default_scenario": self.default_scenario, "_sources": self._sources}
        return Catalog, (self.bundles, self.switched_off), kept

    def require_every_mod(self) -> "Catalog":
        """Returns the catalog, or raises `ContentError` with the faults of each mod that was switched off."""
        if self.switched_off:
            raise ContentError(*(fault for mod in self.switched_off for fault in mod.errors))
        return self

    def inherit_designs(self, other: "Catalog") -> None:
        """Takes over what another catalog has worked out of its designs, if both have the same parts."""

        def parts(catalog: Catalog) -> list[object]:
            own = (item for bundle in catalog.bundles[1:] for item in bundle.items)
            return [item for item in own if isinstance(item, Ship | Section)]

        is_alike = self.bundles[0] is other.bundles[0] and parts(self) == parts(other)
        if is_alike and len(other._resolutions) <= MOST_DESIGNS_INHERITED:
            self._resolutions, self.compiled = other._resolutions, other.compiled

    @cached_property
    def content_hash(self) -> str:
        """A digest of the definitions, which file names, layout, comments and item order do not enter."""
        tables = (
            self.scenarios,
            self.ships,
            self.sections,
            self.campaigns,
            self.items,
            self.stations,
            self.start_roles,
            self.price_tables,
        )
        ordered = [[table.fingerprint(name) for name in sorted(table)] for table in tables]
        return blake2b(msgpack.encode(ordered), digest_size=16).hexdigest()

    @cached_property
    def warnings(self) -> list[str]:
        """What loading found, ready to print: each mod that is switched off and why, then lesser faults."""
        lines = [
            printable(f"warning: the mod {quote(mod.id)} is switched off:") + f"\n{ContentError(*mod.errors)}"
            for mod in self.switched_off
        ]
        return lines + [str(ContentError(fault)) for bundle in self.bundles for fault in bundle.faults]

    @property
    def new_game_scenario(self) -> str | None:
        manifest = self.bundles[0].manifest
        return manifest.new_game_scenario if manifest else None

    @property
    def price_table(self) -> PriceTable:
        return self.price_tables[PRICE_TABLE_ID]

    def station_design(self, source: StationSource) -> StationDesign:
        return self.stations[source.id].design if isinstance(source, StationPrototype) else source

    def winnable(self, scenario_id: str) -> bool:
        """Whether a Victory is written in this scenario, or in one that it leads to."""
        if scenario_id not in self._winnable:
            self._winnable[scenario_id] = OutcomeKind.VICTORY in self._outcomes(scenario_id)
        return self._winnable[scenario_id]

    def _outcomes(self, scenario_id: str) -> Iterator[OutcomeKind]:
        reached = [scenario_id]
        for name in reached:
            for node in self.scenarios[name].walk() if name in self.scenarios else ():
                if isinstance(node, Outcome):
                    yield node.outcome
                elif isinstance(node, NextScenario) and node.scenario_id not in reached:
                    reached.append(node.scenario_id)

    def design_key(self, source: DesignSource) -> str:
        """The short name under which saved state refers to a design, patches and all."""
        key = blake2b(msgpack.encode(source), digest_size=8).hexdigest()
        self._sources.setdefault(key, source)
        return key

    def know_design(self, key: str, source: DesignSource) -> None:
        """Takes in the key that a save has for a design. Another release may have worked it out otherwise."""
        self._sources.setdefault(key, source)

    def design(self, key: str) -> ResolvedDesign:
        """The design of any catalog ship, or of any ship that a scenario spawns."""
        return self.resolution(key).design

    def resolution(self, key: str) -> Resolution:
        if key not in self._resolutions:
            self._resolutions[key] = resolve(self.design_source(key), self.ships, self.sections)
        return self._resolutions[key]

    def design_source(self, key: str) -> DesignSource:
        if key not in self._sources and key not in map(self.design_key, self._design_sources()):
            raise ContentError(f"no ship design in the loaded content has the key {quote(key)}")
        return self._sources[key]

    def ship_design(self, ship_id: str) -> ResolvedDesign:
        return self.design(self.design_key(DesignPrototype(ship_id)))

    def _design_sources(self) -> Iterator[DesignSource]:
        yield from map(DesignPrototype, self.ships)
        yield from (station.design.hull for station in self.stations.values())
        for scenario in self.scenarios.values():
            yield from written_designs(scenario)

    def bundle_of(self, node: Node) -> Bundle | None:
        """The bundle in which a definition is written."""
        return next((bundle for bundle in self.bundles if node.at.source in bundle.sources), None)

    def asset_path(self, ref: str) -> Path | None:
        """The file that an asset reference names, if there is one inside its bundle's folder."""
        bundle_id, relative = split_ref(ref)
        bundle = next((bundle for bundle in self.bundles if bundle.id == bundle_id), None)
        return bundle.asset(relative) if bundle else None


def written_designs(scenario: Scenario) -> Iterator[DesignSource]:
    """The design of each ship that it spawns, and the hull of each station that it writes inline."""
    for node in scenario.walk():
        if isinstance(node, Spaceship | StationDesign):
            yield node.design if isinstance(node, Spaceship) else node.hull


def split_ref(ref: str) -> tuple[str, str]:
    """The bundle id and the path of a reference. `base/x` and `dep://base/x` give the same."""
    bundle_id, _, relative = ref.removeprefix("dep://").partition("#")[0].partition("/")
    return (bundle_id, relative) if ref.startswith("dep://") or bundle_id == BASE_ID else ("", ref)


def gather(
    loose: Path | None, mods: Sequence[Path], *, installed: bool, files: Files = DISK
) -> tuple[Catalog, Bundle | None]:
    """The catalog and the loose bundle, of which as much is merged as could be read."""
    base = shelved_base()
    named = [mod for mod in named_mods(mods, files) if not is_base(mod)]
    others = (installed_mods() if installed else []) + named
    last = None if loose is None else open_bundle(loose, files=files)
    if last is not None and is_base(last):
        return Catalog([last], chosen=last), last
    order, off = load_order([*others, last] if last else others, spared=last)
    chosen = last or next((mod for mod in order if named and mod is named[-1]), None)
    return Catalog([base, *order], off, chosen), last


def load_catalog(loose: Path | None = None, mods: Sequence[Path] = (), *, installed: bool = True) -> Catalog:
    """Merges the base bundle, the installed mods, `mods`, and last a loose file or mod folder.

    A broken mod is switched off and named in `warnings`. A broken `loose` raises `ContentError`.
    """
    catalog, _ = gather(loose, mods, installed=installed)
    if errors := [fault for bundle in catalog.bundles for fault in bundle.errors]:
        raise ContentError(*errors)
    return catalog
